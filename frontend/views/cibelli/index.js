// Cibelli et al. (2016), recomputed: every number beside the printed one.

import { api, ApiError } from "../../api.js";
import {
  badge,
  checkbox,
  disclosure,
  errorNotice,
  figure,
  fmt,
  h,
  href,
  linkButton,
  noteList,
  notice,
  pageHeader,
  pane,
  section,
  stats,
  table,
  toolbar,
  useStyles,
} from "../../ui/index.js";
import { conditionPager } from "../fit/conditions.js";
import { findingCards } from "../fit/findings.js";
import { magnitudeCard, tableCard } from "../fit/tables.js";

useStyles(new URL("../fit/fit.css", import.meta.url));

const MODELS = { null: "Null", "only green": "Green", "only blue": "Blue", all: "2-category" };

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const sameData = (data) => (fit) => fit.comparison === data.comparison && fit.speakers === data.speakers;
const dataName = ({ speakers, comparison }) =>
  `${capital(speakers)} speakers${comparison && comparison !== speakers ? ` (${capital(comparison)} comparison)` : ""}`;
const mse = (value) => fmt.fixed(value, 5);
const hint = (...text) => h("p", { class: "hint" }, text);
const differences = (title, notes) => notice("info", h("p", h("strong", title)), noteList(notes));
const printedColumn = (label, key) => ({ label, numeric: true, render: (row) => row[key] ?? "–" });

function allRows(study, number) {
  const verdict = ({ agrees }) =>
    agrees === null ? "" : agrees ? badge("agrees", "good") : badge("differs", "error");
  const rows = table({
    caption: `Study ${number}: published and computed values`,
    columns: [
      { key: "label", label: "Quantity" },
      printedColumn("Printed", "printed"),
      { key: "computed", label: "Computed", format: (value) => fmt.number(value, 6) },
      { label: "To the printed digits", render: verdict },
      study.rows.some((row) => row.note) && { label: "Note", render: ({ note }) => note ?? "" },
    ],
    rows: study.rows,
  });
  return disclosure(`Every number of Study ${number}`, tableCard(`Study ${number}`, study, "rows", rows));
}

function table1(study) {
  const stated = ({ condition, model }) =>
    study.fits.find(
      (fit) =>
        fit.condition === condition &&
        fit.model === model &&
        (fit.likelihood === "mixture" || model !== "all"),
    );
  const rows = table({
    caption: "Table 1",
    columns: [
      { label: "Condition", render: ({ condition }) => capital(condition) },
      { label: "Model", render: ({ model }) => h("span", { class: "fit-name" }, MODELS[model]) },
      printedColumn("LL, printed", "printed_ll"),
      { label: "LL, released", value: (fit) => fit.ll, format: fmt.fixed },
      { label: "LL, as stated", value: (fit) => stated(fit)?.ll, format: fmt.fixed },
      printedColumn("MSE, printed", "printed_mse"),
      { label: "MSE, released", value: (fit) => fit.mse, format: (value) => fmt.fixed(value, 6) },
      { label: "MSE, as stated", value: (fit) => stated(fit)?.mse, format: (value) => fmt.fixed(value, 6) },
      { label: "Memory SD", value: (fit) => fit.memory_sd, format: (value) => fmt.fixed(value, 4) },
    ],
    rows: study.fits.filter(({ likelihood }) => likelihood === "paper"),
    highlight: ({ model }) => model === "all",
  });
  return tableCard(
    "Table 1. Model fits",
    study,
    "fits",
    rows,
    hint("The null model is the no-category baseline. Memory SD is under the released likelihood."),
  );
}

function tests(study, reload) {
  if (study.missing_source) {
    const needed = new ApiError("", 409, { source: study.missing_source });
    return [
      h("p", "The ANOVA, the t-tests and the likelihood as stated need each subject's responses."),
      errorNotice(needed, reload),
    ];
  }
  const printed = (effect) => study.rows.find(({ label }) => label === `ANOVA, ${effect}: F`)?.printed ?? "–";
  return magnitudeCard(study, { spectrum: study.spectrum, printed });
}

