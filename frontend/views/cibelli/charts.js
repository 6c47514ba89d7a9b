// The data figures of Cibelli et al. (2016), redrawn.

import {
  bars,
  DASHES,
  facets,
  INK,
  labels,
  line,
  plot,
  ruleX,
  ruleY,
  SERIES,
  spanX,
  stacked,
} from "../../charts/index.js";
import { fmt } from "../../ui/index.js";
import { biasDomain, categoryChart, categoryColor, observedBias, prototypeRules } from "../fit/charts.js";
import { hueAxis } from "../memory/charts.js";
import { column } from "../memory/parts.js";

export const MODELS = { null: "Null", "only green": "Green", "only blue": "Blue", all: "2-category" };
export const PROCEDURES = {
  released: "Released code",
  "as stated": "As stated",
  "no categories": "No categories",
};
const PROCEDURE_COLORS = { released: SERIES[1], "as stated": SERIES[2], "no categories": "#666666" };
const CONDITIONS = { simultaneous: { color: INK }, delayed: { color: SERIES[2], shape: "square" } };

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

const only = (rows, condition) => rows.filter((row) => row.condition === condition);

export function figure4({
  spectrum,
  categories,
  category_curves: curves,
  observed,
  focused_range: focused,
  t_tests: tests,
}) {
  const targets = column(observed, "target");
  const [low, high] = biasDomain(observed, []);
  const starred = column(
    tests.filter((test) => test.significant),
    "target",
  );
  const shade = (from, to) => spanX({ from, to, opacity: 0.05 });
  return stacked(
    categoryChart(
      { spectrum, domain: [0, 1] },
      categories,
      curves,
      shade(Math.min(...targets), Math.max(...targets)),
    ),
    plot({
      x: hueAxis(spectrum),
      y: { label: "Bias", domain: [low, high] },
      marks: [
        shade(...focused),
        ruleY({ y: 0, color: "#bbbbbb" }),
        prototypeRules(categories),
        Object.entries(CONDITIONS).map(([condition, style]) => {
          const rows = only(observed, condition);
          return [
            line({
              x: column(rows, "target"),
              y: column(rows, "bias"),
              color: style.color,
              width: 1.25,
              name: capital(condition),
            }),
            observedBias(rows, { ...style, label: capital(condition) }),
          ];
        }),
        labels({ x: starred, y: starred.map(() => low), text: "∗", size: 16, dy: -8 }),
      ],
    }),
  );
}

export function figure5({ spectrum, categories, observed, curves, focused_range: [from, to] }) {
  const focused = observed.filter(({ target }) => target <= to);
  const y = { label: "Bias", domain: biasDomain(focused, curves) };
  function panel(model, condition) {
    const curve = (name, style) =>
      only(curves, condition)
        .filter((each) => each.model === name)
        .map(({ target, bias }) => line({ x: target, y: bias, width: 2, ...style }));
    return plot({
      x: { ...hueAxis(spectrum), label: null, domain: [from - 0.015, to + 0.015] },
      y,
      height: 190,
      legend: false,
      marks: [
        ruleY({ y: 0, color: "#cccccc" }),
        prototypeRules(categories),
        observedBias(only(focused, condition), { label: "Observed", r: 2.75 }),
        curve(model, { label: "Model, released likelihood", color: PROCEDURE_COLORS.released }),
        curve(`${model}, as stated`, {
          label: "Model, as stated",
          color: PROCEDURE_COLORS["as stated"],
          dash: true,
        }),
      ],
    });
  }
  const panels = Object.entries(MODELS).flatMap(([model, name]) =>
    Object.keys(CONDITIONS).map((condition) => ({
      title: `${name} model, ${condition}`,
      chart: panel(model, condition),
    })),
  );
  return facets(panels, { columns: 2, minWidth: 300, legend: true });
}

export function figure6({ spectrum, languages, probed }) {
  const panel = ({ categories, boundary, boundary_hue: hue, x, applicability }) =>
    plot({
      x: hueAxis(spectrum),
      y: { label: "Applicability π", domain: [0, 1.2], ticks: [0, 0.5, 1] },
      height: 200,
      legend: false,
      marks: [
        probed.map(([from, to]) => spanX({ from, to, opacity: 0.05 })),
        ruleX({ x: boundary, dash: true, text: hue }),
        categories.map((category, index) => {
          const style = { x, color: categoryColor(category), name: category.name };
          return [
            ruleX({ x: category.mean, color: style.color, dash: DASHES[3], text: category.name }),
            line({
              ...style,
              y: applicability.released[index],
              width: 1.75,
              dash: DASHES[2],
              name: `${category.name}, released`,
            }),
            line({ ...style, y: applicability["as stated"][index], width: 2.25 }),
          ];
        }),
      ],
    });
  const legend = [
    { label: PROCEDURES["as stated"], color: INK, symbol: "line" },
    { label: PROCEDURES.released, color: INK, symbol: "line", dash: DASHES[2] },
  ];
  return facets(
    languages.map((language) => ({ title: language.title, chart: panel(language) })),
    { columns: 1, legend },
  );
}

export const sameData = (data) => (fit) =>
  fit.comparison === data.comparison && fit.speakers === data.speakers;

export const dataName = ({ speakers, comparison }) =>
  `${capital(speakers)} speakers${comparison && comparison !== speakers ? ` (${capital(comparison)} comparison)` : ""}`;

/** Figs 7 and 9: observed accuracy beside each procedure's. */
export function accuracyBars({ observed, fits }, { raw, swapped }) {
  function panel(data) {
    const shown = fits
      .filter(sameData(data))
      .filter(({ model }) => !model || (model !== data.speakers) === Boolean(swapped));
    const x = data.labels.map(capital);
    const dodge = (place) => [place, shown.length + 1];
    return plot({
      x: {},
      y: { label: "Proportion correct", domain: [0.4, 1] },
      height: 240,
      legend: false,
      marks: [
        bars({ x, y: data.observed, error: data.se, label: "Observed", color: "#b0b0b0", dodge: dodge(0) }),
        shown.map((fit, place) =>
          bars({
            x,
            y: raw ? fit.raw : fit.range_matched,
            label: PROCEDURES[fit.procedure],
            color: PROCEDURE_COLORS[fit.procedure],
            hollow: !fit.model,
            dodge: dodge(place + 1),
            tips: x.map(
              (name, at) =>
                `${PROCEDURES[fit.procedure]}\n${name}\nMatched ${fmt.fixed(fit.range_matched[at], 3)}, raw ${fmt.fixed(fit.raw[at], 4)}`,
            ),
          }),
        ),
        ruleY({ y: 0.5, dash: "2 3" }),
      ],
    });
  }
  return facets(
    observed.map((data) => ({ title: dataName(data), chart: panel(data) })),
    { minWidth: observed.length > 3 ? 340 : 220, legend: true },
  );
}
