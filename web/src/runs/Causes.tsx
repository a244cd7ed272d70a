import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { links } from "../shell/links";
import { capital, words } from "../text/names";
import { count } from "../text/numbers";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { NodeLink } from "../ui/NodeLink";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

interface Props {
  node: string;
  asOf?: string;
  /** The run that is being explained, which is no cause of itself. */
  besides?: string;
}

/** Failures, schema changes and late data at or above a node. */
export function Causes({ node, asOf, besides }: Props) {
  return (
    <Card title="Trouble here and upstream" note="Nearest first">
      <Loaded answer={useAnswer("/api/v2/root-cause", { node, asOf })}>
        {({ causes, examined }) => (
          <Table
            label="Possible causes"
            rows={causes.filter((it) => !besides || it.kind !== "failed" || it.run?.id !== besides)}
            step={10}
            empty={`Nothing found in ${count(examined, "job or dataset", "jobs and datasets")}`}
            columns={[
              { title: "Where", cell: (it) => <NodeLink node={it.node} /> },
              {
                title: "What",
                cell: ({ kind, summary, run }) => (
                  <div className="wide">
                    <Badge tone={kind.endsWith("failed") ? "bad" : "warn"}>
                      {capital(words(kind))}
                    </Badge>
                    <small className="clamp" title={summary}>
                      {run ? <Link href={links.run(run.id)}>{summary}</Link> : summary}
                    </small>
                  </div>
                ),
              },
              { title: "When", numeric: true, cell: (it) => <Time at={it.at} /> },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
