import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { number } from "../text/numbers";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { AlertTable } from "./AlertTable";

export function OpenAlerts() {
  const answer = useAnswer("/api/v2/alerts", { state: "open", limit: 5 }, { live: true });
  const total = Object.values(answer.data?.openCounts ?? {}).reduce((sum, each) => sum + each, 0);
  return (
    <Card
      title="Open alerts"
      note={total ? number(total) : undefined}
      actions={<Link href="/alerts">All alerts</Link>}
    >
      <Loaded answer={answer}>
        {({ alerts }) => <AlertTable alerts={alerts} empty="No open alerts" />}
      </Loaded>
    </Card>
  );
}
