import { memo, useMemo } from "react";
import { type Area, type Drawing, overlap } from "../layout/drawing";
import { arrowsThrough } from "../model/reach";
import { BoxShape } from "./BoxShape";

interface Props {
  drawing: Drawing;
  selected?: string;
  chosen?: string;
  /** Only what touches this area is drawn. */
  within?: Area;
  /** So far away that text could not be read: boxes are plain blocks. */
  far?: boolean;
}

export const Shapes = memo(function Shapes({ drawing, selected, chosen, within, far }: Props) {
  const lit = useMemo(
    () => arrowsThrough(drawing.arrows, selected === drawing.root ? "" : (selected ?? "")),
    [drawing, selected],
  );
  const seen = (area: Area) => !within || overlap(area, within);
  return (
    <>
      <g>
        {drawing.arrows.map(
          (arrow, index) =>
            seen(arrow.area) && (
              <path
                key={index}
                className={`arrow ${arrow.style}${lit.has(arrow) ? " lit" : ""}`}
                d={arrow.path}
              >
                {!far && arrow.note && <title>{arrow.note}</title>}
              </path>
            ),
        )}
      </g>
      {drawing.boxes.map((box) => {
        const { id, x, y, width, height } = box;
        const root = id === drawing.root;
        if (id === selected || (seen(box) && !far)) {
          return (
            <BoxShape key={id} box={box} root={root} selected={id === selected} chosen={chosen} />
          );
        }
        const trouble = box.marks.some((mark) => mark.kind === "failed") ? " is-failed" : "";
        return (
          seen(box) && (
            <rect
              key={id}
              className={`block ${box.shape}${trouble}`}
              data-box={id}
              {...{ x, y, width, height }}
            />
          )
        );
      })}
    </>
  );
});
