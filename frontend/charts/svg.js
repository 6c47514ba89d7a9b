// SVG primitives. Everything is styled by attributes, so that an exported figure needs no style sheet.

import { s } from "../ui/dom.js";
import { INK } from "./palette.js";

const FONT = "Helvetica, Arial, sans-serif";
const FONT_SIZE = 12;
let ruler = null;

export const round = (value) => Math.round(value * 100) / 100;

export const svgRoot = (width, height, ...children) =>
  s(
    "svg",
    {
      width,
      height: Math.ceil(height),
      viewBox: `0 0 ${width} ${Math.ceil(height)}`,
      "font-family": FONT,
      "font-size": FONT_SIZE,
      fill: INK,
    },
    children,
  );

export const heightOf = (svg) => Number(svg.getAttribute("height"));

/** A drawn chart as a group, to be placed in another. */
export const placed = (svg, x, y) =>
  s("g", { transform: `translate(${round(x)} ${round(y)})` }, [...svg.childNodes]);

/** Text centered vertically on `y`, by an offset because drawing programs ignore `dominant-baseline`. */
export const svgText = (x, y, text, props = {}) =>
  s("text", { x: round(x), y: round(y + 0.35 * (props["font-size"] ?? FONT_SIZE)), ...props }, text);

/** Text that stays legible over lines and colors. */
export const haloText = (x, y, text, props = {}, halo = "#fff") =>
  s(
    "g",
    { "pointer-events": "none" },
    svgText(x, y, text, {
      ...props,
      fill: halo,
      stroke: halo,
      "stroke-width": 3,
      "stroke-linejoin": "round",
      opacity: 0.85,
    }),
    svgText(x, y, text, props),
  );

export function textWidth(text, size = FONT_SIZE) {
  ruler ??= Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${FONT_SIZE}px ${FONT}` });
  return (ruler.measureText(text).width * size) / FONT_SIZE;
}

export function shorten(text, width, size) {
  if (textWidth(text, size) <= width) return text;
  const letters = [...String(text)];
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, size) > width) letters.pop();
  return `${letters.join("")}…`;
}

export function wrap(text, width, size) {
  const lines = [];
  for (const word of String(text ?? "")
    .split(" ")
    .filter(Boolean)) {
    if (lines.length && textWidth(`${lines.at(-1)} ${word}`, size) <= width)
      lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

const polygon = (corners, radius, turn = 0) =>
  Array.from({ length: corners }, (_, index) => [radius(index), (2 * Math.PI * (index + turn)) / corners]);

const OUTLINES = {
  square: polygon(4, () => 1.25, 0.5),
  diamond: polygon(4, () => 1.3),
  triangle: polygon(3, () => 1.4),
  star: polygon(10, (index) => (index % 2 ? 0.65 : 1.55)),
};

export function symbol(shape, x, y, r, props) {
  if (shape === "cross") {
    const d = `M${round(x - r)} ${round(y - r)}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;
    return s("path", { d, ...props, stroke: props.fill, "stroke-width": 1.5 });
  }
  if (!OUTLINES[shape]) return s("circle", { cx: round(x), cy: round(y), r, ...props });
  const points = OUTLINES[shape].map(
    ([reach, angle]) => `${round(x + r * reach * Math.sin(angle))},${round(y - r * reach * Math.cos(angle))}`,
  );
  return s("polygon", { points: points.join(" "), ...props });
}

export const segment = (x1, y1, x2, y2, props) =>
  s("line", { x1: round(x1), y1: round(y1), x2: round(x2), y2: round(y2), ...props });

export const box = (x1, y1, x2, y2, props) =>
  s("rect", {
    x: round(Math.min(x1, x2)),
    y: round(Math.min(y1, y2)),
    width: round(Math.abs(x2 - x1)),
    height: round(Math.abs(y2 - y1)),
    ...props,
  });
