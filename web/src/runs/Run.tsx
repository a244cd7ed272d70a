import { Link } from "wouter";
import type { Run as Details } from "../api/shapes";
import { useAnswer } from "../api/useAnswer";
import { links } from "../shell/links";
import { useUrl } from "../shell/useUrl";
import { words } from "../text/names";
import { number } from "../text/numbers";
import { Card } from "../ui/Card";
import { Code } from "../ui/Code";
import { Facets } from "../ui/Facets";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { RunState } from "../ui/RunState";
import { Sql } from "../ui/Sql";
import { Time } from "../ui/Time";
import { Causes } from "./Causes";
import { DatasetsUsed } from "./DatasetsUsed";
import { RunTable } from "./RunTable";
import { statistic } from "./statistics";
import { took } from "./took";

export default function Run() {
  const { params, href } = useUrl();
  const node = params.get("id") ?? "";
  return (
    <Loaded key={node} answer={useAnswer("/api/v2/run", { node, job: params.get("job") })}>
      {(run) => (
        <Page
          above="A run of"
          title={run.job.name}
          below={
            <>
              <RunState state={run.state} />
              <Time at={run.at} exact />
            </>
          }
          actions={
            <>
              <Link className="button" href={links.pipeline(run.job.id)}>
                All its runs
              </Link>
              <Link
                className="button primary"
                href={links.explore(run.job.id, { asOf: run.endedAt })}
              >
                Lineage at that time
              </Link>
            </>
          }
        >
          {run.clashes.map((job) => (
            <p key={job.id} className="notice warn">
              Another job reported this run id too:{" "}
              <Link href={href({ job: job.id })}>{job.name}</Link>
            </p>
          ))}
          <div className="with-aside">
            <div className="stack">
              {run.error && (
                <Card title="Error">
                  <Code text={run.error} tone="bad" />
                </Card>
              )}
              {run.state === "FAILED" && (
                <Causes node={run.job.id} asOf={run.endedAt ?? run.at} besides={run.id} />
              )}
              {run.sql && (
                <Card title="SQL">
                  <Sql text={run.sql} />
                </Card>
              )}
              <DatasetsUsed inputs={run.inputs} outputs={run.outputs} />
              {run.childCount > 0 && (
                <Card title="Child runs" note={number(run.childCount)}>
                  <RunTable runs={run.children} withJob />
                </Card>
              )}
              <Card title="Facets">
                <Facets facets={run.facets} />
              </Card>
            </div>
            <Summary run={run} />
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Summary({ run }: { run: Details }) {
  const { parent } = run;
  const statistics = Object.entries(run.statistics).map(statistic);
  return (
    <div className="stack">
      <Card title="About">
        <Facts
          facts={{
            Started: <Time at={run.startedAt} exact />,
            Ended: <Time at={run.endedAt} exact />,
            Took: took(run),
            "Scheduled for": run.nominalStart && <Time at={run.nominalStart} exact />,
            "Parent run": parent?.run && (
              <Link href={links.run(parent.id)}>{parent.run.job.name}</Link>
            ),
            "Parent link": parent?.knownBy && parent.knownBy !== "facet" && words(parent.knownBy),
            User: run.user,
            Client: run.source,
            "Query id": run.queryId && <code>{run.queryId}</code>,
            "Run id": <code>{run.id}</code>,
          }}
        />
      </Card>
      {statistics.length > 0 && (
        <Card title="Statistics">
          <Facts facts={Object.fromEntries(statistics)} />
        </Card>
      )}
    </div>
  );
}
