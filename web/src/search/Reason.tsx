import type { Result } from "./results";

/** The text that matched, with the matching words in bold; or else the description. */
export function Reason({ result: { reason, description } }: { result: Result }) {
  if (!reason) return description;
  const letters = [...reason.text];
  const cuts = [0, ...reason.marks.flat(), letters.length];
  return cuts.slice(1).map((end, index) => {
    const text = letters.slice(cuts[index], end).join("");
    return index % 2 ? <b key={index}>{text}</b> : text;
  });
}
