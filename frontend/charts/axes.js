// Axes that fit their labels to the room there is. Each gives the margin it needs, and draws itself.

import { s } from "../ui/dom.js";
import { GRID, INK } from "./palette.js";
import { box, round, segment, shorten, svgText, textWidth, wrap } from "./svg.js";

const TICK = 4;
const TICK_SIZE = 11;
const LINE = 14;
const STRIP = 14;
const SLANTED_WIDTH = 110;
const stroke = { stroke: INK, "shape-rendering": "crispEdges" };
const gridStroke = { stroke: GRID, "shape-rendering": "crispEdges" };
const widthOf = (tick) => textWidth(tick.label, TICK_SIZE);

// The hues to keep as room runs out: those at 5 and 10 in each family, then the principal ones.
const HUE_STEPS = [/^(5|10)[A-Z]/, /^5[A-Z]/];

/** As many evenly chosen ticks as fit without their labels touching. */
function thinned(ticks, scale, size) {
  const fits = (kept) =>
    kept
      .slice(1)
      .every(
        (tick, index) =>
          Math.abs(scale(tick.value) - scale(kept[index].value)) >= (size(tick) + size(kept[index])) / 2,
      );
  const hues = scale.axis.strip
    ? HUE_STEPS.map((pattern) => ticks.filter(({ label }) => pattern.test(label)))
    : [];
  const choices = [ticks, ...hues.filter((kept) => kept.length > 2)];
  let kept = choices.find(fits);
  for (let stride = 2; !kept || !fits(kept); stride++)
    kept = choices.at(-1).filter((_, index) => index % stride === 0);
  return kept;
}

/** The real hues under an axis: each color reaches halfway to its neighbors. */
function hueStrip({ positions, colors, labels }, scale, { left, right, bottom }) {
  const pixels = positions.map(scale);
  const order = pixels.map((_, index) => index).sort((a, b) => pixels[a] - pixels[b]);
  const at = (rank) => pixels[order[rank]];
  const edge = (rank, side) => {
    const neighbor = at(rank + side) ?? 2 * at(rank) - (at(rank - side) ?? at(rank) - side * STRIP);
    return Math.min(Math.max((at(rank) + neighbor) / 2, left), right);
  };
  const cells = order.map((index, rank) =>
    box(edge(rank, -1), bottom, edge(rank, 1), bottom + STRIP, {
      fill: colors[index],
      "data-tip": labels?.[index],
    }),
  );
  return s("g", { "shape-rendering": "crispEdges" }, cells);
}

export function bottomAxis(scale, left, right, width) {
  const { label, type, strip, grid } = scale.axis;
  const all = scale.ticks((right - left) / 80);
  const broken = (tick) =>
    type === "band" && !scale.axis.ticks ? wrap(tick.label, scale.step - 6, TICK_SIZE) : [tick.label];
  const cramped = (tick) =>
    broken(tick).length > 3 || broken(tick).some((part) => textWidth(part, TICK_SIZE) > scale.step - 3);
  const slanted =
    type === "band" && !scale.axis.ticks && all.some(cramped) && all.some((tick) => tick.label.length > 3);
  const size = (tick) =>
    slanted
      ? LINE
      : Math.max(...broken(tick).map((part) => textWidth(part, TICK_SIZE))) + (type === "band" ? 3 : 8);
  const ticks = thinned(all, scale, size);
  const depth = Math.max(
    0,
    ...ticks.map((tick) =>
      slanted ? Math.min(widthOf(tick), SLANTED_WIDTH) * 0.72 + 8 : broken(tick).length * LINE,
    ),
  );
  const titles = wrap(label, width - 8);
  const offset = strip ? STRIP : 0;

  function tickLabel(tick, y) {
    const x = scale(tick.value);
    if (slanted) {
      const transform = `rotate(-45 ${round(x)} ${round(y)})`;
      return svgText(x, y, shorten(tick.label, Math.min(SLANTED_WIDTH, x * 1.4), TICK_SIZE), {
        "font-size": TICK_SIZE,
        "text-anchor": "end",
        transform,
      });
    }
    const inward = Math.min(x, width - size(tick) / 2 + 3);
    return broken(tick).map((part, row) =>
      svgText(inward, y + row * LINE, part, { "font-size": TICK_SIZE, "text-anchor": "middle" }),
    );
  }

  return {
    margin: offset + TICK + 4 + depth + (titles.length ? titles.length * LINE + 6 : 0),
    grid: ({ top, bottom }) =>
      grid && ticks.map(({ value }) => segment(scale(value), top, scale(value), bottom, gridStroke)),
    draw(frame) {
      const base = frame.bottom + offset;
      const center = (text) => Math.min((left + right) / 2, width - textWidth(text) / 2);
      return s(
        "g",
        strip && hueStrip(strip, scale, frame),
        segment(left, frame.bottom, right, frame.bottom, stroke),
        ticks.map((tick) => [
          segment(scale(tick.value), base, scale(tick.value), base + TICK, stroke),
          tickLabel(tick, base + TICK + 9),
        ]),
        titles.map((text, row) =>
          svgText(center(text), base + TICK + depth + 14 + row * LINE, text, { "text-anchor": "middle" }),
        ),
      );
    },
  };
}

export function leftAxis(scale, top, bottom, width) {
  const { label, type, grid = type !== "band", margin } = scale.axis;
  const ticks = thinned(scale.ticks((bottom - top) / 48), scale, () => TICK_SIZE);
  const labelWidth = Math.min(Math.max(0, ...ticks.map(widthOf)), width * 0.42);
  const titles = wrap(label, bottom - top + 30);
  return {
    // Number labels share a least width, so that plots above one another line up and a live one does not jitter.
    margin:
      margin ?? Math.ceil(titles.length * LINE + 6 + Math.max(labelWidth, ticks.length ? 34 : 0) + TICK + 4),
    grid: ({ left, right }) =>
      grid && ticks.map(({ value }) => segment(left, scale(value), right, scale(value), gridStroke)),
    draw: ({ left }) =>
      s(
        "g",
        segment(left, top, left, bottom, stroke),
        ticks.map(({ value, label: text }) => [
          segment(left - TICK, scale(value), left, scale(value), stroke),
          svgText(left - TICK - 3, scale(value), shorten(text, labelWidth, TICK_SIZE), {
            "font-size": TICK_SIZE,
            "text-anchor": "end",
          }),
        ]),
        titles.map((text, row) => {
          const middle = Math.max((top + bottom) / 2, textWidth(text) / 2);
          return svgText(-middle, 8 + row * LINE, text, {
            "text-anchor": "middle",
            transform: "rotate(-90)",
          });
        }),
      ),
  };
}
