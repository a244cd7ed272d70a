import { Link } from "wouter";
import type { Node } from "../api/shapes";
import { linkTo } from "../shell/links";
import { Name } from "./Name";
import { NodeIcon, type Pictured } from "./NodeIcon";

export type Linked = Pictured &
  Pick<Node, "id" | "namespace" | "name"> &
  Partial<Pick<Node, "column">>;

interface Props {
  node: Linked;
  href?: string;
  withNamespace?: boolean;
  /** A second line, in place of the namespace. */
  note?: string;
}

export function NodeLink({ node, href = linkTo(node.id), withNamespace, note }: Props) {
  return (
    <span className="node-link">
      <NodeIcon node={node} />
      <span>
        <Link href={href} title={node.namespace}>
          <Name {...node} />
        </Link>
        {(withNamespace || note) && <small>{note ?? node.namespace}</small>}
      </span>
    </span>
  );
}
