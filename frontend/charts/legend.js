// Legends are part of the SVG, so an exported figure explains itself.

import { s } from "../ui/dom.js";
import { DASHES, INK, ramp } from "./palette.js";
import { linearTicks } from "./scales.js";
import { box, heightOf, placed, segment, shorten, svgRoot, svgText, symbol, textWidth } from "./svg.js";

const ROW = 18;
const RAMP_STEPS = 48;

const keyWidth = (entry) => (["line", "dash"].includes(entry.symbol) ? 22 : 12);

function key({ symbol: shape = "box", color = INK, dash, hollow, opacity }, x, y, width) {
  if (shape === "line" || shape === "dash") {
    return segment(x, y, x + width, y, {
      stroke: color,
      "stroke-width": 1.75,
      "stroke-dasharray": dash ?? (shape === "dash" ? DASHES[1] : null),
    });
  }
  const paint = hollow
    ? { fill: "#fff", stroke: color, "stroke-width": 1.5 }
    : { fill: color, "fill-opacity": opacity, stroke: INK, "stroke-opacity": 0.35, "stroke-width": 0.6 };
  return shape === "box" ? box(x, y - 6, x + width, y + 6, paint) : symbol(shape, x + width / 2, y, 4, paint);
}

function joined(svg, width, height, ...children) {
  return Object.assign(svgRoot(width, height, children), { ariaLabel: svg.ariaLabel });
}

/** Entries that share a label, such as a line and its band, are drawn as one. */
export function withLegend(chart, entries, { below = false } = {}) {
  const groups = [...Map.groupBy(entries.filter(Boolean), (entry) => entry.label)];
  if (!groups.length) return chart;
  return (width) => {
    let [x, y] = [2, ROW / 2];
    const items = groups.map(([label, members]) => {
      const room = Math.max(...members.map(keyWidth));
      const text = shorten(String(label), width - room - 10);
      const length = room + 5 + textWidth(text);
      if (x > 2 && x + length > width) [x, y] = [2, y + ROW];
      const item = [members.map((entry) => key(entry, x, y, room)), svgText(x + room + 5, y, text)];
      x += length + 16;
      return item;
    });
    const [svg, depth] = [chart(width), y + ROW / 2 + 8];
    const legend = s("g", { transform: below ? `translate(0 ${heightOf(svg) + 4})` : null }, items);
    return joined(svg, width, heightOf(svg) + depth, legend, placed(svg, 0, below ? 0 : depth));
  };
}

/** A color scale under a chart. */
export function withRamp(chart, { domain, label = "", diverging = false }) {
  const colorOf = ramp([0, RAMP_STEPS - 1], { diverging });
  return (width) => {
    const svg = chart(width);
    const length = Math.min(220, width - 48);
    const [left, top] = [(width - length) / 2, heightOf(svg) + (label ? 22 : 8)];
    const at = (share) => left + share * length;
    const place = (value) =>
      at(domain[1] === domain[0] ? 0.5 : (value - domain[0]) / (domain[1] - domain[0]));
    const steps = Array.from({ length: RAMP_STEPS }, (_, step) =>
      box(at(step / RAMP_STEPS), top, at((step + 1) / RAMP_STEPS), top + 9, { fill: colorOf(step) }),
    );
    return joined(
      svg,
      width,
      top + 28,
      placed(svg, 0, 0),
      svgText(width / 2, top - 10, shorten(label, width, 11), { "text-anchor": "middle", "font-size": 11 }),
      s("g", { "shape-rendering": "crispEdges" }, steps),
      linearTicks(domain, 3).map(({ value, label: text }) => [
        segment(place(value), top + 9, place(value), top + 12, { stroke: INK }),
        svgText(place(value), top + 20, text, { "text-anchor": "middle", "font-size": 11 }),
      ]),
    );
  };
}
