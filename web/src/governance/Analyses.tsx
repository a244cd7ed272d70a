import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { links } from "../shell/links";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Pager, usePaging } from "../ui/Pager";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { Decision } from "./Decision";

export function Analyses() {
  return (
    <Card
      title="Saved impact analyses"
      actions={
        <Link className="button" href="/impact">
          New analysis
        </Link>
      }
    >
      <Loaded answer={useAnswer("/api/v2/analyses", usePaging())}>
        {({ analyses, totalCount }) => (
          <>
            <Table
              label="Analyses"
              rows={analyses}
              empty="No analysis has been saved"
              columns={[
                {
                  title: "Change",
                  cell: (it) => (
                    <Link className="wide clamp" href={links.analysis(it.id)}>
                      {it.change}
                    </Link>
                  ),
                },
                { title: "Reference", cell: (it) => it.reference },
                { title: "Finding", cell: (it) => (it.safe ? "Safe" : "Not safe") },
                { title: "Status", cell: (it) => <Decision status={it.status} /> },
                { title: "Author", cell: (it) => it.author },
                { title: "Saved", numeric: true, cell: (it) => <Time at={it.savedAt} /> },
              ]}
            />
            <Pager total={totalCount} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
