import { Link } from "wouter";
import type { Dataset } from "../../api/shapes";
import { useAnswer } from "../../api/useAnswer";
import { InheritedTags, inheritedBy } from "../../datasets/InheritedTags";
import { OtherNames } from "../../datasets/OtherNames";
import { links } from "../../shell/links";
import { useUrl } from "../../shell/useUrl";
import { columnId } from "../../text/names";
import { count } from "../../text/numbers";
import { Empty } from "../../ui/Empty";
import { Facts } from "../../ui/Facts";
import { Loaded } from "../../ui/Loaded";
import { Tabs } from "../../ui/Tabs";
import { Tags } from "../../ui/Tags";
import { Time } from "../../ui/Time";
import { focusOn } from "../view";
import { type Chosen, Heading } from "./Heading";
import { ImpactList } from "./ImpactList";
import { RunList } from "./RunList";

export function DatasetPanel(chosen: Chosen) {
  const users = useAnswer("/api/v2/graph/pipelines", { node: chosen.id, limit: 1 }).data;
  return (
    <Loaded answer={useAnswer("/api/v2/dataset", { node: chosen.id })}>
      {(dataset) => (
        <>
          <Heading {...chosen} about={dataset} />
          <Facts
            facts={{
              Owners: (chosen.box?.node ?? dataset).owners.join(", "),
              Pipelines: users ? (
                <Link href={links.dataset(dataset.id, { tab: "readers-and-writers" })}>
                  {count(users.writerCount, "writer")}, {count(users.readerCount, "reader")}
                </Link>
              ) : (
                "…"
              ),
              Tags: dataset.tags.length > 0 && <Tags tags={dataset.tags} />,
              "Last written": dataset.lastWrittenAt && <Time at={dataset.lastWrittenAt} />,
            }}
          />
          <Tabs
            tabs={{
              Schema: <Schema dataset={dataset} />,
              Runs: <RunList node={dataset.id} />,
              Impact: <ImpactList node={dataset.id} />,
              "Other names": dataset.otherNames.length > 0 && (
                <OtherNames names={dataset.otherNames} />
              ),
            }}
          />
        </>
      )}
    </Loaded>
  );
}

function Schema({ dataset }: { dataset: Dataset }) {
  const { href } = useUrl();
  const held = useAnswer("/api/v2/tags/held", { node: dataset.id }).data;
  if (dataset.columns.length === 0) return <Empty title="No columns are known" />;
  return (
    <>
      <ul className="list">
        {dataset.columns.map(({ name, type, tags, description }) => (
          <li key={name}>
            <span className="chips">
              <Link href={href(focusOn(columnId(dataset, name)))} title={description ?? undefined}>
                {name}
              </Link>
              <Tags tags={tags} />
              <InheritedTags holders={inheritedBy(held, name)} />
            </span>
            <code className="muted clamp">{type}</code>
          </li>
        ))}
      </ul>
      <small>Choose a column to light its whole path.</small>
    </>
  );
}
