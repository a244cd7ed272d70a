import { Maximize, Minus, Plus } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useLayoutEffect, useRef, useState } from "react";
import { number } from "../../text/numbers";
import { IconButton } from "../../ui/IconButton";
import { around, type Drawing } from "../layout/drawing";
import { nearest, neighbour } from "./neighbour";
import { Shapes } from "./Shapes";
import { useCamera } from "./useCamera";

// Text stays readable: a larger graph opens around its root instead of shrinking further.
const SMALLEST_AT_FIRST = 0.64;
// With more boxes, the root's neighbours are out of sight anyway, and the whole says more.
const OVERVIEW = 150;

interface Props {
  drawing: Drawing;
  /** The camera starts afresh when this changes, and otherwise stays with the box last used. */
  subject: string;
  selected: string;
  chosen: string;
}

export function Canvas({ drawing, subject, selected, chosen }: Props) {
  const { frame, picture, world, sight, camera } = useCamera();
  const find = (id: string | undefined, among = drawing) =>
    among.boxes.find((box) => box.id === id);
  const [walked, setWalked] = useState<{ from: string; to: string }>();
  const current =
    find(walked?.from === selected ? walked.to : selected) ??
    find(drawing.root) ??
    drawing.boxes[0];
  const used = useRef<string>(undefined);
  const shown = useRef<{ drawing: Drawing; subject: string }>(undefined);
  const wantsFocus = useRef(false);
  const byKey = useRef(false);

  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { drawing, subject };
    const least = drawing.boxes.length > OVERVIEW ? 0 : SMALLEST_AT_FIRST;
    if (before?.subject !== subject) return camera.fit(drawing.area, current, least);
    if (before.drawing === drawing) return;
    const anchor =
      find(used.current) && find(used.current, before.drawing) ? used.current : drawing.root;
    const [was, is] = [find(anchor, before.drawing), find(anchor)];
    if (!was || !is) return camera.fit(drawing.area, current, least);
    camera.moveBy(was.x - is.x, was.y - is.y);
    const known = new Set(before.drawing.boxes.map((box) => box.id));
    const added = drawing.boxes.filter((box) => !known.has(box.id));
    if (added.length === 0) return;
    camera.reveal(around(added));
    camera.reveal(is);
  });

  useLayoutEffect(() => {
    // A button that was pressed by key may be gone, as a handle is once it has been used.
    const lost = byKey.current && document.activeElement === document.body;
    if (wantsFocus.current || lost)
      world.current?.querySelector<SVGElement>(".selected .head")?.focus({ preventScroll: true });
    wantsFocus.current = false;
  });

  function note({ target, type }: MouseEvent | KeyboardEvent) {
    byKey.current = type === "keydown";
    used.current =
      (target as Element).closest<SVGElement>("[data-box]")?.dataset.box ?? used.current;
  }

  function click(event: MouseEvent) {
    note(event);
    setWalked(undefined);
    if (sight?.far) camera.closeIn(nearest(drawing, camera.pointAt(event)));
  }

  function press(event: KeyboardEvent) {
    note(event);
    const next = current && neighbour(drawing, current, event.key);
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    wantsFocus.current = true;
    setWalked({ from: selected, to: next.id });
    if (sight?.far) camera.closeIn(next);
    else camera.reveal(next);
  }

  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls */}
      <div
        className={sight?.far ? "canvas far" : "canvas"}
        ref={frame}
        role="group"
        aria-label="Lineage graph. Arrow keys move between nodes."
        onClickCapture={click}
        onKeyDownCapture={press}
      >
        <svg ref={picture} role="presentation" className="graph">
          <g ref={world}>
            {sight && (
              <Shapes drawing={drawing} selected={current?.id} chosen={chosen} {...sight} />
            )}
          </g>
        </svg>
      </div>
      {sight?.far && (
        <p className="notice hint">
          {number(drawing.boxes.length)} nodes. Click anywhere to look closer.
        </p>
      )}
      <div className="zoom">
        <IconButton icon={Plus} label="Zoom in" onClick={() => camera.zoomBy(1.4)} />
        <IconButton icon={Minus} label="Zoom out" onClick={() => camera.zoomBy(1 / 1.4)} />
        <IconButton
          icon={Maximize}
          label="Fit the whole graph"
          onClick={() => camera.fit(drawing.area)}
        />
      </div>
    </>
  );
}
