import type { ColumnGraph, Node } from "../../api/shapes";
import { bareId, words } from "../../text/names";
import { boxOf, type Extras } from "./boxes";
import { pair } from "./lineage";
import type { Arrow, Scene } from "./scene";

/** A column's whole path: the tables that it passes, with the columns on the way lit. */
export function columnScene(graph: ColumnGraph, extras: Extras): Scene {
  const tableOf = new Map<string, string>();
  const lit = new Map<string, Node[]>();
  for (const node of graph.nodes) {
    if (node.kind !== "column" || !node.parent) continue;
    tableOf.set(node.id, node.parent);
    lit.set(node.parent, [...(lit.get(node.parent) ?? []), node]);
  }
  const between = (from: string, to: string) => ({
    source: tableOf.get(from) ?? from,
    target: tableOf.get(to) ?? to,
    sourceRow: from,
    targetRow: to,
  });
  const known = graph.edges.map(
    (edge): Arrow => ({
      ...between(edge.source, edge.target),
      style: edge.masking ? "masked" : edge.type === "INDIRECT" ? "indirect" : "direct",
      note: [
        words(edge.subtype ?? ""),
        ...edge.transformations.map((step) => step.description),
        edge.job && `By ${bareId(edge.job)}`,
      ]
        .filter(Boolean)
        .join("\n"),
    }),
  );
  const unknown = graph.gaps.flatMap((gap) =>
    gap.sources.map(
      (source): Arrow => ({
        ...between(source, gap.dataset),
        style: "unknown",
        note: `${bareId(gap.job)} reports no column lineage`,
      }),
    ),
  );
  const arrows = [...unknown, ...known].map(
    (it) => [pair(`${it.sourceRow}`, `${it.targetRow}`), it] as const,
  );
  return {
    root: tableOf.get(graph.roots[0] ?? "") ?? "",
    boxes: graph.nodes
      .filter((node) => node.kind === "dataset")
      .map((node) => boxOf(node, extras, lit.get(node.id))),
    arrows: [...new Map(arrows).values()],
  };
}
