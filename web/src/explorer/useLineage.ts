import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { ApiError } from "../api/http";
import type { Graph } from "../api/shapes";
import { question, useAnswer } from "../api/useAnswer";
import { foldDags } from "./model/fold";
import { merge } from "./model/lineage";
import type { Expansion, View } from "./view";

export const DEFAULT_DEPTH = 2;
const MOST_NODES = 1500;
// Whoever asks for the whole graph wants only the real hubs summarised.
const WIDE = 50;
const NEIGHBOURS = 8;
const MORE_NEIGHBOURS = 16;

function graphsOf(answers: UseQueryResult<Graph>[]) {
  return {
    graphs: answers.map((answer) => answer.data),
    pending: answers.some((answer) => answer.isPending),
    // A shared address may expand a node that has gone since.
    error: answers.find(
      ({ error }) => error && !(error instanceof ApiError && error.status === 404),
    )?.error,
  };
}

/** The tables and jobs around the root, with what was expanded and folded. */
export function useLineage(view: View) {
  const { node, direction, asOf, since, reads, jobs, expansions, flipped } = view;
  const shared = {
    asOf,
    since,
    reads,
    jobs: jobs !== "none",
    columns: true,
    limit: MOST_NODES,
    fanout: NEIGHBOURS,
  };
  const depth = Number(view.depth) || DEFAULT_DEPTH;
  const first = useAnswer(
    "/api/v2/graph",
    { ...shared, node: [node], direction, depth, ...(depth > 10 && { fanout: WIDE }) },
    { skip: view.tracing },
  );
  const later = useQueries({
    queries: expansions.map((it) =>
      question("/api/v2/graph", {
        ...shared,
        ...it,
        node: [it.node],
        depth: 1,
        fanout: it.offset ? MORE_NEIGHBOURS : NEIGHBOURS,
      }),
    ),
    combine: graphsOf,
  });
  const lineage = useMemo(() => {
    if (!first.data || later.pending) return undefined;
    const answered = expansions.flatMap((it, index): [Expansion, Graph][] => {
      const graph = later.graphs[index];
      return graph ? [[it, graph]] : [];
    });
    return foldDags(
      merge(first.data, answered),
      (dag) => flipped.includes(dag) !== (jobs === "dags"),
    );
  }, [first.data, later, expansions, flipped, jobs]);
  const limited = first.data?.cuts.some((cut) => cut.reason === "limit");
  return { lineage, limited, error: first.error ?? later.error };
}
