import { capital } from "../text/names";
import { Badge } from "../ui/Badge";

const TONES = { traced: "good", partial: "warn", untraced: "bad" } as const;

export function Status({ status }: { status: keyof typeof TONES }) {
  return <Badge tone={TONES[status]}>{capital(status)}</Badge>;
}
