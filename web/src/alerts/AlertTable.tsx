import { Link } from "wouter";
import type { Alert } from "../api/shapes";
import { links } from "../shell/links";
import { capital, words } from "../text/names";
import { count } from "../text/numbers";
import { Badge } from "../ui/Badge";
import { NodeLink } from "../ui/NodeLink";
import { type Column, Table } from "../ui/Table";
import { Time } from "../ui/Time";

export function AlertTable({
  alerts,
  empty,
  more = [],
}: {
  alerts: Alert[];
  empty: string;
  more?: (Column<Alert> | false)[];
}) {
  return (
    <Table
      label="Alerts"
      rows={alerts}
      empty={empty}
      columns={[
        { title: "Alert", cell: (alert) => <Summary alert={alert} /> },
        { title: "Since", cell: (alert) => <Time at={alert.since} /> },
        ...more,
      ]}
    />
  );
}

function Summary({ alert }: { alert: Alert }) {
  const kind = alert.node.startsWith("job:") ? "job" : "dataset";
  return (
    <>
      <div className="chips">
        <NodeLink node={{ id: alert.node, kind, namespace: alert.namespace, name: alert.name }} />
        <Badge tone={/failed|broken/.test(alert.kind) ? "bad" : "warn"}>
          {capital(words(alert.kind))}
        </Badge>
      </div>
      <small className="clamp" title={alert.summary}>
        {alert.summary}
      </small>
    </>
  );
}

export function Downstream({ alert: { node, downstream } }: { alert: Alert }) {
  const total = downstream.datasetCount + downstream.jobCount;
  if (total === 0) return <span className="muted">Nothing</span>;
  return (
    <Link href={links.impact(node)}>
      {downstream.complete ? "" : "Over "}
      {count(downstream.datasetCount, "dataset")}, {count(downstream.jobCount, "job")}
    </Link>
  );
}
