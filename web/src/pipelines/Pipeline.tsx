import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { Freshness } from "../datasets/Freshness";
import { About } from "../edits/About";
import { Causes } from "../runs/Causes";
import { DatasetsUsed } from "../runs/DatasetsUsed";
import { links } from "../shell/links";
import { useUrl } from "../shell/useUrl";
import { inClauses } from "../text/clauses";
import { toolName, words } from "../text/names";
import { number } from "../text/numbers";
import { webLink } from "../text/webLink";
import { Card } from "../ui/Card";
import { Facets } from "../ui/Facets";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { RunState } from "../ui/RunState";
import { Sql } from "../ui/Sql";
import { Tabs } from "../ui/Tabs";
import { Time } from "../ui/Time";
import { JobTable } from "./JobTable";
import { Runs } from "./Runs";

export default function Pipeline() {
  const node = useUrl().params.get("node") ?? "";
  return (
    <Loaded key={node} answer={useAnswer("/api/v2/job", { node })}>
      {(job) => (
        <Page
          above={job.namespace}
          title={job.name}
          below={
            job.latestRun && (
              <>
                <RunState state={job.latestRun.state} />
                <Time at={job.latestRun.at} />
              </>
            )
          }
          actions={
            <Link className="button primary" href={links.explore(job.id)}>
              Explore lineage
            </Link>
          }
        >
          <div className="with-aside">
            <div className="stack">
              <Tabs
                tabs={{
                  Overview: (
                    <>
                      {job.sql && (
                        <Card
                          title={job.kind === "job" ? "SQL" : "SQL pattern"}
                          note={job.kind !== "job" && "What its queries share"}
                        >
                          <Sql text={inClauses(job.sql)} />
                        </Card>
                      )}
                      <DatasetsUsed inputs={job.inputs} outputs={job.outputs} />
                      {job.childCount > 0 && (
                        <Card title="Children" note={number(job.childCount)}>
                          <JobTable jobs={job.children} />
                        </Card>
                      )}
                      <Runs node={job.id} />
                    </>
                  ),
                  Causes: <Causes node={job.id} />,
                  Facets: (
                    <div className="card">
                      <Facets facets={job.facets} />
                    </div>
                  ),
                }}
              />
            </div>
            <About
              of={job}
              facts={{
                Kind: [
                  toolName(job.integration ?? ""),
                  job.streaming && "streaming",
                  words(job.type ?? job.kind),
                ]
                  .filter(Boolean)
                  .join(" "),
                Parent: job.parent && (
                  <Link href={links.pipeline(job.parent.id)}>{job.parent.name}</Link>
                ),
                Runs: number(job.runCount),
                Schedule: <Freshness node={job.id} />,
                "First seen": <Time at={job.createdAt} />,
                Source: job.location && <Source text={job.location} />,
              }}
            />
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Source({ text }: { text: string }) {
  const href = webLink(text);
  return href ? (
    <a href={href} target="_blank" rel="noreferrer">
      {text}
    </a>
  ) : (
    text
  );
}
