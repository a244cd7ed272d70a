import { capital } from "../../text/names";
import type { Drawing } from "../layout/drawing";
import { MarkIcon } from "./MarkIcon";

const ARROWS = {
  declared: "Declared flow",
  direct: "Values flow",
  masked: "Masked",
  indirect: "Filters or joins",
  unknown: "Columns unknown",
};

/** Explains the marks and lines that this drawing has. */
export function Legend({ drawing }: { drawing: Drawing }) {
  const marks = new Set(drawing.boxes.flatMap((box) => box.marks.map((mark) => mark.kind)));
  const styles = new Set<string>(drawing.arrows.map((arrow) => arrow.style));
  return (
    <ul className="legend" aria-label="Legend">
      {Object.entries(ARROWS)
        .filter(([style]) => styles.has(style))
        .map(([style, text]) => (
          <li key={style}>
            <svg width={22} height={18} aria-hidden="true">
              <path className={`arrow ${style}`} d="M0,9H22" />
            </svg>
            {text}
          </li>
        ))}
      {[...marks].map((kind) => (
        <li key={kind}>
          <svg width={20} height={20} aria-hidden="true">
            <MarkIcon mark={{ kind, text: kind }} transform="translate(10 10)" />
          </svg>
          {capital(kind)}
        </li>
      ))}
    </ul>
  );
}