/** This is fetched only once the studies are in, so that the paper's own figures come first. */
function findings(view) {
  const element = pane(view);
  element.load(
    () => api.cached("/studies/cibelli-1-findings"),
    (result) => [
      findingCards(result, conditionPager(result), { leading: false }),
      result.notes.length > 0 && notice("info", noteList(result.notes)),
    ],
  );
  return section(
    "Study 1, on held-out subjects",
    "This is not in the paper: it is the default fit of “Fit trials”, to the paper’s 15 hues, with green and blue from its ratings. It allows for a pull to the middle, guesses and the ends of the scale.",
    element,
  );
}

const study1 = (study, reload) =>
  section(
    "Study 1: reconstruction in English speakers",
    "Twenty subjects matched a hue while it was shown, and again after a delay. Do their errors lean toward green and blue?",
    figure({
      title: "Fig 4. Naming and bias",
      caption:
        "Top: goodness ratings and the fitted Gaussians; the hues that were reconstructed are shaded. Bottom: mean bias; the hues that were analyzed are shaded. " +
        `${study.missing_source ? "" : "Stars mark where |mean bias|, which noise also raises, differs between conditions (Bonferroni p < 0.05). "}Error bars are standard errors over subjects.`,
      result: study,
      name: "bias",
      sources: [
        { label: "ratings", result: study, table: "naming" },
        { label: "bias", result: study, table: "observed" },
      ],
    }),
    figure({
      title: "Fig 5. Bias and model fits",
      caption: "The same data under each of the four models. Only the memory SD is fitted to them.",
      result: study,
      name: "models",
      sources: [
        { label: "observed", result: study, table: "observed" },
        { label: "models", result: study, table: "curves" },
      ],
    }),
    table1(study),
    tests(study, reload),
    differences("The released code and the text", study.notes),
    allRows(study, 1),
  );

function mseTable(study, caption) {
  const under = (procedure) => (row) =>
    study.fits
      .filter(sameData(row))
      .find((fit) => fit.procedure === procedure && (!fit.model || fit.model === row.model));
  const procedureColumn = (label, procedure) => ({
    label,
    numeric: true,
    render(row) {
      const fit = under(procedure)(row);
      const sd =
        fit.memory_sd && `SD ${fmt.fixed(fit.memory_sd, 2)}${fit.on_bound ? ", the grid's end" : ""}`;
      return [mse(fit.mse), sd && h("span", { class: "fit-interval muted" }, sd)];
    },
  });
  return table({
    caption,
    columns: [
      { label: "Data", render: dataName },
      {
        label: "Model",
        render: ({ model, speakers }) => `${capital(model)}${model === speakers ? "" : " (swapped)"}`,
      },
      printedColumn("Printed", "printed"),
      procedureColumn("Released code", "released"),
      procedureColumn("As stated", "as stated"),
      procedureColumn("No categories", "no categories"),
    ],
    rows: study.observed.flatMap((data) => study.fits.filter(sameData(data)).filter((fit) => fit.printed)),
  });
}

function accuracyFigure(study, state, { title, caption, swappable }) {
  const drawn = figure({
    title,
    controls: toolbar(
      checkbox({ label: "Raw accuracy, without range matching", ...state.bind("raw") }),
      swappable && checkbox({ label: "The other language's categories", ...state.bind("swapped") }),
    ),
    result: study,
    name: "accuracy",
    table: "means",
  });
  state.watch(({ raw, swapped }) => {
    const differs = [
      swappable && swapped && "The models have the other language’s categories.",
      raw && "The models’ accuracies are raw.",
    ];
    drawn.show({
      caption: [caption, ...differs].filter(Boolean).join(" "),
      options: swappable ? { raw, swapped } : { raw },
    });
  });
  return drawn;
}

