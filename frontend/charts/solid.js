// Points in CIELAB, seen from any side. The projection is orthographic, with equal units on all three axes.

import { s } from "../ui/dom.js";
import { INK, MUTED } from "./palette.js";
import { haloText, round, segment, svgRoot, symbol } from "./svg.js";

const DEGREES_PER_PIXEL = 0.5;
const KEY_TURNS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };
const RING_STEP = 50;
const MARGIN = 16;

/** From [L*, a*, b*] to [across, up, toward the viewer], about the point L* = 50. */
function camera({ turn, tilt }) {
  const [around, above] = [turn, tilt].map((degrees) => (degrees * Math.PI) / 180);
  return ([lightness, a, b]) => {
    const away = a * Math.sin(around) + b * Math.cos(around);
    const height = lightness - 50;
    return [
      a * Math.cos(around) - b * Math.sin(around),
      height * Math.cos(above) + away * Math.sin(above),
      height * Math.sin(above) - away * Math.cos(above),
    ];
  };
}

/** `points` are {lab, hex, tip}; `centers` are the same with a `name`, and are drawn larger and on top. */
export function labSolid({ points, centers = [], turn, tilt }) {
  const project = camera({ turn, tilt });
  const chroma = points.reduce((most, { lab }) => Math.max(most, Math.hypot(lab[1], lab[2])), RING_STEP);
  const height = points.reduce((most, { lab }) => Math.max(most, Math.abs(lab[0] - 50)), 55);
  const seen = (items) =>
    items
      .map((item) => ({ ...item, at: project(item.lab) }))
      .sort((first, second) => first.at[2] - second.at[2]);

  return (width) => {
    const tall = Math.min(width * 0.95, 440);
    // One scale for every angle, so that the solid turns without swelling.
    const unit = Math.min((width / 2 - MARGIN) / chroma, (tall / 2 - MARGIN) / Math.max(chroma, height));
    const pixel = ([across, up]) => [round(width / 2 + across * unit), round(tall / 2 - up * unit)];
    const place = (lab) => pixel(project(lab));
    const radius = round(Math.max(1.2, Math.min(4.5, (unit * 42) / Math.sqrt(points.length))));
    const ring = (size) =>
      Array.from({ length: 72 }, (_, step) =>
        place([50, size * Math.cos((step * Math.PI) / 36), size * Math.sin((step * Math.PI) / 36)]),
      );
    const rings = [1, 2, 3].map((step) => step * RING_STEP).filter((size) => size <= chroma);
    const axes = [
      ["L*", [0, 0, 0], [105, 0, 0]],
      ["+a*", [50, -chroma, 0], [50, chroma, 0]],
      ["+b*", [50, 0, -chroma], [50, 0, chroma]],
    ];
    const svg = svgRoot(
      width,
      tall,
      rings.map((size) => s("polygon", { points: ring(size).join(" "), fill: "none", stroke: "#d4d4d4" })),
      axes.map(([, from, to]) => segment(...place(from), ...place(to), { stroke: "#a0a0a0" })),
      s(
        "g",
        { stroke: INK, "stroke-opacity": 0.45, "stroke-width": radius > 2 ? 0.5 : 0.2 },
        seen(points).map(({ at, hex, tip }) =>
          symbol("circle", ...pixel(at), radius, { fill: hex, "data-tip": tip }),
        ),
      ),
      axes.map(([name, , to]) =>
        haloText(place(to)[0], place(to)[1] - 8, name, { "text-anchor": "middle", fill: MUTED }),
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

/** Let the pointer and the arrow keys turn what is in `element`. `onTurn(angles, dragging)` should redraw it. */
export function makeRotatable(element, angles, onTurn) {
  let grip = null;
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
  element.addEventListener("pointermove", (event) => grip && onTurn(dragged(event), true));
  element.addEventListener("lostpointercapture", () => {
    grip = null;
    onTurn(angles(), false);
  });
  element.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_TURNS)) return;
    event.preventDefault();
    onTurn(moved(angles(), ...KEY_TURNS[event.key]), false);
  });
}
