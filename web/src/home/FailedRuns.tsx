import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { links } from "../shell/links";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Name } from "../ui/Name";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

export function FailedRuns() {
  const answer = useAnswer("/api/v2/runs", { state: ["FAILED"], limit: 6 }, { live: true });
  return (
    <Card title="Recent failures" actions={<Link href="/pipelines?failing=yes">Failing now</Link>}>
      <Loaded answer={answer}>
        {({ runs }) => (
          <Table
            label="Recent failures"
            rows={runs}
            empty="No run has failed"
            columns={[
              {
                title: "Run of",
                cell: (run) => (
                  <>
                    <div>
                      <Link href={links.run(run.id)}>
                        <Name name={run.job.name} />
                      </Link>
                    </div>
                    <small className="clamp">{run.error}</small>
                  </>
                ),
              },
              { title: "When", numeric: true, cell: (run) => <Time at={run.at} /> },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
