import { useAnswer } from "../api/useAnswer";
import { oneOf, useUrl } from "../shell/useUrl";
import { count } from "../text/numbers";
import { Check } from "../ui/Check";
import { Choice } from "../ui/Choice";
import { Filter, useFilter } from "../ui/Filter";
import { Loaded } from "../ui/Loaded";
import { NamespaceSelect } from "../ui/NamespaceSelect";
import { Page } from "../ui/Page";
import { Pager, usePaging } from "../ui/Pager";
import { Select } from "../ui/Select";
import { JobTable } from "./JobTable";

export default function Pipelines() {
  const { params, change } = useUrl();
  const kind = oneOf(params.get("kind"), ["pipelines", "reads"]);
  const sort = oneOf(params.get("sort"), ["updated", "name", "runs"]);
  const failing = params.get("failing") === "yes";
  const answer = useAnswer(
    "/api/v2/jobs",
    {
      kind: kind === "reads" ? ["read"] : ["job", "pipeline"],
      state: failing ? ["FAILED"] : null,
      name: useFilter(),
      namespace: params.get("namespace"),
      sort,
      ...usePaging(),
    },
    { keep: true },
  );
  return (
    <Page
      title="Pipelines"
      actions={
        answer.data && <span className="muted">{count(answer.data.totalCount, "result")}</span>
      }
    >
      <div className="row filters">
        <Filter label="Filter by name" />
        <Choice
          label="Kind"
          value={kind}
          options={{ pipelines: "Pipelines", reads: "Read queries" }}
          onChange={(to) => change({ kind: to, page: null })}
        />
        <NamespaceSelect />
        <Select
          label="Order"
          value={sort}
          options={[
            ["updated", "Latest first"],
            ["name", "Name"],
            ["runs", "Most runs"],
          ]}
          onChange={(to) => change({ sort: to, page: null })}
        />
        <Check
          label="Only failing"
          on={failing}
          onChange={(on) => change({ failing: on ? "yes" : null, page: null })}
        />
      </div>
      <div className="card">
        <Loaded answer={answer}>
          {({ jobs, totalCount }) => (
            <>
              <JobTable jobs={jobs} />
              <Pager total={totalCount} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
