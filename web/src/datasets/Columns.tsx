import { Link } from "wouter";
import type { Dataset, NodeColumn } from "../api/shapes";
import { useAnswer } from "../api/useAnswer";
import { Description } from "../edits/Description";
import { Labels } from "../edits/Labels";
import { links } from "../shell/links";
import { columnId } from "../text/names";
import { Table } from "../ui/Table";
import { InheritedTags, inheritedBy } from "./InheritedTags";

export function Columns({ dataset }: { dataset: Dataset }) {
  const held = useAnswer("/api/v2/tags/held", { node: dataset.id }).data;
  const subject = ({ name }: NodeColumn) => ({
    id: columnId(dataset, name),
    namespace: dataset.namespace,
    name,
  });
  const tags = (column: NodeColumn) => {
    const holders = inheritedBy(held, column.name);
    return (
      <Labels of={subject(column)} kind="tag" values={column.tags}>
        {holders.length > 0 && <InheritedTags holders={holders} />}
      </Labels>
    );
  };
  const questions = ({ name }: NodeColumn) => (
    <>
      <Link href={links.explore(columnId(dataset, name))} aria-label={`Trace ${name}`}>
        Trace
      </Link>
      {" · "}
      <Link href={links.impact(columnId(dataset, name))} aria-label={`Impact of ${name}`}>
        Impact
      </Link>
    </>
  );
  return (
    <div className="card">
      {held?.possible.map(({ tag }) => (
        <p key={tag} className="notice warn">
          It may hold <b>{tag}</b> data: a job on the way reports no column lineage.
        </p>
      ))}
      <Table
        label="Columns"
        rows={dataset.columns}
        empty="No producer has sent this dataset's columns"
        columns={[
          { title: "Column", cell: (it) => <b>{it.name}</b> },
          {
            title: "Type",
            cell: (it) => (
              <code className="muted clamp" title={it.type ?? ""}>
                {it.type}
              </code>
            ),
          },
          { title: "Tags", cell: tags },
          {
            title: "Description",
            cell: (it) => <Description of={subject(it)} text={it.description} />,
          },
          { title: "Lineage", numeric: true, cell: questions },
        ]}
      />
    </div>
  );
}
