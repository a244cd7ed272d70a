import { bytes, count, number } from "../text/numbers";

type Figure = number | bigint;

const isFigure = (value: unknown): value is Figure =>
  typeof value === "number" || typeof value === "bigint";

/** "1,200 rows, 3.4 MB", from the facets of a read or a write. */
export function volume(facets: Record<string, unknown>): string {
  const found = facets.outputStatistics ?? facets.inputStatistics ?? facets.dataQualityMetrics;
  const { rowCount, size } = (found ?? {}) as Record<string, unknown>;
  return [isFigure(rowCount) && count(rowCount, "row"), isFigure(size) && bytes(size)]
    .filter(Boolean)
    .join(", ");
}

/** A producer's statistic, such as `physicalInputBytes`, as a title and a value. */
export function statistic([name, value]: [string, Figure]): [string, string] {
  const title = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace("cpu", "CPU");
  return [
    title.charAt(0).toUpperCase() + title.slice(1),
    /^bytes|bytes$/i.test(name) ? bytes(value) : number(value),
  ];
}
