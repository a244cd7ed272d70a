import { useUrl } from "../shell/useUrl";
import { briefTime, localInput } from "../text/times";
import { Menu } from "../ui/Menu";
import type { View } from "./view";

export function TimeMenu({ view: { asOf, since } }: { view: View }) {
  const { change } = useUrl();
  const shown = (time?: string) => time && localInput(time) && briefTime(time);
  const title = since ? `${shown(since)} – ${shown(asOf) || "now"}` : shown(asOf) || "Now";
  const field = (name: string, label: string, value = "") => (
    <label className="field tall">
      <span>{label}</span>
      <input
        type="datetime-local"
        max="9999-12-31T23:59"
        value={localInput(value)}
        // Typing a date makes many values; Back should skip them.
        onChange={({ target }) =>
          change({ [name]: target.value && new Date(target.value).toISOString() }, value !== "")
        }
      />
    </label>
  );
  return (
    <Menu
      title={
        <>
          <span className="muted">Time</span>
          {title}
        </>
      }
    >
      {field("asOf", "The graph as it was at", asOf)}
      {field("since", "With every edge seen since", since)}
      {(asOf || since) && (
        <button type="button" className="item" onClick={() => change({ asOf: null, since: null })}>
          Back to now
        </button>
      )}
    </Menu>
  );
}
