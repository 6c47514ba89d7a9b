// Several charts as one figure.

import { nodes } from "../ui/dom.js";
import { withLegend } from "./legend.js";
import { heightOf, placed, svgRoot, svgText, wrap } from "./svg.js";

const GAP = 16;
const TITLE_LINE = 16;

/** Small multiples, in as many columns as fit. `legend` is a list of entries, or true to share the panels' own. */
export function facets(given, { minWidth = 280, columns, legend } = {}) {
  const panels = nodes(given);
  function chart(width) {
    const fitting = Math.max(
      1,
      Math.min(columns ?? Infinity, panels.length, Math.floor((width + GAP) / (minWidth + GAP))),
    );
    // Even rows: four panels go two by two, not three and one.
    const across = Math.ceil(panels.length / Math.ceil(panels.length / fitting));
    const each = Math.floor((width - GAP * (across - 1)) / across);
    const parts = [];
    let top = 0;
    for (let first = 0; first < panels.length; first += across) {
      // Bold is a little wider than what `wrap` measures.
      const row = panels
        .slice(first, first + across)
        .map((panel) => ({ lines: wrap(panel.title, each * 0.92), svg: panel.chart(each) }));
      const heading = Math.max(...row.map(({ lines }) => lines.length)) * TITLE_LINE;
      row.forEach(({ lines, svg }, column) => {
        const left = column * (each + GAP);
        parts.push(
          lines.map((text, index) =>
            svgText(left + 2, top + 7 + index * TITLE_LINE, text, { "font-weight": "bold" }),
          ),
          placed(svg, left, top + heading),
        );
      });
      top += heading + Math.max(...row.map(({ svg }) => heightOf(svg))) + GAP / 2;
    }
    const titles = panels.map((panel) => panel.title).filter(Boolean);
    return Object.assign(svgRoot(width, Math.max(top - GAP / 2, 0), parts), { ariaLabel: titles.join("; ") });
  }
  const shared = new Map(
    panels
      .flatMap((panel) => panel.chart.entries ?? [])
      .map((entry) => [`${entry.label} ${entry.symbol}`, entry]),
  );
  return withLegend(chart, legend === true ? [...shared.values()] : legend || []);
}

export const stacked = (...charts) =>
  facets(
    nodes(charts).map((chart) => ({ chart })),
    { columns: 1 },
  );
