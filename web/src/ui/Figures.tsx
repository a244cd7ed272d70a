import type { ReactNode } from "react";

export interface Figure {
  title: string;
  value: ReactNode;
  tone?: "bad" | "warn" | "good" | false;
}

export function Figures({ figures }: { figures: Figure[] }) {
  return (
    <dl className="figures">
      {figures.map(({ title, value, tone }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd className={tone || undefined}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
