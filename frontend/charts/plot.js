// Marks on a pair of axes.
//
// A mark is {x, y, draw(context, color)}: the values that the axes must hold, and how to draw it. It may add
// `key` (its legend symbol), `probe(x)` (its read-out under the pointer) and `zero`, `band` or `pad` (the axes it affects).

import { nodes, s, uniqueId } from "../ui/dom.js";
import { fmt } from "../ui/format.js";
import { bottomAxis, leftAxis } from "./axes.js";
import { withLegend, withRamp } from "./legend.js";
import { MUTED, SERIES } from "./palette.js";
import { makeScale, resolveAxis } from "./scales.js";
import { box, segment, svgRoot } from "./svg.js";

const TOP = 10;
const RIGHT = 12;
const BLEED = 6;
const MOST_READ_OUT = 12;

function axisFor(name, axis, marks) {
  const wants = (what) => marks.some((mark) => mark[what]?.includes(name));
  const padding = name === "y" ? 0.05 : !wants("pad") ? 0 : axis.strip ? 0.015 : 0.04;
  const defaults = { zero: wants("zero"), floored: name === "y", ...(wants("band") && { type: "band" }) };
  return resolveAxis(
    { ...defaults, ...axis },
    marks.flatMap((mark) => mark[name] ?? []),
    padding,
  );
}

/** Widen one domain so that a unit across is `aspect` times as long as a unit up. */
function equalize(x, y, width, height, aspect) {
  const span = ({ domain }) => domain[1] - domain[0];
  const unit = Math.min(width / span(x) / aspect, height / span(y));
  const widened = (axis, wanted) => ({
    ...axis,
    domain: [axis.domain[0] - (wanted - span(axis)) / 2, axis.domain[1] + (wanted - span(axis)) / 2],
  });
  return [widened(x, width / unit / aspect), widened(y, height / unit)];
}

function layOut(xAxis, yAxis, width, height) {
  const right = width - RIGHT;
  // Each axis's margin depends on the other's length, so start from a guess and go round twice.
  let [left, bottom] = [60, height - 40];
  let x, y, below, beside;
  for (let pass = 0; pass < 2; pass++) {
    x = makeScale(xAxis, [left, right]);
    below = bottomAxis(x, left, right, width);
    bottom = Math.max(height - below.margin, TOP + 40);
    y = makeScale(yAxis, yAxis.type === "band" ? [TOP, bottom] : [bottom, TOP]);
    beside = leftAxis(y, TOP, bottom, width);
    if (pass === 0) left = beside.margin;
  }
  return { x, y, left, right, top: TOP, bottom, below, beside };
}

/** A line that follows the pointer, with a tooltip of every curve's value there. A click or drag calls `onPick(x)`. */
function crosshair({ x, left, right, top, bottom }, marks, onPick) {
  const probed = marks.filter((mark) => mark.probe);
  if (!probed.length || !x.invert) return null;
  const rule = segment(0, top, 0, bottom, { stroke: MUTED, visibility: "hidden", "pointer-events": "none" });
  const area = box(left, top, right, bottom, {
    fill: "transparent",
    cursor: onPick && "ew-resize",
    onpointermove: read,
    onpointerdown: read,
    onpointerleave: () => rule.setAttribute("visibility", "hidden"),
  });
  function read({ clientX, buttons }) {
    const bounds = area.getBoundingClientRect();
    const at = x.invert(left + ((clientX - bounds.left) / bounds.width) * (right - left));
    if (buttons === 1) onPick?.(at);
    const found = probed
      .map((mark) => ({ label: mark.label ?? mark.name, ...mark.probe(at) }))
      .filter((point) => "y" in point);
    if (!found.length) return area.removeAttribute("data-tip");
    const place = found.reduce(
      (best, point) => (Math.abs(point.x - at) < Math.abs(best - at) ? point.x : best),
      found[0].x,
    );
    const { strip, format = (value) => fmt.number(value, 4) } = x.axis;
    const distances = strip?.positions.map((position) => Math.abs(position - place));
    const hue = strip?.labels?.[distances.indexOf(Math.min(...distances))];
    const values = found
      .slice(0, MOST_READ_OUT)
      .map(({ label, y }) => `${label ? `${label}: ` : ""}${fmt.number(y, 4)}`);
    area.dataset.tip = [hue ? `${format(place)} (near ${hue})` : format(place), ...values].join("\n");
    rule.setAttribute("transform", `translate(${x(place)} 0)`);
    rule.removeAttribute("visibility");
  }
  return s("g", { "data-screen-only": true }, area, rule);
}

export function plot({ x = {}, y = {}, marks: given, height, aspect, legend = true, onPick }) {
  const marks = nodes(given);
  const named = [
    ...new Set(marks.filter((mark) => mark.label && mark.key && !mark.color).map((mark) => mark.label)),
  ];
  const colorOf = (mark) =>
    mark.color ?? (mark.series ?? SERIES)[Math.max(named.indexOf(mark.label), 0) % SERIES.length];
  const [xAxis, yAxis] = [axisFor("x", x, marks), axisFor("y", y, marks)];

  function chart(width) {
    const wanted =
      (height instanceof Function ? height(width) : height) ??
      (yAxis.type === "band" ? Math.max(120, yAxis.domain.length * 22 + 56) : 280);
    let frame = layOut(xAxis, yAxis, width, wanted);
    for (let pass = 0; aspect && pass < 2; pass++) {
      frame = layOut(
        ...equalize(xAxis, yAxis, frame.right - frame.left, frame.bottom - frame.top, aspect),
        width,
        wanted,
      );
    }
    const { left, right, bottom, below, beside } = frame;
    const clip = uniqueId("clip");
    const svg = svgRoot(
      width,
      bottom + below.margin,
      s("clipPath", { id: clip }, box(left - BLEED, 0, right + RIGHT, bottom + BLEED)),
      s("g", below.grid(frame), beside.grid(frame)),
      crosshair(frame, marks, onPick),
      below.draw(frame),
      beside.draw(frame),
      s(
        "g",
        { "clip-path": `url(#${clip})` },
        marks.map((mark) => s("g", { opacity: mark.opacity }, mark.draw(frame, colorOf(mark)))),
      ),
    );
    if (x.label && y.label) svg.ariaLabel = `${y.label} against ${x.label}`;
    return svg;
  }

  const entries = marks
    .filter((mark) => mark.label && mark.key)
    .map((mark) => ({ label: mark.label, color: [colorOf(mark)].flat()[0], ...mark.key }));
  const scaleBar = marks.find((mark) => mark.ramp)?.ramp;
  if (!legend) return Object.assign(chart, { entries });
  return Object.assign(
    withLegend(scaleBar ? withRamp(chart, scaleBar) : chart, Array.isArray(legend) ? legend : entries),
    { entries },
  );
}
