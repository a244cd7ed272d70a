import { Empty } from "./Empty";
import { JsonDetails } from "./JsonDetails";

export function Facets({ facets }: { facets: Record<string, unknown> }) {
  const names = Object.keys(facets).sort();
  if (names.length === 0) return <Empty title="No facets" />;
  return names.map((name) => <JsonDetails key={name} summary={name} value={facets[name]} />);
}
