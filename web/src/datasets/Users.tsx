import type { Answer } from "../api/routes";
import { useAnswer } from "../api/useAnswer";
import { words } from "../text/names";
import { number } from "../text/numbers";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { NodeLink } from "../ui/NodeLink";
import { Pager, usePaging } from "../ui/Pager";
import { RunState } from "../ui/RunState";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

/** The jobs that write and read a dataset. */
export function Users({ node }: { node: string }) {
  const answer = useAnswer("/api/v2/graph/pipelines", { node, ...usePaging() }, { keep: true });
  return (
    <Loaded answer={answer}>
      {({ writers, readers, writerCount, readerCount }) => (
        <>
          <Jobs title="Writers" uses={writers} total={writerCount} />
          <Jobs title="Readers" uses={readers} total={readerCount} />
          <Pager total={Math.max(writerCount, readerCount)} />
        </>
      )}
    </Loaded>
  );
}

interface Props {
  title: string;
  uses: Answer<"/api/v2/graph/pipelines">["writers"];
  total: number;
}

function Jobs({ title, uses, total }: Props) {
  if (total > 0 && uses.length === 0) return null;
  return (
    <Card title={title} note={number(total)}>
      <Table
        label={title}
        rows={uses}
        empty={`No known ${title.toLowerCase()}`}
        columns={[
          { title: "Pipeline", cell: (it) => <NodeLink node={it.job} withNamespace /> },
          {
            title: "Last run",
            cell: ({ job }) => job.latestRun && <RunState state={job.latestRun.state} />,
          },
          { title: "Known from", cell: (it) => words(it.origin) },
          { title: "Last seen", numeric: true, cell: (it) => <Time at={it.lastSeen} /> },
        ]}
      />
    </Card>
  );
}
