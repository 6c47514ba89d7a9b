// A finished sweep: the heat map, the assumptions ranked, and every cell.

import { dots, facets, heatmap, munsellGrid, plot } from "../../charts/index.js";
import {
  card,
  exportMenu,
  figure,
  fmt,
  h,
  href,
  select,
  setChildren,
  stats,
  table,
  toolbar,
} from "../../ui/index.js";
import { partitionId } from "../languages/ids.js";
import { AXES, NAMES } from "./settings.js";

const MEASURES = {
  ari: { label: "ARI", closer: "higher" },
  nmi: { label: "NMI", closer: "higher" },
  jaccard: { label: "Jaccard", closer: "higher" },
  fm: { label: "Fowlkes-Mallows", closer: "higher" },
  vi: { label: "VI", closer: "lower" },
  sj: { label: "Split/join", closer: "lower", digits: 0 },
};
const ASSUMPTIONS = ["s_weight", "similarity_scale", "color_space", "palette"];
const TABLES = [
  { label: "Each cell and language", table: "comparisons" },
  { label: "Cells", table: "cells" },
  { label: "Assumptions", table: "assumptions" },
];
const MOST_MAPS = 12;

const named = (value) => NAMES[value] ?? String(value);
const print = (measure) => (value) => fmt.fixed(value, MEASURES[measure].digits ?? 3);
const describe = (row) =>
  `weight ${row.s_weight}, scale ${row.similarity_scale}, ${named(row.color_space)}, ${named(row.palette)}`;
const isPapers = (row) =>
  row.s_weight === 1 &&
  row.similarity_scale === 0.001 &&
  row.color_space === "cielab" &&
  row.palette === "chips";

function ranked({ assumptions }, measure) {
  const sign = MEASURES[measure].closer === "higher" ? -1 : 1;
  return assumptions.filter((row) => row[measure] !== null).sort((a, b) => sign * (a[measure] - b[measure]));
}

function summary(result, measure) {
  const order = ranked(result, measure);
  const papers = order.findIndex(isPapers);
  const score = (row) => `${MEASURES[measure].label} ${print(measure)(row[measure])}`;
  return stats([
    order.length > 0 && {
      label: "Most like the languages",
      value: score(order[0]),
      note: describe(order[0]),
    },
    papers >= 0 && {
      label: "The paper's assumptions",
      value: score(order[papers]),
      note: `rank ${papers + 1} of ${order.length}`,
    },
    {
      label: "Cells",
      value: fmt.integer(result.cells.length),
      note: fmt.count(result.comparisons.length, "comparison"),
    },
  ]);
}

function heatChart(result, rows, columns, measure) {
  const [y, x] = [rows, columns].map((name) => result.axes.find((axis) => axis.name === name));
  const means = new Map(
    result.means.flatMap((mean) => [
      [[mean.row_axis, mean.row, mean.column_axis, mean.column].join("\n"), mean],
      [[mean.column_axis, mean.column, mean.row_axis, mean.row].join("\n"), mean],
    ]),
  );
  const grid = y.values.map((row) =>
    x.values.map((column) => means.get([rows, row, columns, column].join("\n"))),
  );
  const { label, closer } = MEASURES[measure];
  const [across, down] = [x, y].map((axis) => axis.labels.map(named));
  const tip = (mean, row, column) =>
    `${down[row]}, ${across[column]}\n${label} ${print(measure)(mean[measure])} over ${fmt.count(mean.comparisons, "comparison")}`;
  return plot({
    x: { label: AXES[columns] },
    y: { label: AXES[rows] },
    height: Math.max(200, y.values.length * (y.values.length > 12 ? 16 : 40) + 60),
    marks: [
      heatmap({
        x: across,
        y: down,
        values: grid.map((cells) => cells.map((mean) => mean?.[measure] ?? null)),
        label: `Mean ${label} (${closer} is closer)`,
        format: print(measure),
        tips: grid.map((cells, row) => cells.map((mean, column) => mean && tip(mean, row, column))),
      }),
    ],
  });
}

function bestMaps(result, best, chips) {
  const cells = result.cells.filter((cell) => ASSUMPTIONS.every((key) => cell[key] === best[key]));
  const panels = cells.slice(0, MOST_MAPS).map(({ k, labels, colors }) => ({
    title: `k = ${k}`,
    chart: munsellGrid({ chips, labels, colors, compact: true }),
  }));
  return figure({
    result,
    table: "cells",
    title: "The optima under the best assumptions",
    caption: `With ${describe(best)}. They were chosen on these same languages, so their lead is a description, not a test.`,
    chart: facets(panels, { minWidth: 260 }),
  });
}

