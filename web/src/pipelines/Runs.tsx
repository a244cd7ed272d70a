import { useAnswer } from "../api/useAnswer";
import { RunChart } from "../runs/RunChart";
import { RunTable } from "../runs/RunTable";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Pager, usePaging } from "../ui/Pager";

export function Runs({ node }: { node: string }) {
  const answer = useAnswer("/api/v2/runs", { node, ...usePaging() }, { keep: true, live: true });
  return (
    <Card title="Runs">
      <Loaded answer={answer}>
        {({ runs, more }) => (
          <>
            <RunChart runs={runs} />
            <RunTable runs={runs} />
            <Pager more={more} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
