// The figures of a fit, which the recomputed paper draws with too.

import {
  DASHES,
  dots,
  facets,
  INK,
  labels,
  line,
  MUTED,
  plot,
  ruleX,
  ruleY,
  SERIES,
  SHAPES,
} from "../../charts/index.js";
import { fmt } from "../../ui/index.js";
import { hueAxis } from "../memory/charts.js";
import { column } from "../memory/parts.js";

const MODEL_NAMES = {
  null: "Null",
  all: "All categories",
  "all weighted": "All, weighted",
  swapped: "Swapped",
};
const MODEL_STYLES = {
  null: { color: "#8c8c8c", dash: DASHES[1], shape: "square" },
  all: { color: SERIES[2], shape: "diamond" },
  "all weighted": { color: SERIES[1] },
  swapped: { color: SERIES[1], dash: DASHES[3], shape: "triangle" },
};
const OTHER_COLORS = [SERIES[3], SERIES[6], SERIES[4], SERIES[5], "#6b4c9a", "#7a5230"];
// A wheel's hues are not known, but a term that names a color can be drawn in it.
const TERM_COLORS = new Map(
  Object.entries({
    red: "#c8323a",
    pink: "#dd7ba5",
    orange: "#e07b1a",
    yellow: "#c2a800",
    brown: "#7a5230",
    green: "#2e9150",
    blue: "#2a6fbb",
    purple: "#7d4fa8",
  }),
);

export const modelName = (model) => MODEL_NAMES[model] ?? model.replace(/^only/, "Only");
// A bare number, such as a set size, does not say what it is.
const named = (what, label) => (/^[\d.,-]+$/.test(label) ? `${what} ${label}` : label);
export const titleOf = ({ group, condition }) =>
  [named("Group", group), named("Condition", condition)]
    .filter((part) => part && part !== "all")
    .join(", ") || "All trials";
export const sameTrials = (one) => (other) =>
  one.condition === other.condition && (one.group ?? null) === (other.group ?? null);

export const categoryColor = ({ name, hex }) => hex ?? TERM_COLORS.get(name.toLowerCase()) ?? MUTED;

function modelStyle(model, models) {
  // In gray print, only the dashes tell the two apart.
  if (model === "all" && models.includes("all weighted")) return { ...MODEL_STYLES.all, dash: "10 3" };
  const index = models.filter((other) => !MODEL_STYLES[other]).indexOf(model);
  const own = TERM_COLORS.get(model.replace(/^only /, "").toLowerCase());
  const color = own ?? OTHER_COLORS[index % OTHER_COLORS.length];
  return MODEL_STYLES[model] ?? { color, dash: DASHES[2 + (index % 2)] };
}

export function stimulusAxis({ spectrum, domain, period, unit }) {
  if (spectrum) return { ...hueAxis(spectrum), domain };
  if (!period) return { label: "Stimulus", domain };
  const parts = period === 360 ? 6 : 4;
  const ticks = Array.from({ length: parts + 1 }, (_, index) => (period * index) / parts);
  return { label: `Hue (${unit})`, domain, ticks, format: (value) => fmt.number(value, 3) };
}

export const prototypeRules = (categories) =>
  categories.map((category, index) =>
    ruleX({
      x: category.mean,
      color: categoryColor(category),
      dash: "2 3",
      text: category.name,
      row: index % 2,
    }),
  );

export const observedBias = (rows, rest) =>
  dots({
    x: column(rows, "target"),
    y: column(rows, "bias"),
    error: column(rows, "se"),
    r: rows.length > 30 ? 2.5 : 3.25,
    color: INK,
    tips: rows.map(
      ({ bias, se, n }) => `Bias ${fmt.number(bias)} ± ${fmt.number(se, 2)}\n${fmt.count(n, "trial")}`,
    ),
    ...rest,
  });

/** One range for every panel, with room above for the names of the prototypes. */
export function biasDomain(observed, curves) {
  const values = [
    0,
    ...observed.flatMap(({ bias, se }) => [bias - (se ?? 0), bias + (se ?? 0)]),
    ...curves.flatMap(({ bias }) => bias),
  ];
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const span = high - low || 1;
  return [low - 0.04 * span, high + 0.16 * span];
}

