import type { KeyboardEvent, SVGProps } from "react";

interface Props extends SVGProps<SVGRectElement> {
  label: string;
  tip?: string;
  /** Only the current box's buttons are in the tab order. Arrow keys choose the box. */
  tabbable: boolean;
  onPress: () => void;
}

/** A button of the graph: the area under its text, which lets the pointer through. */
export function Press({ label, tip = label, tabbable, onPress, ...area }: Props) {
  function key(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onPress();
  }
  return (
    <g>
      <title>{tip}</title>
      {/* biome-ignore lint/a11y/useSemanticElements: SVG has no button element */}
      <rect
        role="button"
        aria-label={label}
        tabIndex={tabbable ? 0 : -1}
        onClick={onPress}
        onKeyDown={key}
        {...area}
      />
    </g>
  );
}
