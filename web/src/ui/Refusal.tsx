import { capital } from "../text/names";

/** Why the server did not take a form. */
export function Refusal({ error }: { error: Error | null }) {
  return (
    error && (
      <p className="notice bad" role="alert">
        {capital(error.message)}
      </p>
    )
  );
}
