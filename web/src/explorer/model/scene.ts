/** What is drawn, before it has a place. */

import type { Node } from "../../api/shapes";
import type { Expansion } from "../view";

export interface Row {
  /** The column's node id. */
  id: string;
  name: string;
  type: string | null;
  tags: string[];
  lit: boolean;
}

export interface Mark {
  kind: "failed" | "late" | "alert" | "tagged" | "declared" | "dropped";
  text: string;
}

/** Neighbours that are not shown yet. */
export interface Handle extends Expansion {
  hidden: number;
}

export interface Box {
  id: string;
  shape: "table" | "job" | "dag" | "crowd";
  node: Node;
  title: string;
  subtitle: string;
  open: boolean;
  rows: Row[];
  /** Columns that an open table leaves out. */
  unlisted: number;
  marks: Mark[];
  handles: Handle[];
}

export interface Arrow {
  source: string;
  target: string;
  sourceRow?: string;
  targetRow?: string;
  style: "plain" | "declared" | "direct" | "indirect" | "masked" | "unknown";
  note: string;
}

export interface Scene {
  root: string;
  boxes: Box[];
  arrows: Arrow[];
}
