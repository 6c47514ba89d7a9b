// The predicted bias as arrows on the Munsell grid, and as curves along one row.

import {
  arrow,
  DASHES,
  inkOn,
  line,
  munsellGrid,
  plot,
  ruleX,
  ruleY,
  stacked,
  svgRoot,
  svgText,
} from "../../charts/index.js";
import { fmt, s } from "../../ui/index.js";

export const ROWS = "BCDEFGHI";
// Rows are about this far apart in lightness, so at 1× an arrow ends on the row that is remembered.
const DELTA_E_PER_CELL = 10;
const PARTS = ["hue", "lightness", "chroma"];

function tip(chip) {
  const parts = PARTS.filter((part) => chip[part] !== null).map(
    (part) => `${part} ${fmt.signed(chip[part], 1)}`,
  );
  return `${chip.term ?? "unnamed"}\nbias ${fmt.fixed(chip.bias, 1)} ΔE: ${parts.join(", ")}`;
}

export function arrowGrid({ chips, result, zoom, byCategory, onRow }) {
  let pixelsPerUnit = 0;
  function overlay({ center, size }) {
    pixelsPerUnit = (size * zoom) / DELTA_E_PER_CELL;
    const weight = Math.min(1.4, Math.max(0.6, size / 15));
    const arrows = result.chips.map((chip, index) => {
      if (chip.term === null) return null;
      const [x, y] = center(index);
      const end = [x + (chip.hue ?? 0) * pixelsPerUnit, y - chip.lightness * pixelsPerUnit];
      const under = byCategory ? result.categories[result.labels[index]].hex : chips[index].hex;
      return arrow(x, y, ...end, { stroke: inkOn(under), "stroke-width": weight });
    });
    return s("g", { "pointer-events": "none" }, arrows);
  }
  const grid = munsellGrid({
    chips,
    labels: result.labels,
    overlay,
    colors: byCategory ? result.categories.map((category) => category.hex) : undefined,
    // Names on the grid would collide with the arrows.
    legend: byCategory && [
      ...result.categories.map(({ term, hex }) => ({ label: term, color: hex })),
      result.labels.includes(null) && { label: "unnamed", symbol: "cross", color: "#b0b0b0" },
    ],
    tips: (index) => tip(result.chips[index]),
    onChip: (index) => onRow(result.chips[index].row),
  });
  // Drawn after the grid, which has then set the scale.
  function key(width) {
    const length = DELTA_E_PER_CELL * pixelsPerUnit;
    const sd = result.provenance.request.memory_sd;
    const text = `${DELTA_E_PER_CELL} ΔE, predicted at σm = ${fmt.number(sd)} ΔE`;
    return svgRoot(width, 16, arrow(2, 8, 2 + length, 8), svgText(length + 8, 8, text));
  }
  return stacked(grid, key);
}

export function rowCurve({ chips, result, row }) {
  const members = result.chips
    .filter((chip) => chip.row === row && chip.column > 0)
    .sort((a, b) => a.column - b.column);
  const x = members.map((chip) => chip.column);
  const strip = {
    positions: x,
    colors: members.map((chip) => chips[chip.chip - 1].hex),
    labels: members.map((chip) => chip.munsell.split(" ")[0]),
  };
  const changes = members.filter((chip, index) => index > 0 && chip.term !== members[index - 1].term);
  return plot({
    x: { label: "Munsell hue", strip },
    y: { label: "Predicted bias (ΔE)" },
    marks: [
      ruleY({ y: 0 }),
      changes.length > 0 &&
        ruleX({
          x: changes.map((chip) => chip.column - 0.5),
          color: "#aaaaaa",
          dash: DASHES[2],
          label: "Change of term",
        }),
      PARTS.map((part, index) =>
        line({
          x,
          y: members.map((chip) => (chip.term === null ? null : chip[part])),
          label: part[0].toUpperCase() + part.slice(1),
          dash: DASHES[index],
          width: index ? 1.5 : 2.25,
        }),
      ),
    ],
  });
}
