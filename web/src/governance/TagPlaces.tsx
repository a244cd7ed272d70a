import { useAnswer } from "../api/useAnswer";
import { csv } from "../text/csv";
import { number } from "../text/numbers";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { download } from "../ui/download";
import { Figures } from "../ui/Figures";
import { IdLink } from "../ui/IdLink";
import { Loaded } from "../ui/Loaded";
import { NodeLink } from "../ui/NodeLink";
import { Path } from "../ui/Path";
import { Table } from "../ui/Table";

const HOW = {
  stated: <Badge tone="tag">Tagged</Badge>,
  facet: <Badge tone="tag">Tagged by its producer</Badge>,
  inherited: <Badge tone="inherited">Inherited</Badge>,
  possible: (
    <Badge tone="warn" title="Column lineage is missing on the way">
      Possible
    </Badge>
  ),
};

export function TagPlaces({ tag }: { tag: string }) {
  return (
    <Loaded answer={useAnswer("/api/v2/tags/places", { tag })}>
      {({ columns, datasets, jobs, possible, stops, complete }) => {
        const places = [...columns, ...datasets, ...jobs, ...possible];
        const inherited = columns.filter((it) => it.how === "inherited").length;
        const rows = places.map((it) => [
          it.namespace,
          it.name,
          it.column,
          it.how,
          it.path.join(" > "),
        ]);
        const save = () =>
          download(`${tag}.csv`, csv([["namespace", "name", "column", "how", "path"], ...rows]));
        return (
          <>
            {!complete && (
              <p className="notice warn">
                The tag has spread further than one answer holds. These figures are lower bounds.
              </p>
            )}
            <Figures
              figures={[
                {
                  title: "Tagged directly",
                  value: number(columns.length - inherited + datasets.length + jobs.length),
                },
                { title: "Columns that inherit it", value: number(inherited) },
                {
                  title: "Datasets it may reach",
                  value: number(possible.length),
                  tone: possible.length > 0 && "warn",
                },
                { title: "Stopped", value: number(stops.length) },
              ]}
            />
            <Card
              title="Where it is"
              actions={
                places.length > 0 && (
                  <button type="button" className="button" onClick={save}>
                    Download CSV
                  </button>
                )
              }
            >
              <Table
                label="Where the tag is"
                rows={places}
                empty="Nothing has this tag"
                columns={[
                  {
                    title: "Place",
                    cell: (it) => (
                      <NodeLink
                        node={{
                          ...it,
                          id: it.node,
                          kind: it.column ? "column" : jobs.includes(it) ? "job" : "dataset",
                        }}
                        withNamespace
                      />
                    ),
                  },
                  { title: "How", cell: (it) => HOW[it.how] },
                  {
                    title: "From",
                    cell: ({ path }) => path.length > 1 && <IdLink id={path[0] ?? ""} />,
                  },
                  { title: "Path", cell: (it) => <Path ids={it.path} /> },
                ]}
              />
            </Card>
            {stops.length > 0 && (
              <Card title="Where it stops">
                <Table
                  label="Where the tag stops"
                  rows={stops}
                  columns={[
                    { title: "Place", cell: (it) => <IdLink id={it.node} /> },
                    {
                      title: "Why",
                      cell: (it) => (
                        <Badge tone="good">
                          {it.cause === "masking" ? "Masked" : `Exception by ${it.statedBy}`}
                        </Badge>
                      ),
                    },
                    { title: "Reason", cell: (it) => it.reason },
                    { title: "Path", cell: (it) => <Path ids={it.path} /> },
                  ]}
                />
              </Card>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
