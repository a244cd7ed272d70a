import { Link } from "wouter";
import type { JobRow } from "../api/shapes";
import { took } from "../runs/took";
import { links } from "../shell/links";
import { words } from "../text/names";
import { number } from "../text/numbers";
import { NodeLink } from "../ui/NodeLink";
import { RunState, toneOfRun } from "../ui/RunState";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

export function JobTable({ jobs }: { jobs: JobRow[] }) {
  return (
    <Table
      label="Pipelines"
      rows={jobs}
      empty="No pipelines found"
      columns={[
        {
          title: "Pipeline",
          cell: (job) => (
            <NodeLink node={{ ...job, kind: "job", jobKind: job.kind }} withNamespace />
          ),
        },
        {
          title: "Last run",
          cell: ({ latestRun: run }) =>
            run && (
              <Link href={links.run(run.id)}>
                <RunState state={run.state} />
              </Link>
            ),
        },
        { title: "Recent runs", cell: (job) => <States states={job.recentStates} /> },
        { title: "Runs", numeric: true, cell: (job) => number(job.runCount) },
        { title: "Took", numeric: true, cell: (job) => job.latestRun && took(job.latestRun) },
        { title: "Started", numeric: true, cell: (job) => <Time at={job.latestRun?.at} /> },
      ]}
    />
  );
}

function States({ states }: { states: string[] }) {
  return (
    <span className="states" role="img" aria-label={`Newest first: ${words(states.join(", "))}`}>
      {states.map((state, index) => (
        <i key={index} className={toneOfRun(state)} title={words(state)} />
      ))}
    </span>
  );
}
