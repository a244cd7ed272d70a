import type { RunRow } from "../api/shapes";
import { duration } from "../text/numbers";

export const took = (run: RunRow) =>
  run.durationSeconds === null ? "–" : duration(run.durationSeconds * 1000);
