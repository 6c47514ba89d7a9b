// Points in CIELAB, seen from any side. The projection is orthographic, with equal units on all three axes.

import { s } from "../ui/dom.js";
import { INK } from "./palette.js";
import { extent } from "./scales.js";
import { haloText, round, segment, svgRoot, symbol } from "./svg.js";

const DEGREES_PER_PIXEL = 0.5;
const KEY_TURNS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };
const REST_MS = 500;
const MID_GRAY = [50, 0, 0];
// The chroma of the circle that shows the plane L* = 50.
const RING = 50;
const LEAST_RANGES = [
  [0, 100],
  [-RING, RING],
  [-RING, RING],
];
const AXIS_OVERSHOOT = 1.12;
const MARGIN = 6;

export const solidHeight = (width) => Math.min(width, 400);

/** From [L*, a*, b*] to [across, up, toward the viewer], about the point `pivot`. */
function camera(turn, tilt, pivot) {
  const [around, above] = [turn, tilt].map((degrees) => (degrees * Math.PI) / 180);
  return (lab) => {
    const [height, a, b] = lab.map((value, axis) => value - pivot[axis]);
    const away = a * Math.sin(around) + b * Math.cos(around);
    return [
      a * Math.cos(around) - b * Math.sin(around),
      height * Math.cos(above) + away * Math.sin(above),
      height * Math.sin(above) - away * Math.cos(above),
    ];
  };
}

/**
 * `points` are {lab, hex, tip}; `centers` are {lab, hex, name}, and are drawn larger and on top.
 * The view holds all of `bounds`, so that it keeps still when `points` are only a sample of them.
 */
export function labSolid({ points, bounds = points, centers = [], turn, tilt }) {
  const ranges = LEAST_RANGES.map((least, axis) => extent([...least, ...bounds.map(({ lab }) => lab[axis])]));
  const pivot = ranges.map(([low, high]) => (low + high) / 2);
  const axes = ["L*", "a*", "b*"].map((name, axis) => {
    const [low, high] = ranges[axis];
    return [name, MID_GRAY.with(axis, low), MID_GRAY.with(axis, high * AXIS_OVERSHOOT)];
  });
  const extremes = [...bounds.map(({ lab }) => lab), ...axes.flatMap(([, ...ends]) => ends)];
  const [, reach] = extent(
    extremes.map((lab) => Math.hypot(...lab.map((value, axis) => value - pivot[axis]))),
  );
  const project = camera(turn, tilt, pivot);
  const seen = (items) =>
    items
      .map((item) => ({ ...item, at: project(item.lab) }))
      .sort((first, second) => first.at[2] - second.at[2]);

  return (width) => {
    const tall = solidHeight(width);
    // One scale for every angle, so that the solid turns without swelling.
    const unit = (tall / 2 - MARGIN) / reach;
    const pixel = ([across, up]) => [round(width / 2 + across * unit), round(tall / 2 - up * unit)];
    const place = (lab) => pixel(project(lab));
    const radius = round(Math.max(1.5, Math.min(5, (tall * 0.22) / Math.sqrt(points.length))));
    const ring = Array.from({ length: 72 }, (_, step) =>
      place([50, RING * Math.cos((step * Math.PI) / 36), RING * Math.sin((step * Math.PI) / 36)]),
    );
    const svg = svgRoot(
      width,
      tall,
      s("polygon", { points: ring.join(" "), fill: "none", stroke: "#c8c8c8" }),
      axes.map(([, from, to]) => segment(...place(from), ...place(to), { stroke: "#a0a0a0" })),
      s(
        "g",
        { stroke: INK, "stroke-opacity": 0.45, "stroke-width": radius > 2 ? 0.5 : 0.2 },
        seen(points).map(({ at, hex, tip }) =>
          symbol("circle", ...pixel(at), radius, { fill: hex, "data-tip": tip }),
        ),
      ),
      axes.map(([name, , to]) =>
        haloText(...place(to), name, { "text-anchor": "middle", "font-weight": "bold" }),
      ),
      seen(centers).map(({ at, hex, name }) => [
        symbol("circle", ...pixel(at), 9, { fill: "#fff", stroke: hex, "stroke-width": 3 }),
        symbol("circle", ...pixel(at), 10.5, { fill: "none", stroke: INK, "stroke-width": 0.6 }),
        haloText(...pixel(at), name, { "text-anchor": "middle", "font-size": 10, "font-weight": "bold" }),
      ]),
    );
    svg.ariaLabel = `${points.length} colors in CIELAB, turned ${turn}° and tilted ${tilt}°`;
    return svg;
  };
}

/**
 * Let the pointer and the arrow keys turn what is in `element`. `onTurn(angles, moving)` should redraw it:
 * quickly while it is moving, and in full when it has come to rest.
 */
export function makeRotatable(element, angles, onTurn) {
  let grip = null;
  let rest = 0;
  function turnTo(to) {
    clearTimeout(rest);
    onTurn(to, true);
    rest = setTimeout(() => onTurn(angles(), false), REST_MS);
  }
  const moved = ({ turn, tilt }, across, down) => ({
    turn: Math.round((((turn + across) % 360) + 360) % 360),
    tilt: Math.round(Math.min(Math.max(tilt + down, -90), 90)),
  });
  const dragged = ({ clientX, clientY }) =>
    moved(grip.from, (clientX - grip.x) * DEGREES_PER_PIXEL, (clientY - grip.y) * DEGREES_PER_PIXEL);
  element.classList.add("rotatable");
  Object.assign(element, {
    tabIndex: 0,
    role: "application",
    ariaLabel: "Drag or use the arrow keys to rotate",
  });
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    grip = { from: angles(), x: event.clientX, y: event.clientY };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => grip && turnTo(dragged(event)));
  element.addEventListener("lostpointercapture", () => (grip = null));
  element.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_TURNS)) return;
    event.preventDefault();
    turnTo(moved(angles(), ...KEY_TURNS[event.key]));
  });
}
