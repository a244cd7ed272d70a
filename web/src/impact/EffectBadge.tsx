import type { Affected } from "../api/shapes";
import { Badge } from "../ui/Badge";
import { EFFECTS } from "./effects";

export function EffectBadge({ effect }: Pick<Affected, "effect">) {
  return (
    <Badge tone={EFFECTS[effect].tone} title={EFFECTS[effect].meaning}>
      {effect}
    </Badge>
  );
}
