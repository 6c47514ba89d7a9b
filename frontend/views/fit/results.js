// One page for the result of a fit, to reconstructions or to choices.

import {
  card,
  checkboxes,
  disclosure,
  figure,
  h,
  noteList,
  notice,
  section,
  select,
  toolbar,
} from "../../ui/index.js";
import { column } from "../memory/parts.js";
import { comparisonCard, modelTitle, subjectTable, winnerOf } from "./comparison.js";
import { conditionPager } from "./conditions.js";
import { findingCards } from "./findings.js";
import { jointSection } from "./joint-results.js";
import { categoryTable, magnitudeCard, tableCard } from "./tables.js";

const MOST_DRAWN = 4;
const CATEGORY_CAPTIONS = {
  goodness: "Mean goodness ratings with standard errors, and the bell curve of height 1 fitted to each term.",
  naming: "Each term's share of the answers (points), and how applicable the model makes it (curves).",
  null: "The categories as given, each drawn with height 1.",
};

const modelOptions = (result, models) => models.map((value) => ({ value, label: modelTitle(result, value) }));

/** The models, from the highest total of `key` over the conditions to the lowest. */
function byTotal({ fits }, models, key) {
  const total = (name) => fits.reduce((sum, fit) => sum + (fit.model === name ? (fit[key] ?? 0) : 0), 0);
  return models.toSorted((a, b) => total(b) - total(a));
}

/** The checks that the result has. */
function checkFigures(result) {
  const units = [...new Set(column(result.verdicts, "resampled"))];
  const errors = `Error bars are standard errors over ${units.length > 1 ? "subjects, or over trials where subjects are few" : units[0]}.`;
  const sources = (table) => [
    { label: "observed", result, table: "observed" },
    { label: "models", result, table },
  ];
  return [
    result.predicted && {
      name: "accuracy",
      title: "Accuracy and fitted models",
      caption: `Observed accuracy beside each model's${result.method === "binomial" ? "" : ", range-matched"}. ${errors}`,
      sources: sources("predicted"),
    },
    result.curves?.length && {
      name: "bias",
      title: "Bias and fitted models",
      caption: `Mean response minus target, under the mean that each model predicts. ${(result.groups ?? result.categories).length ? "Dotted lines mark the prototypes. " : ""}${errors}`,
      sources: sources("curves"),
    },
    result.spread?.some(({ target }) => target.length > 1) && {
      name: "spread",
      title: "Spread by hue",
      caption: `The mean distance of the errors from their own mean, for runs of neighboring targets. ${errors}`,
      table: "spread",
    },
    result.histogram?.length && {
      name: "histogram",
      title: "Distribution of the errors",
      caption:
        "All errors, under each model's density. A miss at the peak or in the tails shows the wrong shape.",
      table: "histogram",
    },
  ].filter(Boolean);
}

function checksCard(result, models, pager, shown) {
  const winners = result.verdicts.map(winnerOf).filter(Boolean);
  const ranked = byTotal(result, models, result.fits[0].cv_ll === null ? "ll" : "cv_ll");
  const usual = [...new Set(["null", ...winners, ...ranked])].slice(0, MOST_DRAWN);
  const drawn = shown("models", usual, (chosen) => chosen?.every?.((name) => models.includes(name)));
  const figures = checkFigures(result).map((each) => figure({ ...each, result, patient: true }));
  let panels = {};
  const draw = () => figures.forEach((each) => each.show({ options: { models: drawn.value, ...panels } }));
  pager.watch((_, options) => {
    panels = options;
    draw();
  });
  const element = card(
    "Fit checks",
    models.length > 1 &&
      checkboxes({
        label: "Models drawn",
        options: modelOptions(result, models),
        value: drawn.value,
        onChange(chosen) {
          drawn.set(chosen);
          draw();
        },
      }),
    pager.control(),
    figures,
  );
  element.classList.add("fit-card");
  return element;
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
    patient: true,
    sources: [
      { label: "categories", result, table: "categories" },
      { label: "answers", result: measure && !result.predicted ? result : null, table: "naming" },
    ],
  });
}

function subjectsFigure(result, pager, shown) {
  if (!result.subjects.length) return null;
  const models = [...new Set(column(result.subjects, "model"))].filter((name) => name !== "null");
  if (!models.length) return tableCard("By subject", result, "subjects", subjectTable(result));
  const [usual] = byTotal(result, models.toReversed(), "subjects_best");
  const choice = shown("subjects", usual, (name) => models.includes(name));
  let panels = {};
  function draw() {
    const model = choice.value;
    const caption = `Each subject fitted alone: the log likelihood of “${modelTitle(result, model)}” less that of the null model. It is not held out, so more parameters gain something by chance.`;
    drawn.show({ caption, options: { model, ...panels } });
  }
  function choose(chosen) {
    choice.set(chosen);
    draw();
  }
  const drawn = figure({
    title: "By subject",
    controls: [
      models.length > 1 &&
        toolbar(
          select({
            label: "Model",
            options: modelOptions(result, models),
            value: choice.value,
            onChange: choose,
          }),
        ),
      pager.control(),
      disclosure("Every subject's fits", subjectTable(result)),
    ],
    result,
    name: "subjects",
    table: "subjects",
    patient: true,
  });
  pager.watch((_, options) => {
    panels = options;
    draw();
  });
  return drawn;
}

/** `about` has `shown`, from `shownIn`, the parameters' `titles`, and any `job`. */
export function fitResults(result, about) {
  const pager = conditionPager(result, about.shown);
  const joint = result.joint_fits ?? [];
  // The page's heading has the notes on the import, and a refused model's own section says why.
  const notes = result.notes
    .slice(result.provenance.import_notes?.length)
    .filter((note) => !joint.some(({ refused }) => refused === note));
  const alone = [
    comparisonCard(result, pager, about.titles),
    checksCard(result, [...new Set(column(result.fits, "model"))], pager, about.shown),
    categoriesFigure(result),
    subjectsFigure(result, pager, about.shown),
    result.anova?.length > 0 && magnitudeCard(result, { spectrum: result.axis.spectrum }),
  ];
  const apart =
    "Maximum-likelihood fits to one condition at a time, in which nothing is shared. Any findings rest on these.";
  return [
    findingCards(result, pager),
    notes.length > 0 && notice("warning", noteList(notes)),
    joint.length
      ? [jointSection(result, about, !result.findings.length), section("Each condition alone", apart, alone)]
      : alone,
  ];
}
