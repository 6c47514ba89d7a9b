// The six indices of likeness, as table columns and against their random baselines.

import { facets, histogram, INK, plot, ruleX } from "../../charts/index.js";
import { card, exportMenu, figure, fmt, h, table } from "../../ui/index.js";

export const INDICES = {
  ari: { short: "ARI", name: "Adjusted Rand index", best: "1" },
  sj: { short: "SJ", name: "Split/join distance", best: "0" },
  nmi: { short: "NMI", name: "Normalized mutual information", best: "1" },
  vi: { short: "VI", name: "Variation of information (nats)", best: "0" },
  jaccard: { short: "Jaccard", name: "Jaccard index", best: "1" },
  fm: { short: "FM", name: "Fowlkes–Mallows index", best: "1" },
};

export const formatIndex = (index, value) =>
  fmt.fixed(value, index !== "sj" ? 3 : Number.isInteger(value) ? 0 : 1);

export const formatW = (w) => fmt.fixed(w, 1);

export const indexColumns = (format = formatIndex) =>
  Object.entries(INDICES).map(([key, { short }]) => ({
    key,
    label: short,
    format: (value) => format(key, value),
  }));

const standingsTable = ({ indices, samples }) =>
  table({
    caption: "Each index, against random clusterings",
    rows: indices,
    columns: [
      { label: "Index", render: ({ measure }) => INDICES[measure].name },
      { label: "If identical", numeric: true, render: ({ measure }) => INDICES[measure].best },
      {
        label: "Value",
        numeric: true,
        render: ({ measure, value }) => h("strong", formatIndex(measure, value)),
      },
      {
        label: "Random mean",
        numeric: true,
        render: ({ measure, random_mean }) => formatIndex(measure, random_mean),
      },
      {
        label: `Random closer, of ${fmt.integer(samples)}`,
        numeric: true,
        render: ({ better }) => fmt.integer(better),
      },
    ],
  });

const standingsChart = ({ indices, language }) =>
  facets(
    indices.map(({ measure, value, edges, counts }) => ({
      chart: plot({
        height: 150,
        legend: false,
        x: { label: INDICES[measure].name },
        y: { label: "Count" },
        marks: [
          histogram({ edges, counts, label: "Random clusterings" }),
          ruleX({ x: value, color: INK, width: 2, label: language.name }),
        ],
      }),
    })),
    { minWidth: 220, columns: 3, legend: true },
  );

/** `result` is the answer of /languages/{id}/baseline. */
export const standingsCard = (result) =>
  card(
    {
      title: `Likeness on ${result.shared_chips} shared chips`,
      actions: exportMenu({ result, table: "summary", name: "likeness" }),
    },
    standingsTable(result),
  );

export const standingsFigure = (result, other) =>
  figure().show({
    title: `Likeness to ${other}, against random clusterings`,
    result,
    table: "histograms",
    chart: standingsChart(result),
    caption: `The random clusterings have ${fmt.count(result.language.k, "center")}. Split/join and variation of information are distances: for those two, lower is more alike.`,
  });
