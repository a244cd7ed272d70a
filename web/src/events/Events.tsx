import { useAnswer } from "../api/useAnswer";
import { briefTime } from "../text/times";
import { Empty } from "../ui/Empty";
import { JsonDetails } from "../ui/JsonDetails";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Pager, usePaging } from "../ui/Pager";

/** What every stored run event has, or may have. */
interface RunEvent {
  eventTime: string;
  eventType?: unknown;
  job: { name: string; namespace: string };
}

export default function Events() {
  const paging = usePaging();
  return (
    <Page title="Events" below="Run events as their producers sent them, newest first.">
      <div className="card">
        <Loaded answer={useAnswer("/api/v1/events/lineage", paging)}>
          {({ events, totalCount }) => (
            <>
              {events.length === 0 && <Empty title="No events" />}
              {(events as RunEvent[]).map((event, index) => (
                <JsonDetails
                  key={paging.offset + index}
                  summary={<Summary event={event} />}
                  value={event}
                />
              ))}
              <Pager total={totalCount} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}

function Summary({ event: { eventTime, eventType, job } }: { event: RunEvent }) {
  // The server reads more spellings of a time than a browser does, and no offset as UTC.
  const plain = /(Z|[+-]\d\d:\d\d)$/.test(eventTime) && !Number.isNaN(Date.parse(eventTime));
  return (
    <>
      <span className="muted">{plain ? briefTime(eventTime) : eventTime}</span>{" "}
      <b>{String(eventType ?? "")}</b> {job.name} <span className="muted">{job.namespace}</span>
    </>
  );
}
