import type { Analysis } from "../api/shapes";
import { capital } from "../text/names";
import { Badge } from "../ui/Badge";

const TONES = { open: "info", approved: "good", rejected: "bad" } as const;

export function Decision({ status }: Pick<Analysis, "status">) {
  return <Badge tone={TONES[status]}>{capital(status)}</Badge>;
}
