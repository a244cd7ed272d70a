import { memo, use } from "react";
import { count } from "../../text/numbers";
import { type PlacedBox, rowTop } from "../layout/drawing";
import { DISC, HEAD } from "../layout/measure";
import { ActionsContext } from "./actions";
import { HandleShape } from "./HandleShape";
import { CardHead, JobHead } from "./Heads";
import { MarkIcon } from "./MarkIcon";
import { Press } from "./Press";
import { RowShape } from "./RowShape";
import { Toggle } from "./Toggle";

interface Props {
  box: PlacedBox;
  root: boolean;
  selected: boolean;
  /** The column that is being traced. */
  chosen?: string;
}

export const BoxShape = memo(function BoxShape({ box, root, selected, chosen }: Props) {
  const actions = use(ActionsContext);
  const { id, node, shape, width, height, marks } = box;
  const crowd = shape === "crowd" ? box.handles[0] : undefined;
  const job = shape === "job";
  const top = job ? height / 2 - DISC - 4 : 0;
  const corner = job ? { x: width / 2 + DISC - 2, y: height / 2 - DISC } : { x: width - 18, y: -1 };
  const classes = [
    "box",
    shape,
    root && "root",
    selected && "selected",
    ...marks.map((mark) => `is-${mark.kind}`),
  ];
  return (
    <g
      className={classes.filter(Boolean).join(" ")}
      transform={`translate(${box.x} ${box.y})`}
      data-box={id}
    >
      {!job && <rect className="frame" width={width} height={height} rx={8} />}
      <Press
        className="head"
        label={crowd ? box.title : [node.name, ...marks.map((mark) => mark.text)].join(". ")}
        tip={crowd ? box.title : `${node.name}\n${node.namespace}`}
        tabbable={selected}
        onPress={() => (crowd ? actions?.expand(crowd) : actions?.select(id))}
        onDoubleClick={() => crowd || actions?.focus(id)}
        y={top}
        width={width}
        height={job ? height - top + 4 : HEAD}
        rx={8}
      />
      {job ? <JobHead box={box} /> : <CardHead box={box} />}
      {actions && <Toggle box={box} tabbable={selected} />}
      {!job && height > HEAD && <path className="rule" d={`M1,${HEAD}H${width - 1}`} />}
      {box.rows.map((row, index) => (
        <RowShape
          key={row.id}
          row={row}
          table={node.name}
          top={rowTop(index)}
          width={width}
          chosen={row.id === chosen}
          tabbable={selected}
        />
      ))}
      {box.open && (box.unlisted > 0 || box.rows.length === 0) && (
        <text className="minor" x={14} y={rowTop(box.rows.length) + 16}>
          {box.unlisted ? count(box.unlisted, "more column") : "No columns known"}
        </text>
      )}
      {marks.map((mark, index) => (
        <MarkIcon
          key={mark.kind}
          mark={mark}
          transform={`translate(${corner.x - index * 20} ${corner.y})`}
        />
      ))}
      {!crowd &&
        box.handles.map((handle) => (
          <HandleShape key={handle.direction} box={box} handle={handle} tabbable={selected} />
        ))}
    </g>
  );
});
