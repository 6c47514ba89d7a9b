// The figures of the Reconstruction page.

import {
  arrow,
  band,
  custom,
  DASHES,
  facets,
  INK,
  labels,
  line,
  MUTED,
  plot,
  SERIES,
} from "../../charts/index.js";
import { fmt, s } from "../../ui/index.js";

const HEADROOM = 1.22;

export const CLASS_NAMES = { across: "Across the boundary", good: "Good exemplar", poor: "Poor exemplar" };

export function hueAxis(
  { hues, value, chroma },
  label = `Munsell hue, at value ${value} and chroma ${chroma}`,
) {
  const column = (key) => hues.map((hue) => hue[key]);
  return {
    label,
    domain: [0, 1],
    strip: { positions: column("position"), colors: column("hex"), labels: column("hue") },
  };
}

export const nearestHue = ({ hues }, at) =>
  hues.reduce((best, hue) => (Math.abs(hue.position - at) < Math.abs(best.position - at) ? hue : best)).hue;

const colorOf = (category, index) => category.hex ?? SERIES[(index + 1) % SERIES.length];
const dashOf = (index) => DASHES[index % DASHES.length];

const filled = (x, y, color, rest) => [
  band({ x, low: 0, high: y, color, opacity: 0.14, label: rest?.label }),
  line({ x, y, color, ...rest }),
];

const categoryNames = (categories, y) =>
  labels({
    x: categories.map(({ mean }) => mean),
    y: categories.map(() => y),
    text: categories.map(({ name }) => name),
    dy: -9,
    size: 12,
  });

export function categoryChart({ spectrum, stimuli, categories, goodness, applicability }) {
  const panel = (label, curves) =>
    plot({
      x: hueAxis(spectrum),
      y: { label, domain: [0, 1.16], ticks: [0, 0.5, 1] },
      height: 190,
      legend: false,
      marks: [
        categories.map((category, index) =>
          filled(stimuli, curves[index], colorOf(category, index), {
            label: category.name,
            dash: dashOf(index),
          }),
        ),
        categoryNames(categories, 1),
      ],
    });
  return facets(
    [
      { title: "How good an example is each hue?", chart: panel("Goodness", goodness) },
      { title: "Which category applies?", chart: panel("Applicability π", applicability) },
    ],
    { minWidth: 320, legend: categories.length > 3 },
  );
}

export function posteriorChart({ spectrum, categories, densities: [density] }, onPick) {
  const { x, stimulus, reconstruction } = density;
  const peak = Math.max(...density.posterior, ...density.memory, ...density.categories.flat());
  return plot({
    x: hueAxis(spectrum),
    y: { label: "Probability density", domain: [0, peak * HEADROOM] },
    height: 240,
    onPick,
    marks: [
      categories.map((category, index) =>
        filled(x, density.categories[index], colorOf(category, index), {
          label: category.name,
          dash: dashOf(index),
          width: 1.25,
        }),
      ),
      filled(x, density.memory, "#8c8c8c", { label: "Memory trace", width: 1.25 }),
      line({ x, y: density.posterior, color: INK, width: 2.25, label: "Reconstruction (posterior)" }),
      pull(stimulus, reconstruction, peak * 1.08, "stimulus"),
    ],
  });
}

/** A stimulus as a vertical line, and an arrow to where it is remembered. */
const pull = (stimulus, remembered, level, text, side = 0) => [
  custom(({ x, y, bottom }) => {
    const [from, to, up] = [x(stimulus), x(remembered ?? stimulus), y(level)];
    return [
      s("path", {
        d: `M${from} ${bottom}V${up}`,
        stroke: remembered === null ? MUTED : INK,
        "stroke-width": 1.25,
      }),
      Math.abs(to - from) > 1 && [
        arrow(from, up, to, up, { "stroke-width": 1.5 }),
        s("path", { d: `M${to} ${bottom}V${up}`, stroke: INK, "stroke-dasharray": "1.5 3" }),
      ],
    ];
  }),
  labels({ x: [stimulus], y: [level], text, dx: side * 2 * text.length, dy: -10 }),
];

const pairPanel = ({ spectrum, stimuli, categories, goodness }, height, marks) =>
  plot({
    x: hueAxis(spectrum),
    y: { label: "Goodness", domain: [0, 1.16], ticks: [0, 0.5, 1] },
    height,
    legend: false,
    marks: [
      categories.map((category, index) =>
        filled(stimuli, goodness[index], colorOf(category, index), {
          name: category.name,
          dash: dashOf(index),
          width: 1.25,
        }),
      ),
      categoryNames(categories, 1),
      marks,
    ],
  });

export const distinctnessChart = (model, pair) =>
  pairPanel(model, 210, [
    pull(pair.target, pair.reconstruction, 0.7, "A"),
    pull(pair.distractor, pair.reconstruction_reversed, 0.7, "B"),
  ]);

export function orderChart(model, pair) {
  function panel(target, distractor, remembered, kind, correct) {
    const side = Math.sign(target - distractor);
    return {
      title: `${CLASS_NAMES[kind] ?? "No category"}: ${fmt.percent(correct, 1)} correct`,
      chart: pairPanel(model, 200, [
        pull(distractor, null, 0.35, "distractor", -side),
        pull(target, remembered, 0.7, "target", side),
      ]),
    };
  }
  const panels = [
    panel(pair.target, pair.distractor, pair.reconstruction, pair.pair_class, pair.p_correct),
    panel(pair.distractor, pair.target, pair.reconstruction_reversed, pair.class_reversed, pair.p_reversed),
  ];
  return facets(pair.pair_class === "poor" ? panels.reverse() : panels, { minWidth: 320 });
}
