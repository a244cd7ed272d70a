import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { volume } from "../runs/statistics";
import { links } from "../shell/links";
import { words } from "../text/names";
import { number } from "../text/numbers";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Pager, usePaging } from "../ui/Pager";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

export function Versions({ node }: { node: string }) {
  const answer = useAnswer("/api/v2/dataset/versions", { node, ...usePaging() }, { keep: true });
  return (
    <Card title="Versions" note={answer.data && number(answer.data.totalCount)}>
      <Loaded answer={answer}>
        {({ versions, totalCount }) => (
          <>
            <Table
              label="Versions"
              rows={versions}
              empty="No write is known"
              columns={[
                { title: "Written", cell: (it) => <Time at={it.createdAt} exact /> },
                {
                  title: "By a run of",
                  cell: ({ run }) => run && <Link href={links.run(run.id)}>{run.job.name}</Link>,
                },
                versions.some((it) => it.lifecycle) && {
                  title: "Change",
                  cell: (it) => words(it.lifecycle ?? ""),
                },
                versions.some((it) => volume(it.facets)) && {
                  title: "Volume",
                  numeric: true,
                  cell: (it) => volume(it.facets),
                },
                {
                  title: "Version",
                  numeric: true,
                  cell: (it) => <code title={it.id}>{it.id.slice(0, 8)}</code>,
                },
              ]}
            />
            <Pager total={totalCount} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
