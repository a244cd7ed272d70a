import type { ReactNode } from "react";

export type Tone = "plain" | "good" | "bad" | "warn" | "info" | "tag" | "inherited";

export function Badge({
  tone = "plain",
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}) {
  return (
    <span className={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}
