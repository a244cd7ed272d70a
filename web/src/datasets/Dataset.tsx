import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { About } from "../edits/About";
import { Causes } from "../runs/Causes";
import { links } from "../shell/links";
import { useUrl } from "../shell/useUrl";
import { Badge } from "../ui/Badge";
import { Facets } from "../ui/Facets";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Tabs } from "../ui/Tabs";
import { Time } from "../ui/Time";
import { Checks } from "./Checks";
import { Columns } from "./Columns";
import { Freshness } from "./Freshness";
import { OtherNames } from "./OtherNames";
import { SchemaChanges } from "./SchemaChanges";
import { Usage } from "./Usage";
import { Users } from "./Users";
import { Versions } from "./Versions";

export default function Dataset() {
  const node = useUrl().params.get("node") ?? "";
  return (
    <Loaded key={node} answer={useAnswer("/api/v2/dataset", { node })}>
      {(dataset) => (
        <Page
          above={dataset.namespace}
          title={dataset.name}
          below={
            dataset.droppedAt && (
              <Badge tone="warn">
                Dropped <Time at={dataset.droppedAt} />
              </Badge>
            )
          }
          actions={
            <>
              <Link className="button" href={links.impact(dataset.id)}>
                See the impact
              </Link>
              <Link className="button primary" href={links.explore(dataset.id)}>
                Explore lineage
              </Link>
            </>
          }
        >
          <div className="with-aside">
            <div className="stack">
              <Tabs
                tabs={{
                  Columns: <Columns dataset={dataset} />,
                  "Readers and writers": <Users node={dataset.id} />,
                  Versions: (
                    <>
                      <SchemaChanges node={dataset.id} />
                      <Versions node={dataset.id} />
                    </>
                  ),
                  Checks: (
                    <>
                      <Checks node={dataset.id} />
                      <Causes node={dataset.id} />
                    </>
                  ),
                  Usage: <Usage node={dataset.id} />,
                  Facets: (
                    <div className="card">
                      <Facets facets={dataset.facets} />
                    </div>
                  ),
                }}
              />
            </div>
            <About
              of={dataset}
              facts={{
                "Last written": <Time at={dataset.lastWrittenAt} />,
                Freshness: <Freshness node={dataset.id} />,
                "First seen": <Time at={dataset.createdAt} />,
                "Other names": dataset.otherNames.length > 0 && (
                  <OtherNames names={dataset.otherNames} />
                ),
              }}
            />
          </div>
        </Page>
      )}
    </Loaded>
  );
}
