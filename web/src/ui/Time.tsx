import { ago, briefTime, exactTime } from "../text/times";

export function Time({ at, exact = false }: { at: string | null | undefined; exact?: boolean }) {
  if (!at) return <span className="muted">–</span>;
  return (
    <time dateTime={at} title={exactTime(at)}>
      {exact ? briefTime(at) : ago(at)}
    </time>
  );
}
