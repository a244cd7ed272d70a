import type { Node, NodeColumn } from "../../api/shapes";
import { columnId } from "../../text/names";
import { captionOf } from "./captions";
import type { Box, Mark, Row } from "./scene";

const MOST_ROWS = 30;

/** What is known about nodes besides the graph, by id. */
export interface Extras {
  /** Of the tables that are open. */
  columns: Map<string, NodeColumn[]>;
  marks: Map<string, Mark[]>;
  /** The tag that is being followed, for each column that inherits it. */
  inherited: Map<string, string>;
}

export function boxOf(node: Node, extras: Extras, lit: Node[] = []): Box {
  const columns = extras.columns.get(node.id);
  const rows = rowsOf(node, columns ?? [], lit).map((row) => {
    const tag = extras.inherited.get(row.id);
    return tag ? { ...row, tags: [...row.tags, `${tag} (inherited)`] } : row;
  });
  const listed = rows.filter((row, index) => row.lit || index < MOST_ROWS);
  return {
    id: node.id,
    node,
    ...captionOf(node),
    open: columns !== undefined,
    rows: listed,
    unlisted: rows.length - listed.length,
    marks: marksOf(node, rows, extras.marks.get(node.id) ?? []),
    handles: [],
  };
}

function rowsOf(table: Node, columns: NodeColumn[], lit: Node[]): Row[] {
  const rows = new Map<string, Row>();
  for (const { name, type, tags } of columns) {
    rows.set(name, { id: columnId(table, name), name, type, tags, lit: false });
  }
  for (const { id, column, type, tags } of lit) {
    const name = column ?? "";
    rows.set(name, { id, name, type, tags, lit: true });
  }
  return [...rows.values()];
}

function marksOf(node: Node, rows: Row[], overlaid: Mark[]): Mark[] {
  const tags = new Set([node, ...(node.columns ?? rows)].flatMap((it) => it.tags));
  const marks: (Mark | false)[] = [
    node.latestRun?.state === "FAILED" && {
      kind: "failed",
      text: ["The last run failed", node.latestRun.error?.slice(0, 200)].filter(Boolean).join(": "),
    },
    ...overlaid,
    node.dropped && { kind: "dropped", text: "Dropped" },
    tags.size > 0 && { kind: "tagged", text: `Tagged ${[...tags].join(", ")}` },
    node.origin === "declared" && { kind: "declared", text: "Declared, not observed" },
  ];
  return [
    ...new Map(marks.filter((mark) => mark !== false).map((mark) => [mark.kind, mark])).values(),
  ];
}
