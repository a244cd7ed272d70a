import { useMutation } from "@tanstack/react-query";
import { download } from "../../ui/download";
import { Menu } from "../../ui/Menu";
import { Refusal } from "../../ui/Refusal";
import type { Drawing } from "../layout/drawing";
import { csvOf } from "./edges";
import { pngOf, svgOf } from "./picture";

export function ExportMenu({ drawing, chosen }: { drawing: Drawing; chosen: string }) {
  const name = drawing.boxes.find((box) => box.id === drawing.root)?.title ?? "gabo";
  const formats = [
    ["svg", "Picture (SVG)", () => svgOf(drawing, chosen)],
    ["png", "Picture (PNG)", () => pngOf(svgOf(drawing, chosen))],
    ["csv", "Edges (CSV)", () => csvOf(drawing)],
  ] as const;
  const saving = useMutation({
    mutationFn: async ([ending, , make]: (typeof formats)[number]) =>
      download(`${name}-lineage.${ending}`, await make()),
  });
  return (
    <>
      <Refusal error={saving.error} />
      <Menu title="Export">
        {formats.map((format) => (
          <button
            key={format[0]}
            type="button"
            className="item"
            onClick={() => saving.mutate(format)}
          >
            {format[1]}
          </button>
        ))}
      </Menu>
    </>
  );
}
