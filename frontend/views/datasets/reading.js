// How a file was read: the counts, the rows left out, and a look at the data. For previews and stored datasets.

import { card, disclosure, figure, fmt, message, noteList, notice, stats, table } from "../../ui/index.js";
import { spaceName } from "./kinds.js";
import { mergedTable } from "./terms.js";

const MAX_LEVELS = 200;
const NAMED_LEVELS = 6;
const LEVELS = {
  language: "Languages",
  speaker: "Speakers",
  subject: "Subjects",
  group: "Groups",
  condition: "Conditions",
  term: "Terms",
};
const FIGURES = {
  reconstruction: {
    name: "errors",
    title: "Error at each target",
    advice: "Errors should gather around zero; if not, check the columns and units.",
  },
  ratings: { name: "ratings", title: "Ratings for each term" },
  naming: { name: "answers", title: "Answers for each term" },
  choices: { name: "pairs", title: "The pairs shown" },
  points: { name: "points", title: "The colors, seen down the lightness axis" },
  prior: { name: "prior", title: "The prior" },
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
    !reading.has_targets && { label: "Targets", value: "None", note: "errors only" },
    reading.non_targets > 0 && {
      label: "Non-targets",
      value: reading.non_targets,
      note: "at most, on a trial",
    },
  ]);
}

export function findings(report) {
  const { left_out: leftOut, notes, files } = report;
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
            { label: "Why", render: ({ reason }) => message(reason) },
            { label: "Rows", numeric: true, render: ({ rows }) => fmt.integer(rows) },
            { label: "For example", render: ({ examples }) => examples.map(place).join(", ") },
          ],
        }),
      ),
    mergedTable(report),
  ];
}

export function factorTable({ factors }) {
  const values = ({ levels, distinct, missing }) =>
    (levels?.join(", ") ?? `${fmt.integer(distinct)} different values`) + (missing ? " (some missing)" : "");
  return (
    factors.length > 0 &&
    card(
      "Factors and predictors",
      table({
        caption: "Columns that a fit can take as factors or predictors",
        rows: factors,
        pageSize: 15,
        columns: [
          { label: "Column", render: ({ name }) => name },
          { label: "Holds", render: ({ numeric }) => (numeric ? "Numbers" : "Text") },
          { label: "Varies", render: ({ within }) => (within ? "Within subjects" : "Between subjects") },
          { label: "Values", render: values },
        ],
      }),
    )
  );
}

/** A figure of the raw data, in which a wrong column or unit is plain to see. A stored dataset has an `id`. */
export function glance(kind, result, frame = figure()) {
  if (result.space === "chips") return null;
  const { sample, rows, id } = result;
  const drawn = FIGURES[result.space === "colors" ? "points" : kind];
  const { name, title, advice = "" } = { ...drawn, ...(!result.has_targets && { title: "Errors" }) };
  const sampled = sample.length < (kind === "naming" ? rows : (result.colors ?? rows));
  const caption = (sampled ? `${fmt.integer(sample.length)} rows drawn at random. ` : "") + advice;
  const subject = id ? { kind: "DatasetInfo" } : { kind: "DatasetReading", sources: [] };
  return frame.show({ result, name, title, caption, ...subject });
}

export function sampleTable({ sample }) {
  const shown = Object.keys(sample[0]).filter((key) => !key.endsWith("_number"));
  const format = (value) => (typeof value === "number" ? String(Number(value.toPrecision(7))) : value);
  const columns = shown.map((key) => ({ key, label: key, format }));
  return disclosure(
    "Sample rows, as understood",
    table({ caption: "Sample rows", rows: sample, columns, pageSize: 10, wide: true }),
  );
}
