import { use } from "react";
import { number } from "../../text/numbers";
import type { PlacedBox } from "../layout/drawing";
import { portsOf } from "../layout/measure";
import type { Handle } from "../model/scene";
import { ActionsContext } from "./actions";
import { Press } from "./Press";

/** The button on a box's side that brings in its next neighbours. */
export function HandleShape({
  box,
  handle,
  tabbable,
}: {
  box: PlacedBox;
  handle: Handle;
  tabbable: boolean;
}) {
  const actions = use(ActionsContext);
  const text = `+${number(handle.hidden)}`;
  const width = 12 + 7 * text.length;
  const ports = portsOf(box);
  const left = handle.direction === "upstream" ? ports.left + 4 - width : ports.right - 4;
  const label = `Show ${number(handle.hidden)} more ${handle.direction} of ${box.node.name}`;
  return (
    <g className="handle" transform={`translate(${left} ${ports.level - 11})`}>
      <Press
        label={label}
        tabbable={tabbable}
        onPress={() => actions?.expand(handle)}
        width={width}
        height={22}
        rx={11}
      />
      <text x={width / 2} y={15} textAnchor="middle">
        {text}
      </text>
    </g>
  );
}
