import type { Node } from "../../api/shapes";
import { bareId } from "../../text/names";
import { type Lineage, pair } from "./lineage";

/** Replaces the jobs of each chosen DAG, and the tables that only they pass on, by one node. */
export function foldDags(lineage: Lineage, chosen: (dag: string) => boolean): Lineage {
  const into = new Map<string, string>();
  for (const { id, dag } of lineage.nodes.values()) {
    if (dag && chosen(dag)) into.set(id, dag);
  }
  if (into.size === 0) return lineage;
  for (const [table, dag] of innerTables(lineage, into)) into.set(table, dag);

  const nodes = new Map([...lineage.nodes].filter(([id]) => !into.has(id)));
  for (const [id, dag] of into) {
    nodes.set(dag, withMember(dag, nodes.get(dag), lineage.nodes.get(id) as Node));
  }
  const shown = (id: string) => into.get(id) ?? id;
  const edges = lineage.edges
    .map((edge) => ({ ...edge, source: shown(edge.source), target: shown(edge.target) }))
    .filter((edge) => edge.source !== edge.target);
  return {
    root: shown(lineage.root),
    nodes,
    edges: [...new Map(edges.map((edge) => [pair(edge.source, edge.target), edge])).values()],
    handles: lineage.handles.filter((handle) => !into.has(handle.node)),
  };
}

function innerTables(lineage: Lineage, into: Map<string, string>): [string, string][] {
  const around = new Map<string, Set<string | undefined>>();
  for (const { source, target } of lineage.edges) {
    around.set(source, (around.get(source) ?? new Set()).add(into.get(target)));
    around.set(target, (around.get(target) ?? new Set()).add(into.get(source)));
  }
  const written = new Set(lineage.edges.map((edge) => edge.target));
  const read = new Set(lineage.edges.map((edge) => edge.source));
  const kept = new Set([lineage.root, ...lineage.handles.map((handle) => handle.node)]);
  return [...around].flatMap(([id, dags]): [string, string][] => {
    const [dag] = dags;
    const passedOn = lineage.nodes.get(id)?.kind === "dataset" && written.has(id) && read.has(id);
    return dag && dags.size === 1 && passedOn && !kept.has(id) ? [[id, dag]] : [];
  });
}

function withMember(id: string, dag: Node | undefined, member: Node): Node {
  // Jobs come first, so the first member is one. A DAG's namespace may differ from its queries'.
  const prefix = `job:${member.namespace}:`;
  const name = id.startsWith(prefix)
    ? id.slice(prefix.length)
    : (bareId(id).split(":").at(-1) ?? id);
  const node = dag ?? { ...member, id, name, dag: null, tags: [], latestRun: null, members: [] };
  const failed = member.latestRun?.state === "FAILED";
  return {
    ...node,
    members: [...node.members, member.id],
    latestRun: failed ? member.latestRun : node.latestRun,
  };
}
