import type { Affected, Impact } from "../api/shapes";
import { csv } from "../text/csv";
import { count } from "../text/numbers";
import type { Tone } from "../ui/Badge";

export const EFFECTS: Record<Affected["effect"], { tone: Tone; meaning: string }> = {
  direct: { tone: "bad", meaning: "Uses it, or values made from it" },
  indirect: { tone: "warn", meaning: "It decides which rows or values this gets" },
  possible: { tone: "plain", meaning: "Column lineage is missing on the way" },
};

/** The kinds of thing that are affected, without the empty ones. */
export function groupsOf(impact: Impact) {
  return [
    { title: "Datasets", one: "dataset", items: impact.datasets },
    { title: "Columns", one: "column", items: impact.columns },
    { title: "Pipelines", one: "pipeline", items: impact.pipelines },
    { title: "Readers", one: "reader", items: impact.readers },
  ].filter((group) => group.items.length > 0);
}

export function verdictOf(impact: Impact): { tone: Tone; text: string } {
  if (impact.safe) return { tone: "good", text: "Nothing known depends on this." };
  const counts = groupsOf(impact).map(({ items, one }) => count(items.length, one));
  if (counts.length === 0)
    return { tone: "warn", text: "Not known to be safe: some of it could not be examined." };
  return {
    tone: "warn",
    text: `Affects ${impact.complete ? "" : "at least "}${new Intl.ListFormat("en-GB").format(counts)}.`,
  };
}

export function impactCsv(impact: Impact): Blob {
  return csv([
    ["kind", "namespace", "name", "column", "effect", "distance", "owners", "last_used", "path"],
    ...groupsOf(impact).flatMap(({ one, items }) =>
      items.map(({ node, effect, distance, lastUsedAt, path }) => [
        one,
        node.namespace,
        node.name,
        node.column,
        effect,
        distance,
        node.owners.join(", "),
        lastUsedAt,
        path.join(" > "),
      ]),
    ),
  ]);
}
