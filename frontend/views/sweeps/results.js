// A finished sweep: the heat map, the assumptions ranked, and every cell.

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
import { onChips } from "../partitions/colors.js";
import { scoringOf } from "../partitions/links.js";
import { AXES, NAMES } from "./settings.js";

const MEASURES = {
  ari: { label: "ARI", closer: "higher" },
  nmi: { label: "NMI", closer: "higher" },
  jaccard: { label: "Jaccard", closer: "higher" },
  fm: { label: "Fowlkes-Mallows", closer: "higher" },
  vi: { label: "VI", closer: "lower" },
  sj: { label: "Split/join", closer: "lower", digits: 0 },
};
const TABLES = [
  { label: "Each cell and language", table: "comparisons" },
  { label: "Cells", table: "cells" },
  { label: "Assumptions", table: "assumptions" },
];

const named = (value) => NAMES[value] ?? String(value);
const paletteName = ({ palettes = [] }, key) =>
  palettes.find(({ palette }) => palette === key)?.name ?? named(key);
/** A weight or a scale, as the heat map prints it. */
function setting({ axes }, key, value) {
  const axis = axes.find(({ name }) => name === key);
  return axis?.labels[axis.values.indexOf(value)] ?? fmt.number(value, 4);
}
const measureOf = ({ measure }) => (measure in MEASURES ? measure : "ari");
const print = (measure) => (value) => fmt.fixed(value, MEASURES[measure].digits ?? 3);
const describe = (row, result) =>
  `weight ${setting(result, "s_weight", row.s_weight)}, scale ${setting(result, "similarity_scale", row.similarity_scale)}, ${named(row.color_space)}, ${paletteName(result, row.palette)}`;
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
      note: describe(order[0], result),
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

function cellTable(result, measure, title) {
  // A cell's labels are of the chips, so Compare cannot set them beside a language of other colors.
  const link = (cell) =>
    cell.nearest && cell.nearest_on_chips !== false
      ? h(
          "a",
          { href: href("/compare", { a: partitionId(cell.labels), b: cell.nearest, ...scoringOf(cell) }) },
          cell.nearest_name,
        )
      : (cell.nearest_name ?? "–");
  // These share a column, so that the table fits a laptop's screen.
  const place = ["color_space", "palette"].filter((key) => result.axes.some(({ name }) => name === key));
  return card(
    {
      title,
      actions: [
        exportMenu({
          result,
          name: "sweep",
          sources: TABLES.filter(({ table }) => result[table].length).map((source) => ({
            ...source,
            result,
          })),
        }),
      ],
    },
    table({
      caption: "The cells of the sweep",
      rows: result.cells,
      pageSize: 15,
      highlight: isPapers,
      columns: [
        {
          key: "k",
          label: "k",
          format: (k, { categories_used: used }) => (used < k ? `${k} (${used}\u00a0used)` : k),
        },
        { key: "s_weight", label: "Weight", format: (value) => setting(result, "s_weight", value) },
        {
          key: "similarity_scale",
          label: "Scale",
          format: (value) => setting(result, "similarity_scale", value),
        },
        place.length > 0 && {
          label: place.length > 1 ? "Space and palette" : AXES[place[0]],
          value: (cell) => place.map((key) => paletteName(result, cell[key])).join(", "),
        },
        { key: measure, label: `Mean ${MEASURES[measure].label}`, format: print(measure) },
        { key: "nearest_name", label: "Nearest by ARI", render: link },
        { key: "w", label: "W", format: (value) => fmt.fixed(value, 1) },
        { key: "chains_agreeing", label: "Chains" },
      ],
    }),
    h(
      "p",
      { class: "hint" },
      "Each optimum is the best that the search found. None is proved here. Chains: how many of its four independent searches reached that W.",
    ),
  );
}

/** A function that draws the cells that a sweep has finished while it runs, and with `draw` once it is cancelled. */
export function sweepProgress(draw) {
  const live = figure({ title: "The cells so far", name: "cells", kind: "SweepProgress", sources: [] });
  return ({ cells, result, ...progress }) => {
    // A cancelled sweep's result may hold cells that it had yet to report.
    const [k, ari] = ["k", "ari"].map((key) => result?.cells.map((cell) => cell[key]) ?? progress[key]);
    const caption = [
      `${fmt.integer(k.length)} of ${fmt.count(cells, "cell")}. Each dot is one cell's optimum, against the languages.`,
      result && " Running it again does only the rest.",
    ];
    return [live.show({ caption, result: { k, ari } }), result && draw(result, { partial: true })];
  };
}

/** A function that draws a result, which then follows the choice of measure and axes. */
export function sweepResults(state) {
  const heat = figure({ title: "How much the optima resemble the languages", name: "heat-map" });
  const maps = figure({ title: "The optima under the best assumptions", name: "best-maps" });
  const [above, below] = [h("div"), h("div", { class: "stack" })];
  const measures = Object.entries(MEASURES).map(([value, { label }]) => ({ value, label }));
  const rowChoice = select({ label: "Down", ...state.bind("rows") });
  const columnChoice = select({ label: "Across", ...state.bind("columns") });
  const choices = toolbar(
    select({ label: "Measure", options: measures, ...state.bind("measure") }),
    rowChoice,
    columnChoice,
  );
  let [result, partial] = [null, false];

  function offer(choice, names, value) {
    choice.setOptions(names.map((name) => ({ value: name, label: AXES[name] })));
    choice.setValue(value);
  }

  function draw() {
    if (!result) return;
    const axes = result.axes.map((axis) => axis.name);
    const measure = measureOf(state.values);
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
    const caption = [
      rest.length
        ? `Each square is the mean over every ${new Intl.ListFormat("en").format(rest)}.`
        : "Each square is one comparison.",
      partial && " It is blank unless all its cells were finished.",
    ];
    // A figure sends its result back to the server, and the rows that it does not draw can run to megabytes.
    const drawing = (table, unused) => ({
      result: { ...result, comparisons: [], [unused]: [] },
      kind: "sweep",
      sources: [{ result, table }],
    });
    heat.show({ ...drawing("means", "cells"), caption, options: { measure, rows, columns } });
    const [best] = ranked(result, measure);
    setChildren(above, summary(result, measure));
    if (best) {
      const caveat = "They were chosen on these same languages, so their lead is a description, not a test.";
      const carried = onChips(best.palette)
        ? ""
        : "They are drawn on the WCS chips, each in the category of the nearest of those colors. ";
      maps.show({
        ...drawing("cells", "means"),
        caption: `With ${describe(best, result)}. ${carried}${caveat}`,
        options: { measure },
      });
    }
    setChildren(
      below,
      best && maps,
      cellTable(result, measure, partial ? "The finished cells" : "Every cell"),
    );
  }

  state.watch(draw, ["measure", "rows", "columns"]);
  return (found, options = {}) => {
    [result, partial] = [found, Boolean(options.partial)];
    draw();
    return [!partial && above, (!partial || result.means.length > 0) && [choices, heat], below];
  };
}
