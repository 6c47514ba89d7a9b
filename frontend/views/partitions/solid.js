// Points in CIELAB, seen from any side. The projection is orthographic, with equal units on all three axes.

import { s } from "../../ui/index.js";

// Beyond these, the view draws a sample of the points: more would only cover one another, and slowly.
export const MOST_POINTS = 5000;
const MOST_MOVING_POINTS = 1200;
const INK = "#1c1c1c";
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
// Measuring 100,000 points afresh at each turn would make dragging stutter.
const frames = new WeakMap();

const round = (value) => Math.round(value * 100) / 100;
const highest = (values) => values.reduce((most, value) => Math.max(most, value));
const circle = ([cx, cy], r, props) => s("circle", { cx, cy, r, ...props });

/** Over a white outline of itself, and centered by an offset because drawing programs ignore `dominant-baseline`. */
function haloText([x, y], text, size) {
  const place = { x, y: round(y + 0.35 * size) };
  return s(
    "g",
    { "pointer-events": "none", "text-anchor": "middle", "font-size": size, "font-weight": "bold" },
    s(
      "text",
      {
        ...place,
        fill: "#fff",
        stroke: "#fff",
        "stroke-width": 3,
        "stroke-linejoin": "round",
        opacity: 0.85,
      },
      text,
    ),
    s("text", place, text),
  );
}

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

/** The middle, the axes and the radius of the view that holds these points. */
function frameOf(points) {
  const ranges = LEAST_RANGES.map((least, axis) => {
    const values = [...least, ...points.map(({ lab }) => lab[axis])];
    return [-highest(values.map((value) => -value)), highest(values)];
  });
  const pivot = ranges.map(([low, high]) => (low + high) / 2);
  const axes = ["L*", "a*", "b*"].map((name, axis) => {
    const [low, high] = ranges[axis];
    return [name, MID_GRAY.with(axis, low), MID_GRAY.with(axis, high * AXIS_OVERSHOOT)];
  });
  const extremes = [...points.map(({ lab }) => lab), ...axes.flatMap(([, ...ends]) => ends)];
  const reach = highest(extremes.map((lab) => Math.hypot(...lab.map((value, axis) => value - pivot[axis]))));
  return { pivot, axes, reach };
}

/**
 * A function from a width to an <svg>, styled by attributes so that it can be exported. `points` are {lab, hex} and may
 * be chips. The view holds them all, so that it keeps still when it draws only a sample.
 */
export function labSolid(points, { labels, colors, categories = [] }, { paint, turn, tilt, moving }) {
  const stride = Math.ceil(points.length / (moving ? MOST_MOVING_POINTS : MOST_POINTS));
  const sample = Array.from({ length: Math.ceil(points.length / stride) }, (_, step) => ({
    ...points[step * stride],
    label: labels[step * stride],
  }));
  if (!frames.has(points)) frames.set(points, frameOf(points));
  const { pivot, axes, reach } = frames.get(points);
  const project = camera(turn, tilt, pivot);
  const fill = (hex, label) => (paint === "own" ? hex : colors[label]);
  const seen = (items) =>
    items
      .map((item) => ({ ...item, at: project(item.lab ?? item.centroid) }))
      .sort((first, second) => first.at[2] - second.at[2]);

  // All the colors, even where only a sample is drawn.
  const rows = () => [
    ["mark", "category", "L", "a", "b", "munsell", "hex", "drawn_in"],
    ...points.map(({ lab, munsell, hex }, at) => [
      "point",
      labels[at],
      ...lab,
      munsell,
      hex,
      fill(hex, labels[at]),
    ]),
    ...categories.map(({ label, centroid, hex }) => ["centroid", label, ...centroid, "", "", hex]),
  ];

  function draw(width) {
    const tall = Math.min(width, 400);
    // One scale for every angle, so that the solid turns without swelling.
    const unit = (tall / 2 - MARGIN) / reach;
    const pixel = ([across, up]) => [round(width / 2 + across * unit), round(tall / 2 - up * unit)];
    const place = (lab) => pixel(project(lab));
    const radius = round(Math.max(1.5, Math.min(5, (tall * 0.22) / Math.sqrt(sample.length))));
    const ring = Array.from({ length: 72 }, (_, step) =>
      place([50, RING * Math.cos((step * Math.PI) / 36), RING * Math.sin((step * Math.PI) / 36)]),
    );
    return s(
      "svg",
      {
        width,
        height: tall,
        viewBox: `0 0 ${width} ${tall}`,
        "font-family": "Helvetica, Arial, sans-serif",
        fill: INK,
        "aria-label": `${sample.length} colors in CIELAB, turned ${turn}° and tilted ${tilt}°`,
      },
      s("polygon", { points: ring.join(" "), fill: "none", stroke: "#c8c8c8" }),
      axes.map(([, ...ends]) => s("polyline", { points: ends.map(place).join(" "), stroke: "#a0a0a0" })),
      s(
        "g",
        { stroke: INK, "stroke-opacity": 0.45, "stroke-width": radius > 2 ? 0.5 : 0.2 },
        seen(sample).map(({ at, hex, munsell, label }) =>
          circle(pixel(at), radius, {
            fill: fill(hex, label),
            "data-tip": `${munsell ? `${munsell} · ` : ""}category ${label}`,
          }),
        ),
      ),
      axes.map(([name, , to]) => haloText(place(to), name, 12)),
      seen(categories).map(({ at, hex, label }) => [
        circle(pixel(at), 9, { fill: "#fff", stroke: hex, "stroke-width": 3 }),
        circle(pixel(at), 10.5, { fill: "none", stroke: INK, "stroke-width": 0.6 }),
        haloText(pixel(at), String(label), 10),
      ]),
    );
  }
  return Object.assign(draw, { rows });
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
