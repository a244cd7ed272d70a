import { Badge } from "./Badge";

export function Tags({ tags }: { tags: string[] }) {
  return (
    <span className="chips">
      {tags.map((tag) => (
        <Badge key={tag} tone="tag">
          {tag}
        </Badge>
      ))}
    </span>
  );
}
