// The tables of a fit.

import { badge, card, columns, disclosure, exportMenu, fmt, h, swatch, table } from "../../ui/index.js";
import { column, nearestHue } from "../memory/parts.js";

const MOST_OPEN_TABLES = 6;

const tenths = (value) => fmt.fixed(value, 1);
const rate = (value) => fmt.fixed(value, 3);
const MEASURES = [
  { key: "memory_sd", label: "Memory SD" },
  { key: "category_weight", label: "Weight", print: (value) => fmt.fixed(value, 2) },
  { key: "lapse", label: "Lapse", print: rate },
  { key: "similarity_scale", label: "Scale" },
  { key: "ll", label: "LL", print: tenths },
  { key: "ll_gain", label: "LL − null", print: (value) => fmt.signed(value, 1) },
  { key: "cv_ll", label: "CV LL", print: tenths },
  { key: "aic", label: "AIC", print: tenths },
  { key: "bic", label: "BIC", print: tenths },
  { key: "mse", label: "MSE" },
  { key: "subjects_best", label: "Best for", print: fmt.integer },
];
const BOUND_NAMES = { memory_sd: "SD", category_weight: "weight", lapse: "lapse", similarity_scale: "scale" };

const MODEL_NAMES = {
  null: "Null",
  all: "All categories",
  "all weighted": "All, weighted",
  swapped: "Swapped",
};

export const modelName = (model) => MODEL_NAMES[model] ?? model.replace(/^only/, "Only");
// A bare number, such as a set size, does not say what it is.
const named = (what, label) => (/^[\d.,-]+$/.test(label) ? `${what} ${label}` : label);
export const titleOf = ({ group, condition }) =>
  [named("Group", group), named("Condition", condition)]
    .filter((part) => part && part !== "all")
    .join(", ") || "All trials";
export const sameTrials = (one) => (other) =>
  one.condition === other.condition && (one.group ?? null) === (other.group ?? null);

export const tableCard = (title, result, name, ...children) =>
  card({ title, actions: [exportMenu({ result, table: name, name: title })] }, children);

const flags = ({ converged, on_bound: bounds, unconverged_refits: refits }) =>
  [
    !converged && badge("not converged", "error"),
    ...bounds.map((name) => badge(`${BOUND_NAMES[name]} at bound`, "warning")),
    refits > 0 && badge(`${fmt.count(refits, "refit")} not converged`, "warning"),
  ].map((flag) => flag && h("span", { class: "fit-interval" }, flag));

/** The same decimals down a column: enough for three digits of its middle value. */
function evenly(values) {
  const sizes = values
    .filter(Boolean)
    .map(Math.abs)
    .sort((a, b) => a - b);
  const decimals = 2 - Math.floor(Math.log10(sizes[sizes.length >> 1] ?? 1));
  return (value) => (decimals > 7 ? fmt.number(value) : fmt.fixed(value, Math.max(decimals, 0)));
}

/** A column for each measure that some row has, with its interval below and the winner in bold. */
const measureColumns = (rows, best = {}) =>
  MEASURES.filter(({ key }) => rows.some((row) => typeof row[key] === "number")).map(
    ({ key, label, print = evenly(column(rows, key)) }) => ({
      key,
      label,
      render(row) {
        if (key === "category_weight" && row.model === "all") return "1, fixed";
        const interval =
          key === "cv_ll" && row.cv_gain_se
            ? `${fmt.signed(row.cv_gain, 1)} ± ${tenths(row.cv_gain_se)}`
            : row.intervals?.[key]?.map((end) => print(end)).join(" to ");
        return [
          best[key] === row.model ? h("strong", print(row[key])) : print(row[key]),
          interval && h("span", { class: "fit-interval muted" }, interval),
        ];
      },
    }),
  );

const MODEL = {
  key: "model",
  label: "Model",
  render: (row) => [h("span", { class: "fit-name" }, modelName(row.model)), flags(row)],
};

export const winnerOf = ({ best }) => best.bic ?? best.mse;

