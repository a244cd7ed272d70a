import { useMemo } from "react";
import type { Node } from "../api/shapes";
import { columnScene } from "./model/columnScene";
import { tableScene } from "./model/tableScene";
import { useColumns } from "./useColumns";
import { useLineage } from "./useLineage";
import { useOverlays } from "./useOverlays";
import { useTrace } from "./useTrace";
import { toggled, type View } from "./view";

const columnsOf = (tables: Node[]) => new Map(tables.map((it) => [it.id, it.columns ?? []]));

/** Asks what the view needs, and gives the scene once all of it is there. */
export function useScene(view: View) {
  const { lineage, limited, error } = useLineage(view);
  const { data: trace, error: traceError } = useTrace(view);
  const overlays = useOverlays(view);
  const table = trace?.nodes.find((node) => node.id === trace.roots[0])?.parent;
  const traced = useColumns(table ? toggled(view.opened, table) : []);
  const scene = useMemo(() => {
    if (trace)
      return traced.pending
        ? undefined
        : columnScene(trace, { ...overlays, columns: columnsOf(traced.tables) });
    if (!lineage) return undefined;
    const open = toggled(view.opened, lineage.root).flatMap((id) => lineage.nodes.get(id) ?? []);
    return tableScene(lineage, {
      ...overlays,
      columns: columnsOf(open.filter((it) => it.kind === "dataset")),
    });
  }, [lineage, trace, traced, overlays, view.opened]);
  return { scene, limited: limited || trace?.complete === false, error: error ?? traceError };
}
