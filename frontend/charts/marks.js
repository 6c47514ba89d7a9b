// The marks that carry data. Each takes parallel arrays, in which null leaves a gap.

import { s } from "../ui/dom.js";
import { fmt } from "../ui/format.js";
import { DASHES, INK, inkOn, ramp, SERIES } from "./palette.js";
import { defined, extent } from "./scales.js";
import { box, round, segment, svgText, symbol, textWidth } from "./svg.js";

const BAND_FILL = 0.72;
// A black bar would hide its error bar.
const BAR_SERIES = ["#9a9a9a", ...SERIES.slice(1)];

/** An option that is one value for all, or a list with one for each. */
export const itemOf = (option, index) => (Array.isArray(option) ? option[index] : option);

export const dashOf = (dash) => (dash === true ? DASHES[1] : dash || null);

const describe = (value) => (typeof value === "number" ? fmt.number(value, 4) : value);

/** The indices at which every list has a value, split at the gaps. */
function runs(...lists) {
  const found = [[]];
  lists[0].forEach((_, index) =>
    lists.every((list) => defined(list[index])) ? found.at(-1).push(index) : found.push([]),
  );
  return found.filter((run) => run.length);
}

function interval(values, { error, low, high }) {
  if (!defined(error)) return [low ?? [], high ?? []];
  return [-1, 1].map((sign) =>
    values.map((value, index) =>
      defined(value) && defined(itemOf(error, index)) ? value + sign * itemOf(error, index) : null,
    ),
  );
}

function whisker(across, from, to, color, horizontal) {
  const [a, b, c] = [across, from, to].map(round);
  const d = horizontal
    ? `M${b} ${a}H${c}M${b} ${a - 3}v6M${c} ${a - 3}v6`
    : `M${a} ${b}V${c}M${a - 3} ${b}h6M${a - 3} ${c}h6`;
  return s("path", { d, stroke: color, fill: "none", "pointer-events": "none" });
}

/** The shift that puts series `place` of `count` side by side with the others in a slot. */
const dodged = ([place, count] = [0, 1], slot) => ((place + 0.5) / count - 0.5) * slot;

export function line({ x, y, dash, width = 1.75, step = false, ...rest }) {
  const pieces = runs(x, y);
  const [first, last] = extent(x.filter(defined));
  return {
    ...rest,
    x,
    y,
    key: { symbol: "line", dash: dashOf(dash) },
    draw(scales, color) {
      const point = (index, order) => {
        const [across, up] = [round(scales.x(x[index])), round(scales.y(y[index]))];
        return order === 0 ? `M${across} ${up}` : step ? `H${across}V${up}` : `L${across} ${up}`;
      };
      const d = pieces.map((run) => run.map(point).join("")).join("");
      return s("path", {
        d,
        fill: "none",
        stroke: color,
        "stroke-width": width,
        "stroke-dasharray": dashOf(dash),
        "stroke-linejoin": "round",
        "pointer-events": "none",
      });
    },
    probe(at) {
      if (at < first || at > last || !pieces.length) return {};
      const index = pieces
        .flat()
        .reduce((best, other) =>
          (step ? x[other] <= at : Math.abs(x[other] - at) < Math.abs(x[best] - at)) ? other : best,
        );
      return { x: x[index], y: y[index] };
    },
  };
}

export function band({ x, low, high, opacity = 0.18, ...rest }) {
  const [lows, highs] = [low, high].map((edge) => x.map((_, index) => itemOf(edge, index)));
  return {
    ...rest,
    x,
    y: [...lows, ...highs],
    opacity,
    key: { symbol: "box", opacity },
    draw: (scales, color) =>
      runs(x, lows, highs).map((run) => {
        const edge = (values, order) =>
          order.map((index) => `${round(scales.x(x[index]))},${round(scales.y(values[index]))}`);
        return s("polygon", {
          points: [...edge(highs, run), ...edge(lows, run.toReversed())].join(" "),
          fill: color,
          "pointer-events": "none",
        });
      }),
  };
}

export function dots({
  x,
  y,
  r = 3.5,
  shape = "circle",
  hollow,
  outline,
  dodge,
  tips,
  onClick,
  xLow = [],
  xHigh = [],
  ...rest
}) {
  const [low, high] = interval(y, rest);
  return {
    ...rest,
    x: [...x, ...xLow, ...xHigh],
    y: [...y, ...low, ...high],
    pad: "x",
    key: { symbol: itemOf(shape, 0), hollow: itemOf(hollow, 0) },
    draw: (scales, colors) =>
      runs(x, y)
        .flat()
        .map((index) => {
          const color = itemOf(colors, index);
          const sideways = scales.y.step && !scales.x.step;
          const shift = dodged(dodge, (scales.x.step ?? scales.y.step ?? 6 * (dodge?.[1] ?? 0)) * BAND_FILL);
          const [across, up] = [
            scales.x(x[index]) + (sideways ? 0 : shift),
            scales.y(y[index]) + (sideways ? shift : 0),
          ];
          const paint = itemOf(hollow, index)
            ? { fill: "#fff", stroke: color, "stroke-width": 1.5 }
            : { fill: color, stroke: outline ?? (Array.isArray(colors) ? INK : "#fff"), "stroke-width": 0.6 };
          return [
            defined(low[index]) &&
              defined(high[index]) &&
              whisker(across, scales.y(low[index]), scales.y(high[index]), color),
            defined(xLow[index]) &&
              defined(xHigh[index]) &&
              whisker(up, scales.x(xLow[index]), scales.x(xHigh[index]), color, true),
            symbol(itemOf(shape, index), across, up, itemOf(r, index), {
              ...paint,
              "data-tip":
                tips?.[index] ??
                `${rest.label ? `${rest.label}\n` : ""}${describe(x[index])}, ${describe(y[index])}`,
              ...(onClick && { onclick: () => onClick(index), cursor: "pointer" }),
            }),
          ];
        }),
  };
}

