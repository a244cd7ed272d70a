import { bareId, words } from "../../text/names";
import { number } from "../../text/numbers";
import { boxOf, type Extras } from "./boxes";
import { type Lineage, pair } from "./lineage";
import type { Arrow, Box, Scene } from "./scene";

/** Tables and jobs. The neighbours of a hub that are not shown become one box. */
export function tableScene(lineage: Lineage, extras: Extras): Scene {
  const boxes = new Map([...lineage.nodes].map(([id, node]) => [id, boxOf(node, extras)]));
  // A DAG that is the root is drawn as its tasks. It has no edge itself, and would float beside them.
  const linked = new Set(lineage.edges.flatMap((edge) => [edge.source, edge.target]));
  for (const { parent } of lineage.nodes.values()) {
    if (parent && !linked.has(parent) && boxes.get(parent)?.shape === "job") boxes.delete(parent);
  }
  const arrows = lineage.edges.map(
    ({ source, target, origin, via }): Arrow => ({
      source,
      target,
      style: origin === "declared" ? "declared" : "plain",
      note: [`Known from: ${words(origin)}`, ...via.map((id) => `Through ${bareId(id)}`)].join(
        "\n",
      ),
    }),
  );
  for (const handle of lineage.handles) {
    const hub = boxes.get(handle.node);
    if (!hub) continue;
    if (!handle.crowded) {
      hub.handles.push(handle);
      continue;
    }
    const id = pair(hub.id, handle.direction);
    const after = handle.direction === "downstream";
    const crowd: Box = {
      ...hub,
      id,
      shape: "crowd",
      title: `${number(handle.hidden)} more ${after ? "downstream" : "upstream"}`,
      subtitle: "Show the next few",
      open: false,
      rows: [],
      unlisted: 0,
      marks: [],
      handles: [handle],
    };
    boxes.set(id, crowd);
    arrows.push({
      source: after ? hub.id : id,
      target: after ? id : hub.id,
      style: "plain",
      note: "",
    });
  }
  return { root: lineage.root, boxes: [...boxes.values()], arrows };
}
