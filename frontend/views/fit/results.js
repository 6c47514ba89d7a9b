// One page for the result of a fit, to reconstructions or to choices.

import {
  button,
  card,
  checkboxes,
  disclosure,
  exportMenu,
  figure,
  fmt,
  h,
  noteList,
  notice,
  stats,
} from "../../ui/index.js";
import {
  magnitudeCard,
  categoryTable,
  comparisonTables,
  modelName,
  sameTrials,
  subjectTable,
  tableCard,
  titleOf,
  winnerOf,
} from "./tables.js";
import { column } from "../memory/parts.js";

const CRITERIA = { aic: "AIC", cv_ll: "cross-validation" };
const CATEGORY_CAPTIONS = {
  goodness: "Mean goodness ratings with standard errors, and the bell curve of height 1 fitted to each term.",
  naming: "Each term's share of the answers (points), and how applicable the model makes it (curves).",
  null: "The categories as given, each drawn with height 1.",
};

const sentence = (text) => h("p", { class: "hint" }, text);

function verdictTile(verdict, fits) {
  const winner = winnerOf(verdict);
  const fit = fits.filter(sameTrials(verdict)).find(({ model }) => model === winner);
  const dissent = Object.entries(CRITERIA)
    .filter(([key]) => verdict.best[key] && verdict.best[key] !== winner)
    .map(([key, name]) => `By ${name}: ${modelName(verdict.best[key])}.`);
  const gain = fit?.ll_gain > 0 ? `LL ${fmt.signed(fit.ll_gain, 1)} over null.` : "";
  const doubt = fit?.beats_null === false && "Not reliable across subjects.";
  const size =
    verdict.trials && `${fmt.count(verdict.trials, "trial")}, ${fmt.count(verdict.subjects, "subject")}.`;
  return {
    label: `${titleOf(verdict)}: best by ${verdict.best.bic ? "BIC" : "MSE"}`,
    value: winner ? modelName(winner) : "undefined",
    note: [gain, doubt, ...dissent, size].filter(Boolean).join(" "),
  };
}

function verdictRows({ verdicts, fits }) {
  const rows = Map.groupBy(verdicts, (_, index) => Math.floor(index / (verdicts.length % 3 ? 2 : 3)));
  return [...rows.values()].map((row) => stats(row.map((verdict) => verdictTile(verdict, fits))));
}

function dataFigure(result, models) {
  const isChoices = "predicted" in result;
  const winners = result.verdicts.map(winnerOf);
  const shown = models.filter(
    (model) => (!isChoices && models.length <= 4) || !model.startsWith("only ") || winners.includes(model),
  );
  const units = [...new Set(column(result.verdicts, "resampled"))];
  const errors = `Error bars are standard errors over ${units.length > 1 ? "subjects, or over trials where subjects are few" : units[0]}.`;
  const drawn = figure({
    title: isChoices ? "Accuracy and fitted models" : "Bias and fitted models",
    caption: isChoices
      ? `Observed accuracy beside each model's${result.method === "binomial" ? "" : ", range-matched"}. ${errors}`
      : `Mean response minus target, under each model's curve. Dotted lines mark the prototypes. ${errors}`,
    controls:
      models.length > 1 &&
      checkboxes({
        label: "Models drawn",
        options: models.map((value) => ({ value, label: modelName(value) })),
        value: shown,
        onChange: (chosen) => drawn.show({ options: { models: chosen } }),
      }),
    result,
    name: isChoices ? "accuracy" : "bias",
    options: { models: shown },
    sources: [
      { label: "observed", result, table: "observed" },
      { label: "models", result, table: isChoices ? "predicted" : "curves" },
    ],
  });
  return drawn;
}

function comparison(result, addIntervals) {
  const { confidence, bootstrap } = result.provenance.request;
  const [first] = result.fits;
  const explained = [
    "Bold is best: higher for LL, lower for AIC, BIC and MSE.",
    "Every fit converged inside its bounds, unless it is flagged.",
    `SDs are in ${result.axis.unit}.`,
    first.cv_ll !== null &&
      "CV LL scores each subject by a fit to the others; under it is its gain over null ± the SE between subjects.",
    first.subjects_best !== null && "“Best for” counts the subjects whose own BIC favors the model.",
    Object.keys(first.intervals).length > 0 &&
      `Ranges are ${bootstrap ? `${fmt.percent(confidence)} intervals from ${fmt.integer(bootstrap)} bootstrap refits` : "bootstrap intervals"}, with the categories held fixed.`,
  ];
  const offer =
    addIntervals && !bootstrap && first.ll !== null && button("Add bootstrap intervals", addIntervals);
  const title = "Model comparison";
  return card(
    { title, actions: [offer, exportMenu({ result, table: "fits", name: title })] },
    comparisonTables(result),
    sentence(explained.filter(Boolean).join(" ")),
  );
}

function categoriesFigure(result) {
  const sets = (result.groups ?? [result]).filter(({ categories }) => categories.length);
  if (!sets.length) return null;
  const { measure } = sets[0].category_curves;
  return figure({
    title: "Categories",
    caption: CATEGORY_CAPTIONS[measure],
    controls: disclosure(
      "Prototypes and SDs",
      sets.map(({ group, categories }) => [
        sets.length > 1 && h("h3", group),
        categoryTable(categories, result.axis),
      ]),
    ),
    result,
    name: "categories",
    sources: [
      { label: "categories", result, table: "categories" },
      { label: "answers", result: measure && !result.groups ? result : null, table: "naming" },
    ],
  });
}

function subjectsFigure(result, models) {
  const model = ["all weighted", "all"].find((name) => models.includes(name));
  if (!result.subjects.length) return null;
  if (!model) return tableCard("By subject", result, "subjects", subjectTable(result));
  return figure({
    title: "By subject",
    caption: `Each subject fitted alone: the log likelihood of “${modelName(model)}” less that of the null model.`,
    controls: disclosure("Every subject's fits", subjectTable(result)),
    result,
    name: "subjects",
    table: "subjects",
  });
}

export function fitResults(result, addIntervals) {
  const models = [...new Set(column(result.fits, "model"))];
  // The page's heading has the notes on the import.
  const notes = result.notes.slice(result.provenance.import_notes?.length);
  return [
    models.length > 1 && verdictRows(result),
    notes.length > 0 && notice("warning", noteList(notes)),
    dataFigure(result, models),
    comparison(result, addIntervals),
    categoriesFigure(result),
    subjectsFigure(result, models),
    result.anova?.length > 0 && magnitudeCard(result, { spectrum: result.axis.spectrum }),
  ];
}
