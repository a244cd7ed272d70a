import { createContext } from "react";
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
