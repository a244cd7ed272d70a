import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Area } from "../layout/drawing";
import type { Point } from "../layout/worker";

const PADDING = 32;
const FAR = 0.3;

/** Panning and zooming. A gesture only moves a finished picture; React draws when it ends. */
export function useCamera() {
  const frame = useRef<HTMLDivElement>(null);
  const picture = useRef<SVGSVGElement>(null);
  const world = useRef<SVGGElement>(null);
  const [sight, setSight] = useState<{ within: Area; far: boolean }>();

  const camera = useMemo(() => {
    const element = () => frame.current as HTMLDivElement;
    const now = () => zoomTransform(element());
    const size = () => ({ width: element().clientWidth, height: element().clientHeight });
    let drawn = zoomIdentity;

    function settle() {
      if (!frame.current) return;
      drawn = now();
      world.current?.setAttribute("transform", drawn.toString());
      picture.current?.style.removeProperty("transform");
      // The picture reaches one frame's size beyond each side, so a drag uncovers no blank.
      const { width, height } = size();
      const [x, y] = drawn.invert([-width, -height]);
      const within = { x, y, width: (3 * width) / drawn.k, height: (3 * height) / drawn.k };
      setSight({ within, far: drawn.k < FAR });
    }

    const behaviour = zoom<HTMLDivElement, unknown>()
      .scaleExtent([0.005, 2])
      .clickDistance(4)
      .on("zoom", ({ transform: { x, y, k } }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        const scale = k / drawn.k;
        const [dx, dy] = [x - drawn.x * scale, y - drawn.y * scale];
        const astray = Math.abs(dx) > size().width || Math.abs(dy) > size().height;
        if (astray || scale < 0.4 || scale > 2) return settle();
        picture.current?.style.setProperty(
          "transform",
          `translate(${dx}px, ${dy}px) scale(${scale})`,
        );
      })
      .on("end", () => now() !== drawn && settle());

    function centre({ x, y }: Point, k: number) {
      const { width, height } = size();
      const to = zoomIdentity.translate(width / 2 - x * k, height / 2 - y * k).scale(k);
      behaviour.transform(select(element()), to);
    }

    return {
      attach() {
        select(element()).call(behaviour).on("dblclick.zoom", null);
        const observer = new ResizeObserver(settle);
        observer.observe(element());
        return () => observer.disconnect();
      },
      zoomBy: (factor: number) => behaviour.scaleBy(select(element()), factor),
      moveBy: (x: number, y: number) => behaviour.translateBy(select(element()), x, y),
      /** Shows all of `area`, or if that needs less than `least`, as much as fits around `focus`. */
      fit(area: Area, focus = area, least = 0) {
        const [width, height] = [size().width - 2 * PADDING, size().height - 2 * PADDING];
        const k = Math.max(least, 0.005, Math.min(1, width / area.width, height / area.height));
        const along = (start: number, length: number, room: number, wanted: number) =>
          length <= room
            ? start + length / 2
            : Math.min(Math.max(wanted, start + room / 2), start + length - room / 2);
        const x = along(area.x, area.width, width / k, middle(focus).x);
        centre({ x, y: along(area.y, area.height, height / k, middle(focus).y) }, k);
      },
      /** Moves no further than it takes to have `area` in sight. */
      reveal(area: Area) {
        const { x, y, k } = now();
        const shift = (start: number, length: number, room: number) =>
          Math.max(PADDING - start, Math.min(0, room - PADDING - start - length)) / k;
        const across = shift(x + area.x * k, area.width * k, size().width);
        behaviour.translateBy(
          select(element()),
          across,
          shift(y + area.y * k, area.height * k, size().height),
        );
      },
      pointAt({ clientX, clientY }: { clientX: number; clientY: number }): Point {
        const { left, top } = element().getBoundingClientRect();
        const [x, y] = now().invert([clientX - left, clientY - top]);
        return { x, y };
      },
      closeIn: (area: Area) => centre(middle(area), 0.8),
    };
  }, []);

  useLayoutEffect(() => camera.attach(), [camera]);
  return { frame, picture, world, sight, camera };
}

const middle = (area: Area): Point => ({
  x: area.x + area.width / 2,
  y: area.y + area.height / 2,
});
