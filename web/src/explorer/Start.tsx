import { useAnswer } from "../api/useAnswer";
import { DatasetTable } from "../datasets/DatasetTable";
import { Results } from "../search/Results";
import { links } from "../shell/links";
import { Card } from "../ui/Card";
import { Filter, useFilter } from "../ui/Filter";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";

/** The explorer before it has a root. */
export function Start() {
  const q = useFilter();
  const recent = useAnswer("/api/v2/datasets", {
    sort: "updated",
    dropped: false,
    temporary: false,
    limit: 25,
  });
  return (
    <Page
      title="Explorer"
      below="Choose where to start. The graph grows from there."
      actions={<Filter label="Find a table, column or pipeline" />}
    >
      {q ? (
        <Results q={q} href={links.explore} />
      ) : (
        <Card title="Recently active">
          <Loaded answer={recent}>
            {({ datasets }) => <DatasetTable datasets={datasets} href={links.explore} />}
          </Loaded>
        </Card>
      )}
    </Page>
  );
}
