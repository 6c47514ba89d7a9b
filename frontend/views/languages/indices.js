// The six indices of likeness, as table columns and against their random baselines.

import { card, exportMenu, fmt, h, table } from "../../ui/index.js";
import { unitOf } from "./maps.js";

export const INDICES = {
  ari: { short: "ARI", name: "Adjusted Rand index" },
  sj: { short: "SJ", name: "Split/join distance" },
  nmi: { short: "NMI", name: "Normalized mutual information" },
  vi: { short: "VI", name: "Variation of information (nats)" },
  jaccard: { short: "Jaccard", name: "Jaccard index" },
  fm: { short: "FM", name: "Fowlkes–Mallows index" },
};

export const indexName = (index) => h("abbr", { title: INDICES[index].name }, INDICES[index].short);

export const formatIndex = (index, value) =>
  fmt.fixed(value, index !== "sj" ? 3 : Number.isInteger(value) ? 0 : 1);

export const formatW = (w) => fmt.fixed(w, Math.abs(w) < 1e6 ? 1 : 0);

export const indexColumns = (format = formatIndex) =>
  Object.entries(INDICES).map(([key, { short }]) => ({
    key,
    label: short,
    format: (value) => format(key, value),
  }));

const standingsTable = ({ indices }) =>
  table({
    caption: "Each index, against random clusterings",
    rows: indices,
    columns: [
      { label: "Index", render: ({ measure }) => indexName(measure) },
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
        label: "Random closer",
        numeric: true,
        render: ({ better }) => fmt.integer(better),
      },
    ],
  });

/** `result` is the answer of /languages/{id}/baseline. */
export const standingsCard = (result) =>
  card(
    {
      title: `Likeness on ${fmt.integer(result.shared_chips)} shared ${unitOf(result.language)}s`,
      actions: exportMenu({ result, table: "summary", name: "likeness" }),
    },
    standingsTable(result),
    h(
      "p",
      { class: "hint" },
      `Identical maps score 0 on SJ and VI, and 1 on the others. The last column is out of ${fmt.integer(result.samples)} random clusterings.`,
    ),
  );

/** The indices of a comparison that has no baseline. */
export const indicesCard = (result) =>
  card(
    {
      title: `Likeness on ${fmt.integer(result.shared_chips)} shared ${unitOf(result.a)}s`,
      actions: exportMenu({ result, table: "indices", name: "likeness" }),
    },
    table({
      caption: "Each index",
      rows: Object.keys(INDICES),
      columns: [
        { label: "Index", render: (index) => INDICES[index].name },
        { label: "Value", numeric: true, render: (index) => formatIndex(index, result[index]) },
      ],
    }),
  );

export const standingsFigure = (result, other) => ({
  title: `${other}: how close ${result.language.name} and random clusterings come`,
  result,
  table: "histograms",
  name: "indices",
  caption: `The random clusterings have ${fmt.count(result.language.k, "center")}. Split/join and variation of information are distances: for those two, lower is more alike.`,
});
