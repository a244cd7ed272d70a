import { capital, words } from "../text/names";
import { Badge, type Tone } from "./Badge";

const TONES: Record<string, Tone> = {
  COMPLETED: "good",
  FAILED: "bad",
  ABORTED: "warn",
  RUNNING: "info",
};

export const toneOfRun = (state: string): Tone => TONES[state] ?? "plain";

export function RunState({ state }: { state: string }) {
  return <Badge tone={toneOfRun(state)}>{capital(words(state))}</Badge>;
}
