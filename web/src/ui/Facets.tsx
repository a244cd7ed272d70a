import { useState } from "react";
import { printExactly } from "../text/json";
import { webLink } from "../text/webLink";
import { Code } from "./Code";
import { Empty } from "./Empty";

export function Facets({ facets }: { facets: Record<string, unknown> }) {
  const names = Object.keys(facets).sort();
  if (names.length === 0) return <Empty title="No facets" />;
  return names.map((name) => <Facet key={name} name={name} value={facets[name]} />);
}

function Facet({ name, value }: { name: string; value: unknown }) {
  // A query plan can run to megabytes, so it is printed only when asked for.
  const [open, setOpen] = useState(false);
  return (
    <details className="facet" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{name}</summary>
      {open && <Json text={printExactly(value)} />}
    </details>
  );
}

function Json({ text }: { text: string }) {
  return (
    <Code text={text}>
      {text.split(/(?<=")(https?:\/\/[^"\\\s]+)(?=")/i).map((part, index) => {
        const href = index % 2 ? webLink(part) : undefined;
        return href ? (
          <a key={index} href={href} target="_blank" rel="noreferrer">
            {part}
          </a>
        ) : (
          part
        );
      })}
    </Code>
  );
}
