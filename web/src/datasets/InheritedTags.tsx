import { Link } from "wouter";
import type { TagPlaces } from "../api/shapes";
import { links } from "../shell/links";
import { bareId } from "../text/names";
import { Badge } from "../ui/Badge";

export const inheritedBy = (places: TagPlaces | undefined, column: string) =>
  places?.columns.filter((it) => it.column === column && it.how === "inherited") ?? [];

export function InheritedTags({ holders }: { holders: TagPlaces["columns"] }) {
  return holders.map(({ tag, path }) => (
    <Badge key={tag} tone="inherited" title={`Inherited from ${bareId(path[0] ?? "")}`}>
      <Link href={links.tag(tag)}>{tag} · inherited</Link>
    </Badge>
  ));
}
