import { use } from "react";
import { useAnswer } from "../../api/useAnswer";
import { inClauses } from "../../text/clauses";
import { Facts } from "../../ui/Facts";
import { Loaded } from "../../ui/Loaded";
import { NodeLink } from "../../ui/NodeLink";
import { Sql } from "../../ui/Sql";
import { Tabs } from "../../ui/Tabs";
import { Tags } from "../../ui/Tags";
import { ActionsContext } from "../canvas/actions";
import { type Chosen, Heading } from "./Heading";
import { ImpactList } from "./ImpactList";
import { RunList } from "./RunList";

export function JobPanel(chosen: Chosen) {
  const actions = use(ActionsContext);
  const folded = chosen.box?.shape === "dag";
  const dag = folded ? chosen.id : chosen.box?.node.dag;
  return (
    <Loaded answer={useAnswer("/api/v2/job", { node: chosen.id })}>
      {(job) => (
        <>
          <Heading {...chosen} about={job}>
            {dag && (
              <button type="button" className="button" onClick={() => actions?.toggleFold(dag)}>
                {folded ? "Unfold" : "Fold its DAG"}
              </button>
            )}
          </Heading>
          <Facts
            facts={{
              Parent: job.parent && <NodeLink node={{ ...job.parent, kind: "job" }} />,
              Owners: job.owners.join(", "),
              Tags: job.tags.length > 0 && <Tags tags={job.tags} />,
            }}
          />
          <Tabs
            tabs={{
              SQL: job.sql && <Sql text={inClauses(job.sql)} />,
              Runs: <RunList node={job.id} />,
              Impact: <ImpactList node={job.id} />,
            }}
          />
        </>
      )}
    </Loaded>
  );
}
