// The tables of a fit's categories, and of the paper's tests of |mean bias|.

import { card, columns, disclosure, exportMenu, fmt, h, swatch, table } from "../../ui/index.js";
import { column, nearestHue } from "../memory/parts.js";
import { titleOf } from "./conditions.js";

export const tableCard = (title, result, name, ...children) =>
  card({ title, actions: [exportMenu({ result, table: name, name: title })] }, children);

/** The same decimals down a column: enough for three digits of its middle value. */
export function evenly(values) {
  const sizes = values
    .filter(Boolean)
    .map(Math.abs)
    .sort((a, b) => a - b);
  const decimals = 2 - Math.floor(Math.log10(sizes[sizes.length >> 1] ?? 1));
  return (value) => (decimals > 7 ? fmt.number(value) : fmt.fixed(value, Math.max(decimals, 0)));
}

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

const magnitudeTable = (result, rows = result.magnitudes) =>
  table({
    caption: "Mean size of the bias",
    columns: [
      { label: "Condition", value: (row) => titleOf(result, row) },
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
    columns(anovaTable(anova, printed), magnitudeTable(result)),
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
