import { Empty } from "../ui/Empty";
import { Filter, useFilter } from "../ui/Filter";
import { Page } from "../ui/Page";
import { Results } from "./Results";

export default function SearchPage() {
  const q = useFilter();
  return (
    <Page title="Search" actions={<Filter label="Words to look for" />}>
      {q ? <Results q={q} /> : <Empty title="Search by name, column, description, tag or SQL" />}
    </Page>
  );
}