function cellTable(result, measure) {
  const link = (cell) =>
    cell.nearest
      ? h(
          "a",
          { href: href("/compare", { a: partitionId(cell.labels), b: cell.nearest }) },
          cell.nearest_name,
        )
      : "–";
  const varied = (key) => result.axes.some((axis) => axis.name === key);
  return card(
    {
      title: "Every cell",
      actions: [
        exportMenu({ result, name: "sweep", sources: TABLES.map((source) => ({ ...source, result })) }),
      ],
    },
    table({
      caption: "The cells of the sweep",
      rows: result.cells,
      pageSize: 15,
      highlight: isPapers,
      columns: [
        { key: "k", label: "k" },
        { key: "s_weight", label: "Weight", format: named },
        { key: "similarity_scale", label: "Scale", format: named },
        varied("color_space") && { key: "color_space", label: "Space", format: named },
        varied("palette") && { key: "palette", label: "Palette", format: named },
        { key: "categories_used", label: "Used" },
        { key: "w", label: "W", format: (value) => fmt.fixed(value, 1) },
        { key: "chains_agreeing", label: "Chains" },
        { key: "comparisons", label: "Languages" },
        { key: measure, label: `Mean ${MEASURES[measure].label}`, format: print(measure) },
        { key: "nearest_name", label: "Nearest by ARI", render: link },
      ],
    }),
    h(
      "p",
      { class: "hint" },
      "Each optimum is the best that the search found. None is proved here. Chains: how many of its four independent searches reached that W.",
    ),
  );
}

/** A function that draws the cells that a running sweep has finished. */
export function sweepProgress() {
  const live = figure({ title: "The cells so far" });
  return ({ cells, k, ari }) =>
    live.show({
      caption: `${fmt.integer(k.length)} of ${fmt.count(cells, "cell")}. Each dot is one cell's optimum, against the languages.`,
      chart: plot({
        x: { label: AXES.k },
        y: { label: "Mean ARI (higher is closer)" },
        marks: [dots({ x: k.map(String), y: ari, opacity: 0.5 })],
      }),
    });
}

/** A function that draws a result, which then follows the choice of measure and axes. */
export function sweepResults(state) {
  const heat = figure({ title: "How much the optima resemble the languages", table: "means" });
  const [above, below] = [h("div"), h("div", { class: "stack" })];
  const measures = Object.entries(MEASURES).map(([value, { label }]) => ({ value, label }));
  const rowChoice = select({ label: "Down", ...state.bind("rows") });
  const columnChoice = select({ label: "Across", ...state.bind("columns") });
  const choices = toolbar(
    select({ label: "Measure", options: measures, ...state.bind("measure") }),
    rowChoice,
    columnChoice,
  );
  let shown = null;

  function offer(choice, names, value) {
    choice.setOptions(names.map((name) => ({ value: name, label: AXES[name] })));
    choice.setValue(value);
  }

  function draw() {
    if (!shown) return;
    const { result, chips } = shown;
    const axes = result.axes.map((axis) => axis.name);
    const measure = state.values.measure in MEASURES ? state.values.measure : "ari";
    const rows = axes.includes(state.values.rows)
      ? state.values.rows
      : axes.find((name) => name !== state.values.columns);
    const others = axes.filter((name) => name !== rows);
    const columns = others.includes(state.values.columns) ? state.values.columns : others[0];
    offer(rowChoice, axes, rows);
    offer(columnChoice, others, columns);
    const rest = others
      .filter((name) => name !== columns)
      .map((name) => (name === "k" ? name : AXES[name].replace(/^./, (letter) => letter.toLowerCase())));
    const caption = rest.length
      ? `Each square is the mean over every ${new Intl.ListFormat("en").format(rest)}.`
      : "Each square is one comparison.";
    heat.show({ result, caption, chart: heatChart(result, rows, columns, measure) });
    const [best] = ranked(result, measure);
    setChildren(above, summary(result, measure));
    setChildren(below, best && bestMaps(result, best, chips), cellTable(result, measure));
  }

  state.watch(draw, ["measure", "rows", "columns"]);
  return (result, chips) => {
    shown = { result, chips };
    draw();
    return [above, choices, heat, below];
  };
}
