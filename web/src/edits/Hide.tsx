import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { call } from "../api/routes";
import { useMayEdit } from "../session/useSession";
import { Refusal } from "../ui/Refusal";
import { focusOnMount, type Subject } from "./subject";

export function Hide({ of: { id, namespace, name } }: { of: Subject }) {
  const [asking, setAsking] = useState(false);
  const [, navigate] = useLocation();
  const client = useQueryClient();
  const job = id.startsWith("job:");
  const hide = useMutation({
    async mutationFn() {
      if (job)
        await call("delete", "/api/v1/namespaces/{namespace}/jobs/{job}", {
          path: { namespace, job: name },
        });
      else
        await call("delete", "/api/v1/namespaces/{namespace}/datasets/{dataset}", {
          path: { namespace, dataset: name },
        });
      // Leave first: this page would now only say that it is not found.
      await client.invalidateQueries({ refetchType: "none" });
      navigate(job ? "/pipelines" : "/datasets");
    },
  });
  if (!useMayEdit(namespace)) return null;
  if (!asking)
    return (
      <p>
        <button type="button" className="text-button" onClick={() => setAsking(true)}>
          Hide from Gabo…
        </button>
      </p>
    );
  return (
    <div className="stack tight">
      <small>
        It leaves every list and graph{job && ", with its children,"} until an event names it again.
      </small>
      <Refusal error={hide.error} />
      <div className="row">
        <button
          type="button"
          className="button bad"
          disabled={hide.isPending}
          onClick={() => hide.mutate()}
        >
          Hide
        </button>
        <button
          type="button"
          className="button"
          ref={focusOnMount}
          onClick={() => setAsking(false)}
        >
          Cancel
        </button>
      </div>
    </div>
  );
}
