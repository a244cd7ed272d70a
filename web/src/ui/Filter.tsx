import { useEffect, useState } from "react";
import { useUrl } from "../shell/useUrl";
import { useSettled } from "./useSettled";

/** The words in the address, once typing has paused. */
export const useFilter = () => useSettled(useUrl().params.get("q")?.trim() ?? "");

export function Filter({ label }: { label: string }) {
  const { params, change } = useUrl();
  const inAddress = params.get("q") ?? "";
  // Its own copy keeps the caret in place while the address catches up.
  const [text, setText] = useState(inAddress);
  useEffect(() => setText(inAddress), [inAddress]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      size={30}
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        change({ q: target.value, page: null }, true);
      }}
    />
  );
}