const study2 = (study, state) =>
  section(
    "Study 2: discrimination across languages",
    "Speakers of English, Berinmo and Himba picked a remembered hue from a pair. Do their own categories explain which pairs are easy?",
    figure({
      title: "Fig 6. Naming across languages",
      caption:
        "How applicable each category is, with the prototypes named and the speakers' boundary dashed. The pairs come from the shaded hues.",
      result: study,
      name: "naming",
      table: "applicability",
    }),
    accuracyFigure(study, state, {
      title: "Fig 7. Discrimination across languages",
      caption:
        "Observed accuracy (Roberson et al. 2000, 2005), with standard errors where they were published, beside each procedure's. The dotted line is chance.",
      swappable: true,
    }),
    tableCard(
      "Table 2. Native against swapped models (MSE)",
      study,
      "fits",
      mseTable(study, "Table 2"),
      hint("Lower is better. SD is the memory SD, which the four sets of data share."),
    ),
    differences("The released code and the text", study.notes),
    allRows(study, 2),
  );

const study3 = (study, state) =>
  section(
    "Study 3: good and poor exemplars",
    "Within a category, a pair should be easier when the remembered hue is the one nearer the prototype.",
    accuracyFigure(study, state, {
      title: "Fig 9. Within-category discrimination",
      caption:
        "Observed accuracy with standard errors (Hanley and Roberson 2011), beside each procedure's. The dotted line is chance.",
    }),
    tableCard(
      "Fig 9's fits (MSE)",
      study,
      "fits",
      mseTable(study, "Fig 9's fits"),
      hint(study.notes.join(" ")),
    ),
    allRows(study, 3),
  );

function summary(studies) {
  const printed = studies.flatMap(({ rows }) => rows).filter((row) => row.printed);
  const checked = printed.filter(({ agrees }) => agrees !== null);
  const [, { observed, fits }] = studies;
  function nativeWins(procedure, rival) {
    const wins = observed.filter((data) => {
      const own = fits.filter(sameData(data));
      const native = own.find((fit) => fit.procedure === procedure && fit.model === data.speakers);
      return native.mse < own.find((fit) => rival(fit, native)).mse;
    });
    return `${wins.length} of ${observed.length}`;
  }
  const swapped = (fit, native) => fit !== native && fit.procedure === native.procedure;
  return stats([
    {
      label: "Printed values reproduced",
      value: `${checked.filter(({ agrees }) => agrees).length} of ${checked.length}`,
      note:
        checked.length < printed.length
          ? `${printed.length - checked.length} more need the responses`
          : "to the printed digits",
    },
    { label: "Native beats swapped", value: nativeWins("released", swapped), note: "Study 2, released code" },
    {
      label: "Native beats swapped",
      value: nativeWins("as stated", swapped),
      note: "Study 2, model as stated",
    },
    {
      label: "Native beats no categories",
      value: nativeWins("as stated", (fit) => !fit.model),
      note: "Study 2, model as stated",
    },
  ]);
}

export default function cibelli(view) {
  const state = view.state({ raw: false, swapped: false });
  const results = pane(view);
  view.root.append(
    pageHeader(
      "Cibelli et al. (2016), recomputed",
      "The three studies of “The Sapir-Whorf hypothesis and probabilistic inference”, computed again from the model’s equations, beside the printed numbers.",
      linkButton("Figs 1, 2 and 8, live", href("/memory")),
    ),
    results,
  );
  const load = () =>
    results.load(
      (signal) =>
        Promise.all([1, 2, 3].map((number) => api.get(`/studies/cibelli-${number}`, {}, { signal }))),
      (studies) => [
        summary(studies),
        study1(studies[0], load),
        findings(view),
        study2(studies[1], state),
        study3(studies[2], state),
      ],
    );
  load();
}
