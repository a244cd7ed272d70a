import { createContext, type KeyboardEvent } from "react";
import type { Handle } from "../model/scene";

export interface Actions {
  select(id: string): void;
  focus(id: string): void;
  toggleColumns(id: string): void;
  toggleFold(dag: string): void;
  expand(handle: Handle): void;
}

/** Null in a picture for export, where nothing can be pressed. */
export const ActionsContext = createContext<Actions | null>(null);

/** Makes an SVG group a button. Only the current box's are in the tab order; arrows move it. */
export function pressable(label: string, tabbable: boolean, press: () => void) {
  return {
    role: "button",
    "aria-label": label,
    tabIndex: tabbable ? 0 : -1,
    onClick: press,
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press();
    },
  };
}
