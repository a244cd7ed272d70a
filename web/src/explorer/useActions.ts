import { useMemo } from "react";
import { useUrl } from "../shell/useUrl";
import type { Actions } from "./canvas/actions";
import { focusOn, toggled, writeExpansion } from "./view";

const inAddress = (name: string) => new URLSearchParams(location.search).getAll(name);

/** Every action is a change to the address. They never change, so boxes need no redrawing. */
export function useActions(): Actions {
  const { change } = useUrl();
  return useMemo(
    () => ({
      select: (id) => change({ select: id, panel: null }, true),
      focus: (id) => change(focusOn(id)),
      toggleColumns: (id) => change({ open: toggled(inAddress("open"), id) }),
      toggleFold: (dag) => change({ fold: toggled(inAddress("fold"), dag), select: null }),
      expand: (handle) =>
        change({ more: [...new Set([...inAddress("more"), writeExpansion(handle)])] }),
    }),
    [change],
  );
}
