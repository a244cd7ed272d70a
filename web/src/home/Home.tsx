import { Link } from "wouter";
import { OpenAlerts } from "../alerts/OpenAlerts";
import type { Overview } from "../api/shapes";
import { useAnswer } from "../api/useAnswer";
import { number } from "../text/numbers";
import { Figures } from "../ui/Figures";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Activity } from "./Activity";
import { Connect } from "./Connect";
import { FailedRuns } from "./FailedRuns";
import { Producers } from "./Producers";
import { Rejected } from "./Rejected";

export function Home() {
  const overview = useAnswer("/api/v2/overview", undefined, { live: true });
  return (
    <Loaded answer={overview}>
      {(data) =>
        data.producers.length + data.totals.datasets + data.totals.jobs > 0 ? (
          <Dashboard overview={data} />
        ) : (
          <Page
            title="Connect a producer"
            below="No lineage has arrived yet. This page changes when the first event does."
          >
            {data.refused.length > 0 && <Rejected overview={data} />}
            <Connect />
          </Page>
        )
      }
    </Loaded>
  );
}

function Dashboard({ overview }: { overview: Overview }) {
  const { totals, eventsPerMinute } = overview;
  return (
    <Page
      title="Home"
      actions={
        <Link className="button primary" href="/explore">
          Explore lineage
        </Link>
      }
    >
      <Figures
        figures={[
          { title: "Datasets", value: number(totals.datasets) },
          { title: "Pipelines and jobs", value: number(totals.pipelines + totals.jobs) },
          {
            title: "Failing now",
            value: number(totals.failing),
            tone: totals.failing > 0 && "bad",
          },
          { title: "Events a minute", value: number(Math.round(eventsPerMinute * 10) / 10) },
          { title: "Events stored", value: number(totals.events) },
        ]}
      />
      <Activity hours={overview.hours} />
      <div className="halves">
        <div className="stack">
          <OpenAlerts />
          <FailedRuns />
        </div>
        <div className="stack">
          <Producers producers={overview.producers} />
          <Rejected overview={overview} />
        </div>
      </div>
    </Page>
  );
}
