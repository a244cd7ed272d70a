import { useQueryClient } from "@tanstack/react-query";
import { PanelRight } from "lucide-react";
import { useMemo } from "react";
import { useTitle } from "../shell/useTitle";
import { useUrl } from "../shell/useUrl";
import { bareId } from "../text/names";
import { Failure } from "../ui/Failure";
import { IconButton } from "../ui/IconButton";
import { Loading } from "../ui/Loading";
import { ActionsContext } from "./canvas/actions";
import { Canvas } from "./canvas/Canvas";
import { Legend } from "./canvas/Legend";
import { ExportMenu } from "./export/ExportMenu";
import { useDrawing } from "./layout/useDrawing";
import { Panel } from "./panel/Panel";
import { Start } from "./Start";
import { Toolbar } from "./Toolbar";
import { useActions } from "./useActions";
import { useScene } from "./useScene";
import { readView } from "./view";
import "./explorer.css";
import "./canvas/graph.css";

export default function Explorer() {
  return useUrl().params.get("node") ? <Workspace /> : <Start />;
}

function Workspace() {
  const { params, change } = useUrl();
  // Choosing a node or a tab changes the address but not the graph, which is not built again.
  const asked = JSON.stringify(
    [...params].filter(([name]) => !["select", "tab", "panel"].includes(name)),
  );
  const view = useMemo(() => readView(new URLSearchParams(JSON.parse(asked))), [asked]);
  const selected = params.get("select") || view.node;
  const { node, direction, depth, jobs, reads, indirect, asOf, since } = view;
  const { scene, limited, error } = useScene(view);
  const laid = useDrawing(
    scene,
    JSON.stringify([node, direction, depth, jobs, reads, indirect, asOf, since]),
  );
  const { drawing } = laid;
  const failure = error ?? laid.error;
  const panel = params.get("panel") !== "closed";
  const client = useQueryClient();
  useTitle(
    `Lineage of ${bareId(node)
      .split(":")
      .slice(view.tracing ? -2 : -1)
      .join(".")}`,
  );

  return (
    <ActionsContext value={useActions()}>
      <div className="explorer">
        <h1 className="unseen">Lineage of {bareId(node)}</h1>
        <Toolbar view={view}>
          {drawing && !failure && <ExportMenu drawing={drawing} chosen={node} />}
          <IconButton
            icon={PanelRight}
            label={panel ? "Hide the details" : "Show the details"}
            onClick={() => change({ panel: panel ? "closed" : null }, true)}
          />
        </Toolbar>
        <div className="stage" aria-busy={!failure && laid.working}>
          {failure ? (
            <Failure error={failure} retry={() => client.refetchQueries({ type: "active" })} />
          ) : drawing ? (
            <>
              <Canvas drawing={drawing} subject={laid.subject} selected={selected} chosen={node} />
              <Legend drawing={drawing} />
              {limited && (
                <p className="notice warn">
                  This graph is too large to show whole. Choose one direction, or start from a node
                  near its edge.
                </p>
              )}
              {drawing.arrows.length === 0 && drawing.boxes.length === 1 && (
                <p className="notice">
                  No lineage is known for this {view.tracing ? "column" : "node"} in this direction
                  and time.
                </p>
              )}
            </>
          ) : (
            <Loading />
          )}
        </div>
        {panel && !failure && <Panel key={selected} id={selected} view={view} drawing={drawing} />}
      </div>
    </ActionsContext>
  );
}
