import type { Job } from "../api/shapes";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { NodeLink } from "../ui/NodeLink";
import { volume } from "./statistics";

type Used = (Job["inputs"][number] & { facets?: Record<string, unknown> })[];

/** What a job or one of its runs reads and writes. */
export function DatasetsUsed({ inputs, outputs }: { inputs: Used; outputs: Used }) {
  if (inputs.length + outputs.length === 0) return null;
  const side = (title: string, datasets: Used) => (
    <Card title={title}>
      {datasets.length === 0 ? (
        <Empty title="Nothing" />
      ) : (
        <ul className="list">
          {datasets.map((it) => (
            <li key={it.id} className="row">
              <NodeLink node={{ ...it, kind: "dataset" }} withNamespace />
              <small className="actions">{volume(it.facets ?? {})}</small>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
  return (
    <div className="halves">
      {side("Reads", inputs)}
      {side("Writes", outputs)}
    </div>
  );
}
