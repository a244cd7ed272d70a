import { Link } from "wouter";
import { call } from "../api/routes";
import type { Alert } from "../api/shapes";
import { useAnswer } from "../api/useAnswer";
import { useChange } from "../api/useChange";
import { useMayEdit } from "../session/useSession";
import { links } from "../shell/links";
import { oneOf, useUrl } from "../shell/useUrl";
import { Choice } from "../ui/Choice";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Pager, usePaging } from "../ui/Pager";
import { Refusal } from "../ui/Refusal";
import { Time } from "../ui/Time";
import { AlertTable, Downstream } from "./AlertTable";

export default function Alerts() {
  const { params, change } = useUrl();
  const state = oneOf(params.get("state"), ["open", "resolved"]);
  const answer = useAnswer("/api/v2/alerts", { state, ...usePaging() }, { live: true });
  return (
    <Page
      title="Alerts"
      below="Failed and stuck runs, silent jobs, late tables, broken schemas and failed checks."
      actions={
        <Choice
          label="State"
          value={state}
          options={{ open: "Open", resolved: "Resolved" }}
          onChange={(to) => change({ state: to, page: null })}
        />
      }
    >
      <div className="card">
        <Loaded answer={answer}>
          {({ alerts, hasMore }) => (
            <>
              <AlertTable
                alerts={alerts}
                empty={`No ${state} alerts`}
                more={[
                  { title: "Owners", cell: (alert) => alert.owners.join(", ") },
                  { title: "Downstream", cell: (alert) => <Downstream alert={alert} /> },
                  {
                    title: "Run",
                    cell: (alert) =>
                      alert.run && <Link href={links.run(alert.run)}>{alert.run.slice(0, 8)}</Link>,
                  },
                  { title: "State", cell: (alert) => <State key={alert.id} alert={alert} /> },
                ]}
              />
              <Pager more={hasMore} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}

function State({ alert }: { alert: Alert }) {
  const mayEdit = useMayEdit(alert.namespace);
  const resolve = useChange(() =>
    call("post", "/api/v2/alerts/{alert}/resolve", {
      path: { alert: alert.id },
      body: { note: "" },
    }),
  );
  if (alert.resolvedAt)
    return (
      <>
        Resolved <Time at={alert.resolvedAt} /> by {alert.resolvedBy ?? "itself"}
      </>
    );
  if (!mayEdit) return "Open";
  return (
    <>
      <button
        type="button"
        className="button"
        disabled={resolve.isPending}
        onClick={() => resolve.mutate()}
      >
        Resolve
      </button>
      <Refusal error={resolve.error} />
    </>
  );
}
