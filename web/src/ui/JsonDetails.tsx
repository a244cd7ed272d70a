import { type ReactNode, useState } from "react";
import { printExactly } from "../text/json";
import { webLink } from "../text/webLink";
import { Code } from "./Code";

export function JsonDetails({ summary, value }: { summary: ReactNode; value: unknown }) {
  // A query plan can run to megabytes, so it is printed only when asked for.
  const [open, setOpen] = useState(false);
  return (
    <details className="json" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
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