/** The categories' own curves over the answers that they came from. */
export function categoryChart(axis, categories, { measure, x, goodness, applicability, observed }, ...marks) {
  const [label, curves] = measure === "naming" ? ["Share of answers", applicability] : ["Goodness", goodness];
  return plot({
    x: stimulusAxis(axis),
    y: { label, domain: [0, 1.16], ticks: [0, 0.5, 1] },
    height: 220,
    legend: false,
    marks: [
      marks,
      categories.map((category, index) => {
        const [color, points] = [
          categoryColor(category),
          observed.filter(({ term }) => term === category.name),
        ];
        return [
          points.length > 0 &&
            dots({
              x: column(points, "stimulus"),
              y: column(points, "value"),
              error: column(points, "se"),
              r: points.length > 40 ? 1.75 : 3,
              shape: SHAPES[index % SHAPES.length],
              color,
              label: category.name,
            }),
          line({ x, y: curves[index], color, label: category.name, dash: DASHES[index % DASHES.length] }),
        ];
      }),
      labels({
        x: column(categories, "mean"),
        y: categories.map(() => 1),
        text: column(categories, "name"),
        dy: -12,
        size: 12,
      }),
    ],
  });
}

const MEAN_NAMES = { across: "Across", good: "Good exemplar", poor: "Poor exemplar" };

export function accuracyChart({ verdicts, observed, predicted, method, provenance }, shown) {
  const models = [...new Set(column(predicted, "model"))];
  const key = method === "binomial" ? "p_correct" : "range_matched";
  const names = (rows) =>
    rows.map(({ label }) => (provenance.request.means_by === "class" ? MEAN_NAMES[label] : label));
  const drawn = predicted.filter(({ model }) => shown.includes(model));
  const values = [
    ...observed.flatMap(({ accuracy, se }) => [accuracy - (se ?? 0), accuracy + (se ?? 0)]),
    ...column(drawn, key).filter((value) => value !== null),
  ];
  const domain = [
    values.reduce((a, b) => Math.min(a, b)) - 0.01,
    values.reduce((a, b) => Math.max(a, b)) + 0.01,
  ];
  function panel(verdict) {
    const seen = observed.filter(sameTrials(verdict));
    const series = [...Map.groupBy(drawn.filter(sameTrials(verdict)), ({ model }) => model)];
    const crowded = seen.length > 20;
    const dodge = (place) => (crowded ? undefined : [place, series.length + 1]);
    const r = crowded ? 2.5 : 4;
    return plot({
      x: {},
      y: { label: "Proportion correct", domain },
      height: 240,
      legend: false,
      marks: [
        dots({
          x: names(seen),
          y: column(seen, "accuracy"),
          error: column(seen, "se"),
          color: INK,
          r,
          label: "Observed",
          dodge: dodge(0),
        }),
        series.map(([model, rows], place) =>
          dots({
            x: names(rows),
            y: column(rows, key),
            label: modelName(model),
            ...modelStyle(model, models),
            hollow: model !== "all",
            r,
            dodge: dodge(place + 1),
          }),
        ),
      ],
    });
  }
  return facets(
    verdicts.map((verdict) => ({ title: titleOf(verdict), chart: panel(verdict) })),
    { minWidth: observed.length > 6 * verdicts.length ? 640 : 300, legend: true },
  );
}

/** Each subject's gain over the null model, under the model that has every category. */
export function subjectChart({ verdicts, subjects }, model) {
  const fewNames = (rows) => rows.length <= 30 && rows.every(({ subject }) => subject.length <= 8);
  const panel = (rows) =>
    plot({
      x: fewNames(rows)
        ? { label: "Subject", type: "band" }
        : { label: "Subjects, in order of gain", ticks: [] },
      y: { label: "LL gain over null", zero: true },
      height: 210,
      marks: [
        ruleY({ y: 0 }),
        dots({
          x: rows.map(({ subject }, rank) => (fewNames(rows) ? subject : rank)),
          y: column(rows, "ll_gain"),
          color: INK,
          tips: rows.map(
            (row) =>
              `${row.subject}\nGain ${fmt.signed(row.ll_gain, 1)}\nMemory SD ${fmt.number(row.memory_sd)}`,
          ),
        }),
      ],
    });
  const panels = verdicts.map((verdict) => {
    const rows = subjects.filter((row) => row.model === model && sameTrials(verdict)(row));
    return (
      rows.length > 0 && {
        title: titleOf(verdict),
        chart: panel(rows.toSorted((a, b) => a.ll_gain - b.ll_gain)),
      }
    );
  });
  return facets(panels, { minWidth: 340 });
}
