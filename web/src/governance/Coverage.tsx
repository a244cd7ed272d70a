import type { Answer } from "../api/routes";
import { useAnswer } from "../api/useAnswer";
import { capital, words } from "../text/names";
import { number } from "../text/numbers";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Figures } from "../ui/Figures";
import { IdLink } from "../ui/IdLink";
import { Loaded } from "../ui/Loaded";
import { Pager, usePaging } from "../ui/Pager";
import { Table } from "../ui/Table";
import { Status } from "./Status";

type Element = Answer<"/api/v2/coverage">["terms"][number];

export function Coverage() {
  return (
    <Loaded answer={useAnswer("/api/v2/coverage", { critical: true, ...usePaging() })}>
      {({ terms, totalCount, traced, partial, untraced }) => {
        const part = terms.length < totalCount ? " on this page" : "";
        return totalCount === 0 ? (
          <div className="card">
            <Empty title="No critical data elements yet">
              Mark a term <code>critical</code> in <code>lineage.yaml</code> and run{" "}
              <code>gabo apply</code>. This page then shows whether each can be traced to its
              sources.
            </Empty>
          </div>
        ) : (
          <>
            <Figures
              figures={[
                { title: "Critical elements", value: number(totalCount) },
                { title: `Traced${part}`, value: number(traced), tone: traced > 0 && "good" },
                {
                  title: `Partly traced${part}`,
                  value: number(partial),
                  tone: partial > 0 && "warn",
                },
                { title: `Untraced${part}`, value: number(untraced), tone: untraced > 0 && "bad" },
              ]}
            />
            {terms.map((element) => (
              <ElementCard key={element.term.name} element={element} />
            ))}
            <Pager total={totalCount} />
          </>
        );
      }}
    </Loaded>
  );
}

function ElementCard({ element: { term, status, columns } }: { element: Element }) {
  return (
    <Card
      title={term.name}
      note={[term.description, term.owners.join(", ")].filter(Boolean).join(" · ")}
      actions={<Status status={status} />}
    >
      <div className="aligned">
        <Table
          label={`Columns of ${term.name}`}
          rows={columns}
          empty="It is linked to no column"
          columns={[
            { title: "Column", cell: (it) => <IdLink id={it.column} /> },
            { title: "Status", cell: (it) => <Status status={it.status} /> },
            { title: "Known from", cell: (it) => words(it.methods.join(", ")) },
            {
              title: "Sources and breaks",
              cell: ({ sources, breaks }) => (
                <ul className="list wide">
                  {sources.map(({ column }) => (
                    <li key={column}>
                      <IdLink id={column} />
                    </li>
                  ))}
                  {breaks.map(({ message }, index) => (
                    <li key={index} className="warn">
                      {capital(message)}
                    </li>
                  ))}
                </ul>
              ),
            },
          ]}
        />
      </div>
    </Card>
  );
}
