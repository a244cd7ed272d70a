import { Link } from "wouter";
import { useUrl } from "../../shell/useUrl";
import { Loaded } from "../../ui/Loaded";
import { Tabs } from "../../ui/Tabs";
import { Tags } from "../../ui/Tags";
import { useTrace } from "../useTrace";
import { focusOn, type View } from "../view";
import { ColumnPath } from "./ColumnPath";
import { ImpactList } from "./ImpactList";

export function ColumnPanel({ view }: { view: View }) {
  const { href } = useUrl();
  return (
    <Loaded answer={useTrace(view)}>
      {(graph) => {
        const column = graph.nodes.find((node) => node.id === graph.roots[0]);
        return (
          column && (
            <>
              <header className="stack tight">
                <div>
                  <p className="above">Column of {column.name}</p>
                  <h2>{column.column}</h2>
                </div>
                <div className="row">
                  <code className="muted clamp">{column.type}</code>
                  <Tags tags={column.tags} />
                </div>
                <div className="row">
                  <Link className="button" href={href(focusOn(column.parent ?? ""))}>
                    Show its table's lineage
                  </Link>
                </div>
              </header>
              <Tabs
                tabs={{
                  Path: <ColumnPath graph={graph} view={view} />,
                  Impact: <ImpactList node={column.id} />,
                }}
              />
            </>
          )
        );
      }}
    </Loaded>
  );
}
