import { Tag } from "lucide-react";
import { use } from "react";
import { FONTS, fitted, ROW, shortType, textWidth } from "../layout/measure";
import type { Row } from "../model/scene";
import { ActionsContext } from "./actions";
import { Press } from "./Press";

interface Props {
  row: Row;
  table: string;
  top: number;
  width: number;
  chosen: boolean;
  tabbable: boolean;
}

export function RowShape({ row, table, top, width, chosen, tabbable }: Props) {
  const actions = use(ActionsContext);
  const tagRoom = row.tags.length ? 16 : 0;
  const name = fitted(row.name, FONTS.row, width - 28 - tagRoom);
  const nameEnd = 14 + textWidth(name, FONTS.row);
  const typeRoom = width - 18 - nameEnd - tagRoom;
  return (
    <g
      className={`column${row.lit ? " lit" : ""}${chosen ? " chosen" : ""}`}
      transform={`translate(0 ${top})`}
    >
      <Press
        label={`Trace ${table}.${row.name}`}
        tip={[row.name, row.type, ...row.tags].filter(Boolean).join("\n")}
        tabbable={tabbable}
        onPress={() => actions?.focus(row.id)}
        x={4}
        y={1}
        width={width - 8}
        height={ROW - 2}
        rx={5}
      />
      <text x={14} y={16}>
        {name}
      </text>
      {tagRoom > 0 && <Tag className="tagged" x={nameEnd + 4} y={6.5} size={11} />}
      {row.type && typeRoom > 16 && (
        <text className="minor" x={width - 12} y={16} textAnchor="end">
          {fitted(shortType(row.type), FONTS.subtitle, typeRoom)}
        </text>
      )}
    </g>
  );
}