export function bars({ x, y, hollow, dodge, tips, onClick, ...rest }) {
  const horizontal = y.some((value) => typeof value === "string");
  const [names, values] = horizontal ? [y, x] : [x, y];
  const [along, up] = horizontal ? ["y", "x"] : ["x", "y"];
  const [low, high] = interval(values, rest);
  return {
    ...rest,
    [along]: names,
    [up]: [...values, ...low, ...high],
    series: BAR_SERIES,
    band: along,
    zero: up,
    pad: up,
    key: { symbol: "box", hollow: itemOf(hollow, 0) },
    draw(scales, colors) {
      const [least, most] = extent(scales[up].axis.domain);
      const base = scales[up](Math.min(Math.max(0, least), most));
      const count = dodge?.[1] ?? 1;
      const slot = Math.min(
        (scales[along].step ?? (scales.right - scales.left) / names.length) * BAND_FILL,
        56 * count,
      );
      const half = Math.max(slot / count / 2 - (count > 1 ? 1 : 0), 0.5);
      return runs(names, values)
        .flat()
        .map((index) => {
          const color = itemOf(colors, index);
          const [middle, end] = [
            scales[along](names[index]) + dodged(dodge, slot),
            scales[up](values[index]),
          ];
          const corners = horizontal
            ? [base, middle - half, end, middle + half]
            : [middle - half, base, middle + half, end];
          return [
            box(...corners, {
              ...(itemOf(hollow, index)
                ? { fill: "#fff", stroke: color, "stroke-width": 1.25 }
                : { fill: color }),
              "data-tip":
                tips?.[index] ??
                `${rest.label ? `${rest.label}\n` : ""}${names[index]}: ${describe(values[index])}`,
              ...(onClick && { onclick: () => onClick(index), cursor: "pointer" }),
            }),
            defined(low[index]) &&
              defined(high[index]) &&
              whisker(middle, scales[up](low[index]), scales[up](high[index]), INK, horizontal),
          ];
        });
    },
  };
}

function binned(values, bins) {
  const [low, high] = values.length ? extent(values) : [0, 1];
  const width = (high - low || 1) / bins;
  const counts = Array(bins).fill(0);
  for (const value of values) counts[Math.min(Math.floor((value - low) / width), bins - 1)]++;
  return { edges: Array.from({ length: bins + 1 }, (_, index) => low + index * width), counts };
}

export function histogram({ values, bins = 24, color = "#a6a6a6", ...rest }) {
  const { edges, counts } = values ? binned(values.filter(defined), bins) : rest;
  return {
    ...rest,
    color,
    x: edges,
    y: counts,
    zero: "y",
    pad: "x",
    key: { symbol: "box", opacity: rest.opacity },
    draw: ({ x, y }) =>
      counts.map((count, index) =>
        box(x(edges[index]), y(0), x(edges[index + 1]), y(count), {
          fill: itemOf(color, index),
          stroke: "#fff",
          "stroke-width": 0.5,
          "data-tip": `${describe(edges[index])} to ${describe(edges[index + 1])}: ${describe(count)}`,
        }),
      ),
  };
}

/** `values[row][column]`, with a row for each of `y` and a column for each of `x`. Cells with room show their number. */
export function heatmap({
  x,
  y,
  values,
  domain,
  diverging,
  label,
  format = (value) => fmt.number(value, 2),
  tips,
  onClick,
}) {
  const [low, high] = extent(values.flat().filter(defined));
  const reach = Math.max(-low, high);
  const limits = domain ?? (low > high ? [0, 1] : diverging ? [-reach, reach] : [low, high]);
  const colorOf = ramp(limits, { diverging });
  function cell(scales, value, row, column) {
    const [across, up, wide, tall] = [
      scales.x(x[column]),
      scales.y(y[row]),
      scales.x.step / 2,
      scales.y.step / 2,
    ];
    if (!defined(value)) return tall > 5 && segment(across - 2, up, across + 2, up, { stroke: "#bbb" });
    const text = format(value);
    return [
      box(across - wide, up - tall, across + wide, up + tall, {
        fill: colorOf(value),
        "shape-rendering": "crispEdges",
        "data-tip": tips?.[row][column] ?? `${y[row]}, ${x[column]}: ${text}`,
        ...(onClick && { onclick: () => onClick(row, column), cursor: "pointer" }),
      }),
      tall > 6 &&
        textWidth(text, 10) + 4 < 2 * wide &&
        svgText(across, up, text, {
          "font-size": 10,
          "text-anchor": "middle",
          fill: inkOn(colorOf(value)),
          "pointer-events": "none",
        }),
    ];
  }
  return {
    x,
    y,
    band: "xy",
    ramp: { domain: limits, diverging, label },
    draw: (scales) =>
      values.map((cells, row) => cells.map((value, column) => cell(scales, value, row, column))),
  };
}
