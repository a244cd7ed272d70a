import { Link } from "wouter";
import type { Overview } from "../api/shapes";
import { count, number } from "../text/numbers";
import { briefTime } from "../text/times";
import { Bars } from "../ui/Bars";
import { Card } from "../ui/Card";

export function Activity({ hours }: { hours: Overview["hours"] }) {
  const [first] = hours;
  if (!first) return null;
  return (
    <Card
      title="Events by hour"
      note="The last seven days, with failures in red"
      actions={<Link href="/events">Latest events</Link>}
    >
      <Bars
        label="Events by hour"
        from={briefTime(first.hour)}
        to="Now"
        format={number}
        bars={hours.map(({ hour, events, failures }) => ({
          value: events,
          tone: "info",
          failed: failures,
          label: `${briefTime(hour)}: ${count(events, "event")}, ${count(failures, "failure")}`,
        }))}
      />
    </Card>
  );
}
