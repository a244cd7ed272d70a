import type { Hit } from "../api/shapes";
import { columnId, words } from "../text/names";
import type { Linked } from "../ui/NodeLink";

type Match = Hit["matches"][number];

export interface Result {
  node: Linked;
  kind: string;
  /** Why it matched, where the name does not show that. */
  reason?: Match;
  description: string | null;
}

/** A hit, and each of its columns that matched: those lead straight to the column's path. */
export function resultsOf(hits: Hit[]): Result[] {
  return hits.flatMap((hit) => {
    const { id, namespace, name, description, matches } = hit;
    const names = new Set(matches.flatMap((match) => (match.column ? [match.column] : [])));
    const columns = [...names].map(
      (column): Result => ({
        node: { id: columnId(hit, column), kind: "column", namespace, name, column },
        kind: "column",
        reason: matches.find((match) => match.column === column && match.field !== "column"),
        description: null,
      }),
    );
    const own = matches.filter((match) => !match.column);
    const itself: Result = {
      node: { id, kind: hit.type, namespace, name, jobKind: hit.kind },
      kind: hit.dropped ? "dropped" : words(hit.kind),
      reason: own.some((match) => match.field === "name") ? undefined : own[0],
      description,
    };
    if (own.length === 0 && columns.length > 0) return columns;
    const wholeColumn = matches.some((match) => match.field === "column" && covers(match));
    const wholeName = own.some((match) => match.field === "name" && reachesEnd(match));
    return wholeColumn && !wholeName ? [...columns, itself] : [itself, ...columns];
  });
}

const reachesEnd = ({ text, marks }: Match) => marks.at(-1)?.[1] === [...text].length;
const covers = (match: Match) => match.marks[0]?.[0] === 0 && reachesEnd(match);
