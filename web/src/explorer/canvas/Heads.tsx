/** The part of a box that names it. */

import { Ellipsis } from "lucide-react";
import { NodeIcon } from "../../ui/NodeIcon";
import type { PlacedBox } from "../layout/drawing";
import { DISC, FONTS, fitted, margins, TEXT_LEFT } from "../layout/measure";

export function CardHead({ box }: { box: PlacedBox }) {
  const room = box.width - margins(box);
  return (
    <>
      {box.shape === "crowd" ? (
        <Ellipsis x={9} y={16.5} size={15} />
      ) : (
        <NodeIcon node={box.node} x={9} y={16.5} />
      )}
      <text className="name" x={TEXT_LEFT} y={21}>
        {fitted(box.title, FONTS.title, room)}
      </text>
      <text className="minor" x={TEXT_LEFT} y={37}>
        {fitted(box.subtitle, FONTS.subtitle, room + 14)}
      </text>
    </>
  );
}

/** A job is a disc with its name below, which keeps a long chain narrow. */
export function JobHead({ box: { node, title, subtitle, width, height } }: { box: PlacedBox }) {
  const [x, y] = [width / 2, height / 2];
  return (
    <>
      <circle className="frame" cx={x} cy={y} r={DISC} />
      <NodeIcon node={node} x={x - 8} y={y - 8} size={16} />
      <text className="name" x={x} y={y + DISC + 15} textAnchor="middle">
        {fitted(title, FONTS.job, width + 16)}
      </text>
      <text className="minor" x={x} y={y + DISC + 29} textAnchor="middle">
        {fitted(subtitle, FONTS.subtitle, width + 16)}
      </text>
    </>
  );
}
