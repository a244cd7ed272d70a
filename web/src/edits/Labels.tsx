import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { call } from "../api/routes";
import { useChange } from "../api/useChange";
import { useMayEdit } from "../session/useSession";
import { links } from "../shell/links";
import { Badge } from "../ui/Badge";
import { Form } from "../ui/Form";
import { IconButton } from "../ui/IconButton";
import { Refusal } from "../ui/Refusal";
import { focusOnMount, type Subject } from "./subject";

interface Props {
  of: Subject;
  kind: "tag" | "owner";
  values: string[];
  /** Labels that cannot be removed here. */
  children?: ReactNode;
}

/** A subject's tags or its owners. */
export function Labels({ of, kind, values, children }: Props) {
  const [adding, setAdding] = useState(false);
  const mayEdit = useMayEdit(of.namespace);
  const save = useChange(([method, value]: ["put" | "delete", string]) =>
    kind === "tag"
      ? call(method, "/api/v2/annotations/tags", { query: { nodeId: of.id, tag: value } })
      : call(method, "/api/v2/annotations/owners", { query: { nodeId: of.id, owner: value } }),
  );
  const [method, last = ""] = save.variables ?? [];
  const stays = save.isSuccess && method === "delete" && values.includes(last);
  return (
    <div className="edit">
      {values.map((value) => (
        <Badge key={value} tone={kind === "tag" ? "tag" : "plain"}>
          {kind === "tag" ? <Link href={links.tag(value)}>{value}</Link> : value}
          {mayEdit && (
            <IconButton
              icon={X}
              label={`Remove the ${kind} ${value} from ${of.name}`}
              onClick={() => save.mutate(["delete", value])}
            />
          )}
        </Badge>
      ))}
      {children}
      {!mayEdit && values.length === 0 && !children && <span className="muted">–</span>}
      {mayEdit && !adding && (
        <IconButton
          icon={Plus}
          label={`Add ${kind === "tag" ? "a tag" : "an owner"} to ${of.name}`}
          onClick={() => setAdding(true)}
        />
      )}
      {adding && (
        <Form
          className="row"
          onSubmit={(value) =>
            save.mutate(["put", value("label")], { onSuccess: () => setAdding(false) })
          }
        >
          <input
            ref={focusOnMount}
            name="label"
            required
            pattern=".*\S.*"
            size={12}
            aria-label={`New ${kind}`}
            onKeyDown={(event) => event.key === "Escape" && setAdding(false)}
          />
          <button type="submit" className="button" disabled={save.isPending}>
            Add
          </button>
          <IconButton icon={X} label="Cancel" onClick={() => setAdding(false)} />
        </Form>
      )}
      <Refusal
        error={
          stays ? new Error("It comes from a producer or a parent: remove it there.") : save.error
        }
      />
    </div>
  );
}
