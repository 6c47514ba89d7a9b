// How a bound on W is printed and drawn.

import { band, dots, facets, labels, line, plot, ruleY } from "../../charts/index.js";
import { badge, fmt } from "../../ui/index.js";

const TOLERANCE = 0.001;
export const SAME_W = 1e-6;
const DIGITS = 4;
// A log axis has no room for a gap of zero.
const LEAST_GAP = TOLERANCE / 10;
const DECADES = [0.001, 0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6];

export const printW = (w) => fmt.fixed(w, DIGITS);

/** Rounded up, so that the printed number is a bound too. */
export const printBound = (bound) => printW(Math.ceil(bound * 10 ** DIGITS) / 10 ** DIGITS);

export const provedMark = ({ proved, gap }) =>
  proved ? badge("proved optimal", "good") : badge(`gap ${printBound(gap)}`, "warning");

export function closingChart(trace) {
  // The bound before any work is so loose that it would flatten the rest.
  const shown = trace.length > 3 ? trace.slice(1) : trace;
  const [steps, lower, upper] = ["steps", "w", "upper_bound"].map((key) => shown.map((point) => point[key]));
  const gaps = shown.map(({ w, upper_bound }) => Math.max(upper_bound - w, LEAST_GAP));
  const x = { label: "Solver steps", domain: [0, Math.max(100, steps.at(-1))] };
  const room = Math.max(upper[0] - lower[0], TOLERANCE) * 0.08;
  const latest = (y) => dots({ x: [steps.at(-1)], y: [y.at(-1)], r: 3 });
  const bounds = plot({
    x,
    y: { label: "W", domain: [lower[0] - room, upper[0] + room] },
    legend: false,
    height: 240,
    marks: [
      band({ x: steps, low: lower, high: upper, opacity: 0.1 }),
      line({ x: steps, y: lower, label: "Best partition" }),
      line({ x: steps, y: upper, label: "Upper bound" }),
      latest(lower),
      latest(upper),
    ],
  });
  const gap = plot({
    x,
    y: {
      label: "Upper bound − W",
      type: "log",
      ticks: DECADES,
      domain: [LEAST_GAP / 2, Math.max(gaps[0], 0.01) * 2],
    },
    height: 240,
    marks: [
      ruleY({ y: TOLERANCE, dash: "3 3" }),
      labels({ x: [0], y: [TOLERANCE], text: ["proved below this"], dx: 6, dy: -6, anchor: "start" }),
      line({ x: steps, y: gaps, name: "Gap" }),
      latest(gaps),
    ],
  });
  const panels = [
    { title: "The optimum lies between", chart: bounds },
    { title: "The gap", chart: gap },
  ];
  return facets(panels, { minWidth: 300, legend: true });
}
