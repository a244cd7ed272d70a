import type { ReactNode } from "react";
import type { Answer } from "../api/routes";
import { useAnswer } from "../api/useAnswer";
import { number } from "../text/numbers";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Figures } from "../ui/Figures";
import { IdLink } from "../ui/IdLink";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

export function Usage({ node }: { node: string }) {
  return (
    <Loaded answer={useAnswer("/api/v2/usage", { node })}>
      {(usage) =>
        usage.reads === 0 ? (
          <div className="card">
            <Empty title="No query has read this">
              Usage counts completed SELECTs. Pipelines are under Readers and writers.
            </Empty>
          </div>
        ) : (
          <>
            <Figures
              figures={[
                { title: "Reads", value: number(usage.reads) },
                { title: "Users", value: number(usage.userCount) },
                { title: "Distinct queries", value: number(usage.queryCount) },
                { title: "Last read", value: <Time at={usage.lastReadAt} /> },
              ]}
            />
            <div className="halves">
              <Counts title="Column" rows={usage.columns} />
              <Counts title="User" rows={usage.users} />
            </div>
            <Counts title="Query" rows={usage.queries} name={(id) => <IdLink id={id} />} />
          </>
        )
      }
    </Loaded>
  );
}

interface Props {
  title: string;
  rows: Answer<"/api/v2/usage">["users"];
  name?: (name: string) => ReactNode;
}

function Counts({ title, rows, name = (text) => text }: Props) {
  const heading = `Reads by ${title.toLowerCase()}`;
  return (
    <Card title={heading}>
      <Table
        label={heading}
        rows={rows}
        step={20}
        columns={[
          { title, cell: (it) => name(it.name) },
          { title: "Reads", numeric: true, cell: (it) => number(it.reads) },
          { title: "Last read", numeric: true, cell: (it) => <Time at={it.lastReadAt} /> },
        ]}
      />
    </Card>
  );
}
