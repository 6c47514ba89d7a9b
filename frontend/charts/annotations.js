// The marks that point things out: rules, spans, arrows and text.

import { s } from "../ui/dom.js";
import { dashOf, itemOf } from "./marks.js";
import { INK, MUTED } from "./palette.js";
import { defined } from "./scales.js";
import { box, haloText, round, segment, textWidth } from "./svg.js";

const NOTE_SIZE = 11;
const HEAD = 6;

const noteProps = (color, anchor) => ({ "font-size": NOTE_SIZE, fill: color, "text-anchor": anchor });

function rule(name, { text, dash, width = 1, color = MUTED, ...rest }, place) {
  const values = [rest[name]].flat();
  return {
    ...rest,
    color,
    [name]: values,
    pad: name,
    key: { symbol: "line", dash: dashOf(dash) },
    draw: (frame) =>
      values.map((value, index) => {
        if (!defined(value)) return null;
        const [note, ink] = [itemOf(text, index), itemOf(color, index)];
        const { ends, at, anchor } = place(frame, frame[name](value), textWidth(note ?? "", NOTE_SIZE));
        return [
          segment(...ends, {
            stroke: ink,
            "stroke-width": width,
            "stroke-dasharray": dashOf(dash),
            "pointer-events": "none",
          }),
          note && haloText(...at, note, noteProps(ink === MUTED ? MUTED : INK, anchor)),
        ];
      }),
  };
}

/** `row` moves the text down a line, to keep the notes of nearby rules apart. */
export const ruleX = ({ row = 0, ...options }) =>
  rule("x", options, ({ top, bottom, right }, across, length) => {
    const side = across + length + 4 > right ? -1 : 1;
    return {
      ends: [across, top, across, bottom],
      at: [across + 4 * side, top + 6 + 14 * row],
      anchor: side > 0 ? "start" : "end",
    };
  });

export const ruleY = (options) =>
  rule("y", options, ({ left, right, top }, up) => ({
    ends: [left, up, right, up],
    at: [right - 2, up + (up - 14 < top ? 9 : -8)],
    anchor: "end",
  }));

export const spanX = ({ from, to, text, color = INK, opacity = 0.07, ...rest }) => ({
  ...rest,
  color,
  x: [from, to],
  key: { symbol: "box", opacity },
  draw: ({ x, top, bottom }) => [
    box(x(from), top, x(to), bottom, { fill: color, opacity, "pointer-events": "none" }),
    text && haloText((x(from) + x(to)) / 2, top + 8, text, noteProps(MUTED, "middle")),
  ],
});

/** An arrow between two pixels. The head shrinks with a short one. */
export function arrow(fromX, fromY, toX, toY, props) {
  const angle = Math.atan2(toY - fromY, toX - fromX);
  const head = Math.min(HEAD, Math.hypot(toX - fromX, toY - fromY) * 0.6);
  const barb = (turn) =>
    `${round(toX - head * Math.cos(angle + turn))} ${round(toY - head * Math.sin(angle + turn))}`;
  const tip = `${round(toX)} ${round(toY)}`;
  const d = `M${round(fromX)} ${round(fromY)}L${tip}M${barb(0.45)}L${tip}L${barb(-0.45)}`;
  return s("path", {
    d,
    fill: "none",
    stroke: INK,
    "stroke-width": 1.25,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
    ...props,
  });
}

export const arrows = ({ x1, y1, x2, y2, width = 1.25, tips, ...rest }) => ({
  ...rest,
  x: [...x1, ...x2],
  y: [...y1, ...y2],
  pad: "x",
  key: { symbol: "line" },
  draw: ({ x, y }, color) =>
    x1.map(
      (_, index) =>
        [x1, y1, x2, y2].every((list) => defined(list[index])) &&
        arrow(x(x1[index]), y(y1[index]), x(x2[index]), y(y2[index]), {
          stroke: itemOf(color, index),
          "stroke-width": width,
          "data-tip": tips?.[index],
        }),
    ),
});

/** Text at data points. Centered text slides inward at the edges, so that it is never cut off. */
export const labels = ({ x, y, text, dx = 0, dy = 0, anchor = "middle", size = NOTE_SIZE, ...rest }) => ({
  ...rest,
  x,
  y,
  draw: (frame, color) =>
    x.map((_, index) => {
      const note = itemOf(text, index);
      if (!defined(x[index]) || !defined(y[index]) || !note) return null;
      const [side, half] = [itemOf(anchor, index), textWidth(note, size) / 2];
      const wanted = frame.x(x[index]) + itemOf(dx, index);
      const across =
        side === "middle" ? Math.min(Math.max(wanted, frame.left + half + 3), frame.right - half) : wanted;
      return haloText(across, frame.y(y[index]) + itemOf(dy, index), note, {
        ...noteProps(itemOf(color, index), side),
        "font-size": size,
      });
    }),
});

/** Anything else: `draw` gets the scales `x` and `y` and the frame's `left`, `right`, `top` and `bottom`. */
export const custom = (draw) => ({ draw });