export const comparisonTables = ({ verdicts, fits }) =>
  verdicts.map((verdict) => {
    const rows = fits.filter(sameTrials(verdict));
    const models = h(
      "div",
      { class: "fit-comparison" },
      table({
        caption: `Models of ${titleOf(verdict)}`,
        columns: [MODEL, ...measureColumns(rows, verdict.best)],
        rows,
        highlight: ({ model }) => model === winnerOf(verdict),
      }),
    );
    if (verdicts.length > MOST_OPEN_TABLES) return disclosure(titleOf(verdict), models);
    return [verdicts.length > 1 && h("h3", titleOf(verdict)), models];
  });

export const subjectTable = ({ subjects, verdicts }) =>
  table({
    caption: "Each subject's fits",
    columns: [
      verdicts.length > 1 && { label: "Trials of", value: titleOf },
      { key: "subject", label: "Subject" },
      MODEL,
      ...measureColumns(subjects),
    ],
    rows: subjects,
    pageSize: 40,
  });

export const categoryTable = (categories, { spectrum }) =>
  table({
    caption: "Categories",
    columns: [
      { key: "name", label: "Category", render: ({ name, hex }) => [hex && swatch(hex), name] },
      { key: "mean", label: "Prototype" },
      spectrum && { label: "Nearest hue", value: ({ mean }) => nearestHue(spectrum, mean) },
      { key: "sd", label: "SD" },
      { key: "prior", label: "Prior" },
    ],
    rows: categories,
  });

const anovaTable = (rows, printed) =>
  table({
    caption: "Repeated-measures ANOVA",
    columns: [
      { key: "effect", label: "Effect" },
      { label: "df", value: (row) => `${row.df}, ${row.df_error}` },
      { key: "f", label: "F" },
      printed && { label: "F, printed", numeric: true, render: ({ effect }) => printed(effect) },
      { key: "p", label: "p", format: fmt.p },
    ],
    rows,
  });

const magnitudeTable = (rows) =>
  table({
    caption: "Mean size of the bias",
    columns: [
      { label: "Condition", value: titleOf },
      { key: "observed", label: "|Mean bias|", format: evenly(column(rows, "observed")) },
      { key: "noise_alone", label: "From noise alone", format: evenly(column(rows, "observed")) },
    ],
    rows,
  });

const tTestTable = (rows, spectrum) =>
  table({
    caption: "Paired t-tests",
    columns: [
      {
        key: "target",
        label: "Target",
        format: (at) => (spectrum ? nearestHue(spectrum, at) : fmt.number(at, 4)),
      },
      { key: "difference", label: "Difference in |bias|", format: evenly(column(rows, "difference")) },
      { key: "t", label: `t(${rows[0].df})`, format: (value) => fmt.fixed(value, 2) },
      { key: "p", label: "p", format: fmt.p },
      { key: "p_bonferroni", label: "p, Bonferroni", format: fmt.p },
    ],
    rows,
    pageSize: 20,
    highlight: (row) => row.significant,
  });

/** The ANOVA and the t-tests of the size of the bias. `printed(effect)` adds a paper's F values. */
export function magnitudeCard(result, { spectrum, printed }) {
  const { anova, t_tests: tests } = result;
  const sources = [
    { label: "ANOVA", result, table: "anova" },
    { label: "means", result, table: "magnitudes" },
    { label: "t-tests", result, table: tests.length > 0 && "t_tests" },
  ];
  return card(
    { title: "Size of the bias", actions: [exportMenu({ name: "Size of the bias", sources })] },
    columns(anovaTable(anova, printed), magnitudeTable(result.magnitudes)),
    h(
      "p",
      { class: "hint" },
      "Repeated-measures ANOVA of each subject's |mean bias| by condition and hue, uncorrected for sphericity. Noise alone raises |mean bias|, so an effect of condition does not by itself show more bias. The last row, on the bias with its sign, is free of that.",
    ),
    tests.length > 0 &&
      disclosure(
        `Paired t-tests, ${tests[0].second} less ${tests[0].first}: ${tests.filter((test) => test.significant).length} of ${tests.length} significant`,
        tTestTable(tests, spectrum),
      ),
  );
}
