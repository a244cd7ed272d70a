import type { ReactNode } from "react";
import { useAnswer } from "../api/useAnswer";
import { useUrl } from "../shell/useUrl";
import { Check } from "../ui/Check";
import { Choice } from "../ui/Choice";
import { Select } from "../ui/Select";
import { TimeMenu } from "./TimeMenu";
import { DEFAULT_DEPTH } from "./useLineage";
import type { View } from "./view";

const ALL = "100";
const DEPTHS = [
  ...["1", "2", "3", "4", "6", "10"].map((depth) => [depth, depth] as const),
  [ALL, "All"] as const,
];

export function Toolbar({ view, children }: { view: View; children: ReactNode }) {
  const { change } = useUrl();
  const tags = useAnswer("/api/v1/tags", { limit: 1000 }).data?.tags ?? [];
  return (
    <div className="toolbar row">
      <Choice
        label="Direction"
        value={view.direction}
        options={{ upstream: "Upstream", both: "Both", downstream: "Downstream" }}
        onChange={(direction) => change({ direction, more: null })}
      />
      <Select
        label="Depth"
        value={view.depth || (view.tracing ? ALL : `${DEFAULT_DEPTH}`)}
        options={DEPTHS}
        onChange={(depth) => change({ depth, more: null })}
      />
      {view.tracing ? (
        <Check
          label="Filters and joins"
          on={view.indirect}
          onChange={(on) => change({ indirect: on ? "yes" : null })}
        />
      ) : (
        <>
          <Select
            label="Pipelines"
            value={view.jobs}
            options={[
              ["all", "Shown"],
              ["dags", "Folded by DAG"],
              ["none", "Hidden"],
            ]}
            onChange={(jobs) => change({ jobs, fold: null, more: null })}
          />
          <Check
            label="Read queries"
            on={view.reads}
            onChange={(on) => change({ reads: on ? null : "no", more: null })}
          />
        </>
      )}
      {tags.length > 0 && (
        <Select
          label="Follow tag"
          value={view.tag}
          options={[["", "None"], ...tags.map(({ name }) => [name, name] as const)]}
          onChange={(tag) => change({ tag })}
        />
      )}
      <div className="actions">
        <TimeMenu view={view} />
        {children}
      </div>
    </div>
  );
}
