import { count } from "../text/numbers";
import { IdLink } from "./IdLink";

/** The node ids on a way through the graph, behind a disclosure. */
export function Path({ ids }: { ids: string[] }) {
  if (ids.length < 2) return null;
  return (
    <details className="path">
      <summary>{count(ids.length - 1, "step")}</summary>
      <ol>
        {ids.map((id, index) => (
          <li key={index}>
            <IdLink id={id} />
          </li>
        ))}
      </ol>
    </details>
  );
}
