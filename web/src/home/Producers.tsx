import type { Overview } from "../api/shapes";
import { number } from "../text/numbers";
import { Card } from "../ui/Card";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";

const KNOWN = ["Trino", "Airflow", "Spark", "dbt", "Flink", "Dagster", "Hive"];

/** Producers name themselves by the address of their source code. */
function Name({ producer }: { producer: string }) {
  const name = KNOWN.find((known) => producer.toLowerCase().includes(known.toLowerCase()));
  return name ? (
    <>
      <b>{name}</b>
      <small className="clamp">{producer}</small>
    </>
  ) : (
    producer
  );
}

export function Producers({ producers }: { producers: Overview["producers"] }) {
  return (
    <Card title="Producers">
      <Table
        label="Producers"
        rows={producers}
        step={8}
        columns={[
          { title: "Producer", cell: (it) => <Name producer={it.producer} /> },
          { title: "Events", numeric: true, cell: (it) => number(it.events) },
          { title: "Last heard", numeric: true, cell: (it) => <Time at={it.lastHeard} /> },
        ]}
      />
    </Card>
  );
}
