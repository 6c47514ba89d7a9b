// How a file was read: the counts, the rows left out, and a look at the data. For previews and stored datasets.

import { api } from "../../api.js";
import {
  dots,
  facets,
  munsellGrid,
  plot,
  ramp,
  ruleY,
  SERIES,
  SHAPES,
  withRamp,
} from "../../charts/index.js";
import { card, disclosure, figure, fmt, noteList, notice, stats, table } from "../../ui/index.js";
import { spaceName } from "./kinds.js";

const MAX_LEVELS = 200;
const NAMED_LEVELS = 6;
const MAX_PANELS = 12;
const LEVELS = {
  language: "Languages",
  speaker: "Speakers",
  subject: "Subjects",
  group: "Groups",
  condition: "Conditions",
  term: "Terms",
};
const SCATTERS = {
  reconstruction: { x: "target", y: "error", by: "condition", title: "Error at each target" },
  ratings: { x: "stimulus", y: "rating", by: "term", title: "Ratings for each term" },
  naming: { x: "stimulus", y: "count", by: "term", title: "Answers for each term" },
  choices: { x: "target", y: "distractor", title: "The pairs shown" },
  points: { x: "a", y: "b", title: "The points, seen down the lightness axis" },
};

export function summary(reading) {
  const { rows_read: read, rows_kept: kept } = reading.report;
  const level = ([role, values]) =>
    !(values.length === 1 && ["all", ""].includes(values[0])) &&
    !(role === "speaker" && reading.levels.language.length > 1) && {
      label: LEVELS[role],
      value: values.length < MAX_LEVELS ? values.length : `${MAX_LEVELS}+`,
      note: values.length <= NAMED_LEVELS && !["subject", "speaker"].includes(role) && values.join(", "),
    };
  return stats([
    { label: "Rows kept", value: fmt.integer(kept), note: spaceName(reading) },
    { label: "Rows left out", value: fmt.integer(read - kept), note: `of ${fmt.integer(read)} read` },
    Object.entries(reading.levels).map(level),
  ]);
}

export function findings({ left_out: leftOut, notes, files }) {
  const place = ({ file, row, value }) =>
    `${files.length > 1 ? `${file}, ` : ""}row ${row}${value && ` “${value}”`}`;
  return [
    notes.length > 0 && notice("warning", noteList(notes)),
    leftOut.length > 0 &&
      card(
        "Rows left out",
        table({
          caption: "Rows left out",
          rows: leftOut,
          columns: [
            { label: "Why", render: ({ reason }) => reason },
            { label: "Rows", numeric: true, render: ({ rows }) => fmt.integer(rows) },
            { label: "For example", render: ({ examples }) => examples.map(place).join(", ") },
          ],
        }),
      ),
  ];
}

function scatter(kind, { sample, period }) {
  const { x, y, by } = SCATTERS[kind];
  const values = (rows, name) => rows.map((row) => row[`${name}_number`] ?? row[name]);
  function axis(name) {
    if (kind === "points") return { label: `${name}*` };
    const label = name[0].toUpperCase() + name.slice(1);
    if (period && name === x) return { label, domain: [0, period] };
    if (!(`${name}_number` in sample[0])) return { label, zero: name === "count" };
    const hues = new Map(sample.map((row) => [row[`${name}_number`], row[name]]));
    const ticks = [...hues]
      .filter(([value]) => value % 5 === 0)
      .map(([value, hue]) => ({ value, label: hue }));
    return ticks.length > 1
      ? { label, ticks: ticks.sort((a, b) => a.value - b.value) }
      : { label: `${label} (hue number)` };
  }
  const points = (rows, props) =>
    dots({ x: values(rows, x), y: values(rows, y), r: 2.5, opacity: 0.6, ...props });
  const chart = (...marks) =>
    plot({
      x: axis(x),
      y: axis(y),
      aspect: kind === "points" ? 1 : undefined,
      height: by === "term" ? 180 : 280,
      marks,
    });
  const zero = y === "error" ? [ruleY({ y: 0 })] : [];
  const groups = [...Map.groupBy(sample, (row) => row[by])];
  // Color terms get a panel each, because any series color would be the wrong one for them.
  if (by === "term")
    return facets(
      groups
        .slice(0, MAX_PANELS)
        .map(([title, rows]) => ({ title, chart: chart(points(sample, { opacity: 0.08 }), points(rows)) })),
    );
  if (groups.length === 1 || groups.length > SERIES.length) return chart(...zero, points(sample));
  return chart(
    ...zero,
    ...groups.map(([label, rows], index) => points(rows, { label, shape: SHAPES[index % SHAPES.length] })),
  );
}

async function priorMap({ sample }) {
  const { chips } = await api.cached("/chips");
  const shares = sample.map((row) => row.probability);
  const domain = [0, Math.max(...shares)];
  const grid = munsellGrid({
    chips,
    fills: shares.map(ramp(domain)),
    tips: (index) => fmt.number(shares[index]),
  });
  return withRamp(grid, { domain, label: "Probability" });
}

/** A figure of the raw data, in which a wrong column or unit is plain to see. `result` gives it a CSV twin. */
export async function glance(kind, reading, result) {
  if (reading.space === "chips") return null;
  if (kind === "prior") return figure({ title: "The prior", chart: await priorMap(reading), result });
  const sampled =
    reading.sample.length < reading.rows
      ? `${fmt.integer(reading.sample.length)} rows drawn at random. `
      : "";
  const advice =
    kind === "reconstruction" ? "Errors should gather around zero; if not, check the columns and units." : "";
  return figure({
    title: SCATTERS[kind].title,
    caption: sampled + advice,
    chart: scatter(kind, reading),
    result,
  });
}

export function sampleTable({ sample }) {
  const shown = Object.keys(sample[0]).filter((key) => !key.endsWith("_number"));
  const format = (value) => (typeof value === "number" ? String(Number(value.toPrecision(7))) : value);
  const columns = shown.map((key) => ({ key, label: key, format }));
  return disclosure(
    "Sample rows, as understood",
    table({ caption: "Sample rows", rows: sample, columns, pageSize: 10 }),
  );
}
