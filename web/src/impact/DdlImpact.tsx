import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { call } from "../api/routes";
import { useUrl } from "../shell/useUrl";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Select } from "../ui/Select";
import { Report } from "./Report";
import { SaveAnalysis } from "./SaveAnalysis";

const DIALECTS = ["trino", "postgres", "mysql", "spark", "snowflake", "bigquery", "redshift"];
// A longer address would not get past a proxy when it is shared or reloaded.
const LONGEST_IN_ADDRESS = 4000;

export function DdlImpact() {
  const { params, change } = useUrl();
  const shared = params.get("sql") ?? "";
  const dialect = params.get("dialect") ?? "trino";
  const [draft, setDraft] = useState(shared);
  const [long, setLong] = useState("");
  useEffect(() => {
    if (shared) setDraft(shared);
  }, [shared]);
  const ddl = { sql: shared || long, dialect };
  const answer = useQuery({
    queryKey: ["impact", ddl],
    queryFn: ddl.sql ? () => call("post", "/api/v2/impact", { body: ddl }) : skipToken,
  });
  function ask() {
    const fits = encodeURIComponent(draft).length < LONGEST_IN_ADDRESS;
    setLong(fits ? "" : draft);
    change({ sql: fits ? draft : null });
  }
  return (
    <>
      <Card title="Migration" note="It is only read, never run">
        <form
          className="stack tight"
          onSubmit={(event) => {
            event.preventDefault();
            ask();
          }}
        >
          <textarea
            className="sql"
            aria-label="SQL"
            required
            rows={5}
            spellCheck={false}
            placeholder="ALTER TABLE shop.public.customers DROP COLUMN email;"
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
          />
          <div className="row">
            <Select
              label="Dialect"
              value={dialect}
              options={DIALECTS.map((name) => [name, name])}
              onChange={(name) => change({ dialect: name }, true)}
            />
            <button type="submit" className="button primary actions">
              Find the impact
            </button>
          </div>
        </form>
      </Card>
      {ddl.sql && (
        <Loaded answer={answer}>
          {(impact) => (
            <>
              <Report impact={impact} />
              <SaveAnalysis subject={{ ddl }} />
            </>
          )}
        </Loaded>
      )}
    </>
  );
}
