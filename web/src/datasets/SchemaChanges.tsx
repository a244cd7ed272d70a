import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { links } from "../shell/links";
import { count } from "../text/numbers";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

const TONES = { added: "good", removed: "bad", renamed: "warn", retyped: "warn" } as const;

export function SchemaChanges({ node }: { node: string }) {
  return (
    <Card title="Schema changes">
      <Loaded answer={useAnswer("/api/v2/schema-history", { node, limit: 1000 })}>
        {({ versions }) => (
          <Table
            label="Schema changes"
            rows={versions}
            step={10}
            empty="No schema is known"
            columns={[
              { title: "When", cell: (it) => <Time at={it.at} exact /> },
              {
                title: "Change",
                cell: ({ changes, columns }) =>
                  changes.length === 0 ? (
                    <span className="muted">
                      First known schema, with {count(columns.length, "column")}
                    </span>
                  ) : (
                    <ul className="list">
                      {changes.map(({ change, column, before, after }) => (
                        <li key={`${change} ${column}`}>
                          <Badge tone={TONES[change]}>{change}</Badge> <b>{column}</b>{" "}
                          <code className="muted">
                            {[before, after].filter(Boolean).join(" → ")}
                          </code>
                        </li>
                      ))}
                    </ul>
                  ),
              },
              {
                title: "Run",
                cell: ({ run }) =>
                  run && <Link href={links.run(run.id)}>{run.id.slice(0, 8)}</Link>,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
