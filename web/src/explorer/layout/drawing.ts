/** A scene with its places. */

import type { Arrow, Box, Scene } from "../model/scene";
import { HEAD, portsOf, ROW } from "./measure";
import type { Point, Reply, Request } from "./worker";

export interface Area extends Point {
  width: number;
  height: number;
}
export interface PlacedBox extends Box, Area {}
export interface PlacedArrow extends Arrow {
  path: string;
  area: Area;
}

export interface Drawing {
  root: string;
  boxes: PlacedBox[];
  arrows: PlacedArrow[];
  area: Area;
}

export function place(
  scene: Scene,
  { sizes, edges }: Request,
  { centres, crossings }: Reply,
): Drawing {
  // The boxes of a rank share a centre. Giving them one width lines up their sides.
  const widths = new Map<number, number>();
  for (const [index, { x }] of centres.entries()) {
    widths.set(x, Math.max(widths.get(x) ?? 0, sizes[index]?.width ?? 0));
  }
  const boxes = scene.boxes.map((box, index) => {
    const { x, y } = centres[index] as Point;
    const [width, height] = [widths.get(x) ?? 0, sizes[index]?.height ?? 0];
    return { ...box, x: x - width / 2, y: y - height / 2, width, height };
  });
  const arrows = scene.arrows.map((arrow, index) => {
    const [from, to] = (edges[index] ?? []).map((end) => boxes[end]) as [PlacedBox, PlacedBox];
    const passes = (crossings[index] ?? []).map((point) => ({
      ...point,
      width: widths.get(point.x) ?? 0,
    }));
    return { ...arrow, ...route(arrow, from, to, passes) };
  });
  return {
    root: scene.root,
    boxes,
    arrows,
    area: around([...boxes, ...arrows.map((it) => it.area)]),
  };
}

function route(arrow: Arrow, from: PlacedBox, to: PlacedBox, passes: Omit<Area, "height">[]) {
  // An arrow of a cycle runs right to left, a little below the one that it answers.
  const way = to.x < from.x ? -1 : 1;
  const lower = way < 0 && !arrow.sourceRow ? 8 : 0;
  const loop = from === to;
  const start = {
    x: way > 0 ? from.x + from.width : from.x,
    y: level(from, arrow.sourceRow) + lower,
  };
  const end = {
    x: way > 0 && !loop ? to.x : to.x + to.width,
    y: level(to, arrow.targetRow) + lower,
  };
  let at = start;
  let path = `M${from.x + portsOf(from)[way > 0 ? "right" : "left"]},${at.y}H${at.x}`;
  const bend = (next: Point) => {
    const middle = loop ? at.x + 30 : (at.x + next.x) / 2;
    path += `C${middle},${at.y} ${middle},${next.y} ${next.x},${next.y}`;
  };
  for (const { x, y, width } of passes) {
    bend({ x: x - (way * width) / 2, y });
    at = { x: x + (way * width) / 2, y };
    path += `H${at.x}`;
  }
  bend(end);
  path += `H${to.x + portsOf(to)[way > 0 && !loop ? "left" : "right"]}`;
  const back = loop ? 5 : -5 * way;
  path += `m${back},-3.5l${-back},3.5l${back},3.5`;
  return {
    path,
    area: around([start, end, ...passes].map(({ x, y }) => ({ x, y, width: 0, height: 0 }))),
  };
}

export const rowTop = (index: number) => HEAD + 4 + index * ROW;

function level(box: PlacedBox, row: string | undefined): number {
  const index = box.rows.findIndex(({ id }) => id === row);
  return box.y + (index < 0 ? portsOf(box).level : rowTop(index) + ROW / 2);
}

export function around(areas: Area[]): Area {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of areas) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const overlap = (a: Area, b: Area) =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
