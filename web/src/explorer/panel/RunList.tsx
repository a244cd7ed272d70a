import { Link } from "wouter";
import { useAnswer } from "../../api/useAnswer";
import { RunChart } from "../../runs/RunChart";
import { took } from "../../runs/took";
import { links } from "../../shell/links";
import { Empty } from "../../ui/Empty";
import { Loaded } from "../../ui/Loaded";
import { RunState } from "../../ui/RunState";
import { Time } from "../../ui/Time";

/** A job's last runs, or those that wrote a dataset. */
export function RunList({ node }: { node: string }) {
  return (
    <Loaded answer={useAnswer("/api/v2/runs", { node, limit: 10 })}>
      {({ runs }) =>
        runs.length === 0 ? (
          <Empty title="No runs are known" />
        ) : (
          <>
            <RunChart runs={runs} />
            <ul className="list">
              {runs.map((run, index) => (
                <li key={index}>
                  <Link href={links.run(run.id)} title={run.job.name}>
                    <Time at={run.at} exact />
                  </Link>
                  <span className="muted actions">{took(run)}</span>
                  <RunState state={run.state} />
                </li>
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}
