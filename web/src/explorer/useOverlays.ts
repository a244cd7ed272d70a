import { useMemo } from "react";
import { useAnswer } from "../api/useAnswer";
import { datasetId } from "../text/names";
import type { Extras } from "./model/boxes";
import type { Mark } from "./model/scene";
import type { View } from "./view";

const KINDS: Record<string, Mark["kind"]> = {
  dataset_late: "late",
  job_silent: "late",
  run_stuck: "late",
  run_failed: "failed",
};

/** Open alerts, and the spread of the chosen tag. Alerts are today's, so the past has none. */
export function useOverlays({ asOf, tag }: View): Omit<Extras, "columns"> {
  const alerts = useAnswer("/api/v2/alerts", { state: "open", limit: 1000 }, { skip: !!asOf }).data
    ?.alerts;
  const holders = useAnswer("/api/v2/tags/places", { tag }, { skip: !tag }).data?.columns;
  return useMemo(() => {
    const marks = new Map<string, Mark[]>();
    const add = (id: string, mark: Mark) => marks.set(id, [...(marks.get(id) ?? []), mark]);
    for (const { node, kind, summary } of alerts ?? [])
      add(node, { kind: KINDS[kind] ?? "alert", text: summary });
    const heirs = holders?.filter((holder) => holder.how === "inherited") ?? [];
    for (const heir of heirs)
      add(datasetId(heir), { kind: "tagged", text: `Inherits ${heir.tag}` });
    return { marks, inherited: new Map(heirs.map((heir) => [heir.node, heir.tag])) };
  }, [alerts, holders]);
}
