// The paper's three tables, and the numbers in its text.

import { badge, card, exportMenu, fmt, h, href, table } from "../../ui/index.js";
import { formatIndex, formatW, indexColumns, INDICES } from "../languages/indices.js";
import { languagePath } from "../languages/ids.js";

const METHODS = { rkk: "RKK", pso: "PSO", pam: "PAM", cec: "CEC" };

const tableCard = (result, name, title, note, options) =>
  card(
    { title, actions: exportMenu({ result, table: name, name: title }) },
    table({ caption: title, rows: result[name], ...options }),
    note && h("p", { class: "hint prose" }, note),
  );

const formatRow = (value) => fmt.number(value, value < 10 ? 3 : 4);

/** `settingsOf(row)` gives the settings of that row's map, which its link keeps. */
const nameColumn = (settingsOf) => ({
  key: "name",
  label: "Language",
  render: (row) =>
    row.id ? h("a", { href: href(languagePath(row.id), settingsOf(row)) }, row.name) : row.name,
});

export const textCard = (result) =>
  tableCard(result, "rows", "The numbers in the paper's text", null, {
    // Without a language in French's place, the table of eleven-term languages shows these.
    rows: result.rows.filter(({ published, computed }) => published !== null && computed !== null),
    columns: [
      { label: "Quantity", render: ({ label }) => label },
      { label: "Published", numeric: true, render: ({ published }) => formatRow(published) },
      {
        label: "Computed",
        numeric: true,
        render: ({ computed }) => h("strong", formatRow(computed)),
      },
      { label: "Note", render: ({ note }) => h("span", { class: "muted" }, note) },
    ],
  });

export const methodsCard = (result) =>
  tableCard(
    result,
    "table1",
    "Table 1. W for each method",
    "RKK is Regier, Kay and Khetarpal's greedy search, the best of 20 starts; PSO the paper's particle swarm; PAM the best of 2,500 starts; CEC cross-entropy clustering. PAM and CEC optimize their own criteria, not W, and choose among their starts by those. Bold reaches the best W known.",
    {
      columns: [
        { key: "k", label: "k" },
        ...Object.entries(METHODS).map(([key, label]) => ({
          key,
          label,
          format: (w, row) => (formatW(w) === formatW(row.optimum) ? h("strong", formatW(w)) : formatW(w)),
        })),
        { key: "optimum", label: "Best known", format: formatW },
        {
          label: "Proof",
          render: ({ proved }) => (proved ? badge("proved optimal", "good") : badge("open")),
        },
      ],
    },
  );

export const sixTermCard = (result, settings) =>
  tableCard(
    result,
    "table2_with_mean",
    "Table 2. The six-term languages against the solution for k = 6",
    null,
    {
      rows: [...result.table2, result.table2_mean],
      highlight: (row) => !row.id,
      columns: [
        nameColumn(() => settings.wcs),
        ...indexColumns(),
        { key: "random_lower", label: "Beats on W, of 1,000" },
        { key: "best_shift", label: "Best rotation", format: (shift) => fmt.signed(shift, 0) },
      ].map((column) => ({ ...column, sortable: false })),
    },
  );

export function elevenTermCard(result, settings) {
  const { eleven, french, published_french } = result;
  const published = { name: "French, as published", ...published_french };
  const rows = [published, french, ...eleven.filter(({ id }) => id !== french.id)];
  return tableCard(
    result,
    "french",
    "The analysis of French, on the languages at hand",
    `Each map is compared with the solution for as many categories. Higher is closer, except for ${INDICES.sj.short} and ${INDICES.vi.short}.`,
    {
      rows,
      highlight: (row) => row === french,
      columns: [
        nameColumn((row) => (row === french ? settings.french : settings.wcs)),
        rows.some(({ k }) => k && k !== 11) && { key: "k", label: "Terms" },
        french.chips < 330 && { key: "chips", label: "Chips" },
        ...indexColumns((index, value) => (index === "sj" ? formatIndex(index, value) : fmt.fixed(value, 2))),
        { key: "random_higher", label: "Random with higher W" },
        { key: "better_rotations", label: "Rotations with higher W" },
      ],
    },
  );
}

export const closerCard = (result) =>
  tableCard(
    result,
    "table3",
    "Table 3. Random clusterings, of 1,000, closer to the solution than the languages are",
    "A group is represented by its mean on each index. The paper's text gives about 500 on three indices and about 750 on the other three for French, and a small minority for its six-term languages.",
    {
      columns: [
        { key: "name", label: "Languages" },
        { key: "k", label: "k" },
        ...indexColumns((_, count) => fmt.integer(count)),
      ],
    },
  );
