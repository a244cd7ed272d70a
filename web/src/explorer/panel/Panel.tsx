import type { Drawing } from "../layout/drawing";
import type { View } from "../view";
import { ColumnPanel } from "./ColumnPanel";
import { DatasetPanel } from "./DatasetPanel";
import { JobPanel } from "./JobPanel";

export function Panel({ id, view, drawing }: { id: string; view: View; drawing?: Drawing }) {
  // The address may hold a short name or another name, which the drawing has resolved.
  const box = drawing?.boxes.find((it) => it.id === id);
  const shown = !box && id === view.node && !view.tracing ? drawing?.root : id;
  const props = {
    id: shown ?? "",
    box: drawing?.boxes.find((it) => it.id === shown),
    isRoot: id === view.node || (!view.tracing && id === drawing?.root),
  };
  return (
    <aside className="panel" aria-label="Details">
      {shown?.startsWith("datasetField:") && <ColumnPanel view={view} />}
      {shown?.startsWith("dataset:") && <DatasetPanel {...props} />}
      {shown?.startsWith("job:") && <JobPanel {...props} />}
    </aside>
  );
}
