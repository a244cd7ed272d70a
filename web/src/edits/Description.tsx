import { Pencil } from "lucide-react";
import { useState } from "react";
import { call } from "../api/routes";
import { useChange } from "../api/useChange";
import { useMayEdit } from "../session/useSession";
import { Form } from "../ui/Form";
import { IconButton } from "../ui/IconButton";
import { Refusal } from "../ui/Refusal";
import { focusOnMount, type Subject } from "./subject";

const ROUTE = "/api/v2/annotations/description";

export function Description({ of, text }: { of: Subject; text: string | null }) {
  const [editing, setEditing] = useState(false);
  const mayEdit = useMayEdit(of.namespace);
  const query = { nodeId: of.id };
  const save = useChange((description: string) =>
    description
      ? call("put", ROUTE, { query, body: { description } })
      : call("delete", ROUTE, { query }),
  );
  if (!editing) {
    return (
      <span className="description">
        {text ? (
          <span className="prose">{text}</span>
        ) : (
          !mayEdit && <span className="muted">–</span>
        )}
        {mayEdit && (
          <IconButton
            icon={Pencil}
            label={`Edit the description of ${of.name}`}
            onClick={() => setEditing(true)}
          />
        )}
      </span>
    );
  }
  return (
    <Form onSubmit={(value) => save.mutate(value("text"), { onSuccess: () => setEditing(false) })}>
      <textarea
        ref={focusOnMount}
        name="text"
        rows={3}
        aria-label={`Description of ${of.name}`}
        placeholder="Empty keeps the producer's description"
        defaultValue={text ?? ""}
      />
      <Refusal error={save.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={save.isPending}>
          Save
        </button>
        <button type="button" className="button" onClick={() => setEditing(false)}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
