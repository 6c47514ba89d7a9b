// The models of a fit side by side, and each subject's own fits.

import { badge, card, disclosure, exportMenu, facts, fmt, h, setChildren, table } from "../../ui/index.js";
import { column } from "../memory/parts.js";
import { sameTrials, titleOf } from "./conditions.js";
import { evenly } from "./tables.js";

const tenths = (value) => fmt.fixed(value, 1);
const rate = (value) => fmt.fixed(value, 3);
const SHARED = [
  { key: "memory_sd", label: "Memory SD" },
  { key: "category_weight", label: "Weight", print: (value) => fmt.fixed(value, 2) },
  { key: "lapse", label: "Lapse", print: rate },
  { key: "swap", label: "Swap", print: rate },
  { key: "similarity_scale", label: "Scale" },
];
const LL_GAIN = { key: "ll_gain", label: "LL − null", print: (value) => fmt.signed(value, 1) };
const MSE = { key: "mse", label: "MSE" };
const BIC = { key: "bic", label: "BIC", print: tenths };
const MEASURES = [
  { key: "parameters", label: "Parameters", print: fmt.integer },
  { key: "cv_ll", label: "Held-out LL", print: tenths },
  { key: "ll", label: "LL", print: tenths },
  LL_GAIN,
  { key: "aic", label: "AIC", print: tenths },
  BIC,
  MSE,
  { key: "subjects_best", label: "Best for", print: fmt.integer },
];
// Results of version 0.1.0 do not list their models' titles.
const OLD_TITLES = { all: "All categories", "all weighted": "All, weighted" };

export const modelTitle = (result, name) =>
  result.models?.find((model) => model.name === name)?.title ??
  OLD_TITLES[name] ??
  name[0].toUpperCase() + name.slice(1);

/** Nothing wins by BIC. A fit with no likelihood at all has only its MSE. */
export const winnerOf = ({ best }) => best.cv_ll ?? (best.bic ? undefined : best.mse);

const under = (...children) => h("span", { class: "fit-interval muted" }, children);
const words = (name) => name.replaceAll("_", " ");

function flags({ converged, on_bound: stuck, unconverged_refits: refits }) {
  // A parameter that has a column is marked there.
  const bounds = stuck.filter((name) => !SHARED.some(({ key }) => key === name));
  const which = bounds.length === 1 ? words(bounds[0]) : fmt.count(bounds.length, "parameter");
  return [
    !converged && badge("not converged", "error"),
    bounds.length > 0 && badge(`${which} at bound`, "warning"),
    refits > 0 && badge(`${fmt.count(refits, "refit")} not converged`, "warning"),
  ].map((flag) => flag && h("span", { class: "fit-interval" }, flag));
}

const rangeOf = (row, key, print) =>
  row.intervals?.[key]?.map((end) => print(end)).join(" to ") ?? (row.on_bound.includes(key) && "at bound");

/** A column for each of `measures` that some row has, with its interval below and the best in bold. */
const measureColumns = (measures, rows, best = {}) =>
  measures
    .filter(({ key }) => rows.some((row) => typeof row[key] === "number"))
    .map(({ key, label, print = evenly(column(rows, key)) }) => ({
      key,
      label,
      numeric: true,
      render(row) {
        if (key === "category_weight" && row.model === "all") return "1, fixed";
        const range = rangeOf(row, key, print);
        return [
          best[key] === row.model ? h("strong", print(row[key])) : print(row[key]),
          range && under(range),
        ];
      },
    }));

const modelColumn = (result, below = () => null) => ({
  label: "Model",
  value: ({ model }) => modelTitle(result, model),
  render: (row) => [modelTitle(result, row.model), below(row)],
});

const gainColumn = (verdict) => ({
  key: "cv_ll",
  label: "Held-out gain ± SE",
  render(row) {
    const gain = row.model === "null" ? "0" : `${fmt.signed(row.cv_gain, 1)} ± ${tenths(row.cv_gain_se)}`;
    if (row.model === verdict.best.cv_ll) return [h("strong", gain), under("best")];
    return [gain, verdict.indistinguishable?.includes(row.model) && under("not reliably worse")];
  },
});

function ownParameters(result, rows, titles) {
  const entry = (row, [key, value]) => {
    const range = rangeOf(row, key, (end) => fmt.number(end, 3));
    return h(
      "li",
      `${titles[key] ?? words(key)} `,
      h("strong", fmt.number(value, 3)),
      range && ` (${range})`,
    );
  };
  const pairs = rows.map((row) => {
    const own = Object.entries({ concentration: row.concentration, ...row.estimates });
    const entries = own.filter(([, value]) => typeof value === "number").map((each) => entry(row, each));
    return (
      entries.length > 0 && [modelTitle(result, row.model), h("ul", { class: "fit-estimates" }, entries)]
    );
  });
  return pairs.some(Boolean) && facts(pairs);
}

