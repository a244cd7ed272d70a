import type { Graph, Node } from "../../api/shapes";
import type { Expansion } from "../view";
import type { Handle } from "./scene";

export interface Lineage {
  root: string;
  nodes: Map<string, Node>;
  edges: Pick<Graph["edges"][number], "source" | "target" | "origin" | "via">[];
  handles: (Handle & { crowded: boolean })[];
}

export const pair = (first: string, second: string) => `${first}\0${second}`;

/** The first answer, and those of the nodes that were expanded since, as one graph. */
export function merge(first: Graph, later: [Expansion, Graph][]): Lineage {
  const graphs = [first, ...later.map(([, graph]) => graph)];
  const nodes = new Map(graphs.flatMap((graph) => graph.nodes).map((node) => [node.id, node]));
  const edges = new Map(
    graphs.flatMap((graph) => graph.edges).map((edge) => [pair(edge.source, edge.target), edge]),
  );
  const drawn = new Map<string, number>();
  for (const { source, target } of edges.values()) {
    for (const side of [pair(source, "downstream"), pair(target, "upstream")]) {
      drawn.set(side, (drawn.get(side) ?? 0) + 1);
    }
  }
  const asked = new Set(later.map(([it]) => pair(pair(it.node, it.direction), `${it.offset}`)));
  const handles = new Map<string, Lineage["handles"][number]>();
  for (const { node, direction, shown, total, reason } of graphs.flatMap((graph) => graph.cuts)) {
    const side = pair(node, direction);
    const hidden = total - (drawn.get(side) ?? 0);
    if (direction === "both" || hidden <= 0 || asked.has(pair(side, `${shown}`))) continue;
    if (shown < (handles.get(side)?.offset ?? 0)) continue;
    handles.set(side, { node, direction, offset: shown, hidden, crowded: reason === "fanout" });
  }
  return {
    root: first.roots[0] ?? "",
    nodes,
    edges: [...edges.values()],
    handles: [...handles.values()],
  };
}
