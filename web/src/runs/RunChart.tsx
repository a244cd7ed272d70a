import type { RunRow } from "../api/shapes";
import { links } from "../shell/links";
import { words } from "../text/names";
import { duration } from "../text/numbers";
import { briefTime } from "../text/times";
import { Bars } from "../ui/Bars";
import { toneOfRun } from "../ui/RunState";
import { took } from "./took";

/** `runs` has the newest first. */
export function RunChart({ runs }: { runs: RunRow[] }) {
  const [newest, oldest] = [runs[0], runs.at(-1)];
  if (!newest || !oldest) return null;
  return (
    <Bars
      label="Run durations and results"
      from={briefTime(oldest.at)}
      to={briefTime(newest.at)}
      format={duration}
      bars={runs.toReversed().map((run) => ({
        value: (run.durationSeconds ?? 0) * 1000,
        tone: toneOfRun(run.state),
        href: links.run(run.id),
        label: `${briefTime(run.at)}: ${words(run.state)}, ${took(run)}`,
      }))}
    />
  );
}