function conditionTables(result, verdict, titles) {
  const winner = winnerOf(verdict);
  const score = (row) => (verdict.best.cv_ll ? row.cv_ll : winner ? -(row.mse ?? Infinity) : 0);
  const rows = result.fits
    .filter(sameTrials(verdict))
    .sort((a, b) => (b.model === winner) - (a.model === winner) || score(b) - score(a));
  const lead = verdict.best.cv_ll
    ? rows.length > 1 && gainColumn(verdict)
    : measureColumns(verdict.best.bic ? [LL_GAIN] : [MSE], rows, verdict.best);
  const size =
    verdict.trials && `${fmt.count(verdict.trials, "trial")}, ${fmt.count(verdict.subjects, "subject")}`;
  return h(
    "div",
    { class: "fit-comparison" },
    h("h3", titleOf(result, verdict), size && h("span", { class: "muted" }, ` · ${size}`)),
    table({
      caption: `Models of ${titleOf(result, verdict)}`,
      columns: [modelColumn(result, flags), lead, measureColumns(SHARED, result.fits)].flat(),
      rows,
      highlight: ({ model }) => rows.length > 1 && model === winner,
    }),
    verdict.best.bic &&
      disclosure(
        "Other parameters, LL, AIC and BIC",
        ownParameters(result, rows, titles),
        table({
          caption: `Measures of fit to ${titleOf(result, verdict)}`,
          columns: [modelColumn(result), ...measureColumns(MEASURES, rows, verdict.best)],
          rows,
        }),
        h(
          "p",
          { class: "hint" },
          "Bold is best. LL, AIC and BIC pool the trials as if subjects did not differ, so they do not rank the models.",
          rows[0].subjects_best !== null && " “Best for” counts the subjects whose own BIC favors the model.",
        ),
      ),
  );
}

function explanation({ findings, verdicts, fits, axis, models, provenance, groups, categories }) {
  const { confidence = 0.95, bootstrap } = provenance.request;
  const alone = verdicts.filter(({ subjects }) => subjects === 1).length;
  const over =
    alone === verdicts.length
      ? "trials"
      : `subjects${alone ? " (or trials, where there is one subject)" : ""}`;
  const few = verdicts.some(({ subjects, resampled }) => subjects > 1 && resampled === "trials");
  const { cv_ll: heldOut, bic } = verdicts[0].best;
  const hasCategories = (groups ?? [{ categories }]).some((each) => each.categories.length);
  const ranking = heldOut
    ? `Ranked by the gain in log likelihood over the null model on held-out ${over}.`
    : bic
      ? "This fit has no held-out likelihood, so its models are not ranked."
      : "Ranked by the mean squared error of the range-matched accuracies.";
  const isWeak = (finding) =>
    finding.question === "hue-bias" &&
    finding.answer === "yes" &&
    ["null", "drift"].includes(verdicts.find(sameTrials(finding))?.best.cv_ll);
  const how = bootstrap ? `${fmt.integer(bootstrap)} bootstrap refits` : "the jackknife";
  const fixed = models?.length
    ? ", and include the uncertainty of categories that come from ratings or naming"
    : ", with the categories held fixed";
  return [
    fits.length > verdicts.length && ranking,
    fits.length > verdicts.length &&
      heldOut &&
      few &&
      "This holds out subjects even where they are few, and can then seldom tell models apart.",
    findings?.some(isWeak) &&
      "A bias can be reliable while a model without it ranks first, because detecting one takes fewer trials than predicting its shape.",
    fits.some(({ intervals }) => Object.keys(intervals).length) &&
      `Ranges are ${fmt.number(100 * confidence)}% intervals from ${how}${hasCategories ? fixed : ""}.`,
    `SDs are in ${axis.unit}.`,
    "Every fit converged inside its bounds, unless it says otherwise.",
  ];
}

/** Models that share a description, as the paper's do, share a line. */
const descriptions = (models) =>
  facts(
    [...Map.groupBy(models, ({ about }) => about)].map(([about, same]) => [
      column(same, "title").join("; "),
      [about, same[0].citation && h("span", { class: "muted" }, ` ${same[0].citation}.`)],
    ]),
  );

export function comparisonCard(result, pager, titles) {
  const title = "Model comparison";
  const tables = h("div", { class: "stack" });
  pager.watch((verdicts) =>
    setChildren(
      tables,
      verdicts.map((verdict) => conditionTables(result, verdict, titles)),
    ),
  );
  return card(
    { title, actions: [exportMenu({ result, table: "fits", name: title })] },
    h("p", { class: "hint" }, explanation(result).filter(Boolean).join(" ")),
    pager.control(),
    tables,
    result.models?.length > 0 &&
      h("div", { class: "fit-about" }, h("h3", "The models"), descriptions(result.models)),
  );
}

export const subjectTable = (result) =>
  table({
    caption: "Each subject's fits",
    columns: [
      result.verdicts.length > 1 && { label: "Trials of", value: (row) => titleOf(result, row) },
      { key: "subject", label: "Subject" },
      modelColumn(result, flags),
      ...measureColumns([LL_GAIN, BIC, ...SHARED], result.subjects),
    ],
    rows: result.subjects,
    pageSize: 40,
  });
