import { useAnswer } from "../api/useAnswer";
import { oneOf, useUrl } from "../shell/useUrl";
import { count } from "../text/numbers";
import { Check } from "../ui/Check";
import { Filter, useFilter } from "../ui/Filter";
import { Loaded } from "../ui/Loaded";
import { NamespaceSelect } from "../ui/NamespaceSelect";
import { Page } from "../ui/Page";
import { Pager, usePaging } from "../ui/Pager";
import { Select } from "../ui/Select";
import { DatasetTable } from "./DatasetTable";

export default function Datasets() {
  const { params, change } = useUrl();
  const sort = oneOf(params.get("sort"), ["name", "updated"]);
  const all = params.get("all") === "yes";
  const current = all ? {} : { dropped: false, temporary: false };
  const query = {
    name: useFilter(),
    namespace: params.get("namespace"),
    sort,
    ...current,
    ...usePaging(),
  };
  const answer = useAnswer("/api/v2/datasets", query, { keep: true });
  return (
    <Page
      title="Datasets"
      actions={
        answer.data && <span className="muted">{count(answer.data.totalCount, "dataset")}</span>
      }
    >
      <div className="row filters">
        <Filter label="Filter by name" />
        <NamespaceSelect />
        <Select
          label="Order"
          value={sort}
          options={[
            ["name", "Name"],
            ["updated", "Latest first"],
          ]}
          onChange={(to) => change({ sort: to, page: null })}
        />
        <Check
          label="With dropped and temporary"
          on={all}
          onChange={(on) => change({ all: on ? "yes" : null, page: null })}
        />
      </div>
      <div className="card">
        <Loaded answer={answer}>
          {({ datasets, totalCount }) => (
            <>
              <DatasetTable datasets={datasets} />
              <Pager total={totalCount} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
