import { Bell, Clock, type LucideProps, PenLine, Tag, Trash2, X } from "lucide-react";
import type { Mark } from "../model/scene";

const ICONS = {
  failed: X,
  late: Clock,
  alert: Bell,
  tagged: Tag,
  declared: PenLine,
  dropped: Trash2,
};

/** A round badge, centred on the origin. */
export function MarkIcon({ mark, ...props }: { mark: Mark } & Pick<LucideProps, "transform">) {
  const Icon = ICONS[mark.kind];
  return (
    <g className={`mark ${mark.kind}`} {...props}>
      <title>{mark.text}</title>
      <circle r={9} />
      <Icon x={-5.5} y={-5.5} size={11} strokeWidth={2.6} />
    </g>
  );
}
