import { useAnswer } from "../api/useAnswer";
import type { View } from "./view";

/** The whole path of the column that is the root. */
export function useTrace({ node, direction, depth, asOf, since, indirect, tracing }: View) {
  return useAnswer(
    "/api/v2/graph/columns",
    { node: [node], direction, depth: Number(depth) || 100, asOf, since, indirect },
    { skip: !tracing },
  );
}
