import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import type { Answer } from "../api/routes";
import { question } from "../api/useAnswer";

type Matches = Answer<"/api/v2/resolve">;

function tablesOf(answers: UseQueryResult<Matches>[]) {
  return {
    tables: answers.flatMap((answer) => answer.data?.matches.slice(0, 1) ?? []),
    pending: answers.some((answer) => answer.isPending),
  };
}

/** The given tables with their columns. A trace holds only those on its path. */
export function useColumns(ids: string[]) {
  return useQueries({
    queries: ids.map((node) => question("/api/v2/resolve", { node, columns: true })),
    combine: tablesOf,
  });
}
