// What one model across conditions found: its parameters, their contrasts, and its checks.

import { api, jobPath } from "../../api.js";
import {
  badge,
  button,
  checkbox,
  disclosure,
  figure,
  fmt,
  h,
  notice,
  section,
  select,
  setChildren,
  table,
  toolbar,
} from "../../ui/index.js";
import { column } from "../memory/parts.js";
import { modelTitle } from "./comparison.js";
import { conditionPager, levelOf } from "./conditions.js";
import { PRIOR_HINT } from "./joint-settings.js";
import { tableCard } from "./tables.js";

const PAGE = 24;
const SWAPS =
  "The swap rate is a share of all responses, so it also varies with whatever the lapse rate does.";
const distinct = (values) => [...new Set(values)];
const hint = (...parts) => h("p", { class: "hint" }, parts.filter(Boolean).join(" "));
const number = (key, label, format = fmt.number) => ({ key, label, format, numeric: true });
const DIAGNOSTICS = [
  number("rhat", "R-hat", (value) => fmt.fixed(value, 3)),
  number("ess", "ESS", fmt.integer),
];
const CONDITION = { key: "condition", label: "Condition" };

/** To two digits of the width of the row's interval. */
function asPrecise(value, { lower, upper }) {
  const decimals = 1 - Math.floor(Math.log10(upper - lower));
  return decimals < 7 ? fmt.fixed(value, Math.max(decimals, 0)) : fmt.number(value);
}

const MEAN = number("mean", "Mean", asPrecise);
const ESTIMATE = number("estimate", "Estimate", asPrecise);
const interval = (result) => ({
  label: `${levelOf(result)} interval`,
  numeric: true,
  render: (row) =>
    row.lower === null ? "at a limit" : [row.lower, row.upper].map((end) => asPrecise(end, row)).join(" to "),
});

const PARAMETER = { key: "title", label: "Parameter" };

function parametersFigure(result, model, own, shown, patient) {
  const bayes = result.posterior.length > 0;
  const name = bayes ? "posterior" : "estimates";
  const factors = distinct(own(name).flatMap(({ levels }) => Object.keys(levels)));
  const mixed = ["lapse", "swap"].every((each) => own(name).some(({ parameter }) => parameter === each));
  const choice = shown("along", null, (factor) => factors.includes(factor));
  const options = () => ({ model, ...(choice.value && { along: choice.value }) });
  function onChange(factor) {
    choice.set(factor);
    drawn.show({ options: options() });
  }
  const along = [{ value: null, label: "The factor with most levels" }, ...factors];
  const drawn = figure({
    title: "Parameters",
    caption: `${
      bayes
        ? `The posterior mean for the population’s median subject, with its central ${levelOf(result)} interval. Faint points are the subjects’ own means.`
        : `The most likely values, with every subject alike, and ${levelOf(result)} intervals from the jackknife.`
    } SDs are in ${result.axis.unit}.${mixed ? ` ${SWAPS}` : ""}`,
    controls: [
      factors.length > 1 &&
        toolbar(select({ label: "On the axis", options: along, value: choice.value, onChange })),
      table({
        caption: "Parameters of the one model",
        columns: [
          PARAMETER,
          CONDITION,
          bayes ? MEAN : ESTIMATE,
          interval(result),
          ...(bayes ? DIAGNOSTICS : []),
        ],
        rows: own(name).toSorted(
          (a, b) => (a.parameter === "concentration") - (b.parameter === "concentration"),
        ),
        pageSize: PAGE,
      }),
    ],
    result,
    name: "parameters",
    table: name,
    options: options(),
    patient,
  });
  return drawn;
}

function contrastsFigure(result, model, own, shown) {
  const rows = own("contrasts");
  if (!rows.length) return null;
  const averaged = rows.filter(({ within }) => within === "all");
  const crossed = averaged.length < rows.length;
  const choice = shown("within", false, (within) => crossed && within === true);
  const list = table({
    caption: "Contrasts",
    columns: [
      PARAMETER,
      { key: "factor", label: "Factor" },
      {
        key: "contrast",
        label: "Contrast",
        format: (text, { scale }) => (scale === "value" ? text : `${text} (${scale})`),
      },
      crossed && { key: "within", label: "Within" },
      ESTIMATE,
      interval(result),
      rows[0].probability !== null &&
        number("probability", "P(> 0)", (p) => (p > 0.999 ? "> 0.999" : fmt.p(p))),
    ],
    rows: choice.value ? rows : averaged,
    pageSize: PAGE,
  });
  function onChange(within) {
    choice.set(within);
    list.setRows(within ? rows : averaged);
    drawn.show({ options: { model, within } });
  }
  const drawn = figure({
    title: "Contrasts",
    caption: `One level less another${crossed ? ", averaged over the other factors" : ""}, with ${levelOf(result)} intervals that are not corrected for their number.`,
    controls: [
      crossed &&
        checkbox({ label: "Also within each level of the other factors", value: choice.value, onChange }),
      disclosure("The contrasts as numbers", list),
    ],
    result,
    name: "contrasts",
    table: "contrasts",
    options: { model, within: choice.value },
    patient: true,
  });
  return drawn;
}

function fitsCard(result, job) {
  const rows = result.joint_fits.toSorted((a, b) => !!a.refused - !!b.refused || a.elpd_loss - b.elpd_loss);
  const has = ({ key }) => rows.some((row) => row[key] !== null);
  const compared = has({ key: "elpd_loss" });
  const loss = ({ refused, elpd_loss: value, elpd_loss_se: se, reliably_worse: worse }) => {
    if (value === null) return refused ? "–" : h("strong", "best");
    const verdict = h("span", { class: "fit-interval muted" }, `${worse ? "" : "not "}reliably worse`);
    return [`${fmt.fixed(value, 1)} ± ${fmt.fixed(se, 1)}`, verdict];
  };
  const unreliable = rows.filter((row) => row.unreliable_trials);
  const save = (name) => api.download(`${jobPath(job.id)}/files/${encodeURIComponent(name)}`, { name });
  return tableCard(
    compared ? "Models across conditions, compared" : "The fit across conditions",
    result,
    "joint_fits",
    compared &&
      hint(
        result.posterior.length
          ? "Ranked by how well each trial is predicted when it is left out (PSIS-LOO), which is about more trials of these subjects, and not about new subjects."
          : `Ranked by the log likelihood of held-out ${rows[0].held_out}.`,
        ...unreliable.map(
          (row) =>
            `For “${modelTitle(result, row.model)}” it is unreliable in ${fmt.count(row.unreliable_trials, "trial")}.`,
        ),
      ),
    table({
      caption: "Models across conditions",
      columns: [
        {
          label: "Model",
          render: (row) => [
            modelTitle(result, row.model),
            row.refused && [" ", badge("not converged", "error")],
          ],
        },
        compared && { label: "Held-out loss ± SE", numeric: true, render: loss },
        ...[
          number("coefficients", "Coefficients", fmt.integer),
          number("ll", "LL", (value) => fmt.fixed(value, 1)),
          number("draws", "Draws", fmt.integer),
          { ...DIAGNOSTICS[0], label: "Worst R-hat" },
          { ...DIAGNOSTICS[1], label: "Least ESS" },
          number("divergences", "Divergences", fmt.integer),
        ].filter(has),
      ],
      rows,
    }),
    job?.files.length > 0 && [
      h(
        "div",
        { class: "row" },
        job.files.map((name) => button(`Download ${name}`, () => save(name))),
      ),
      h("p", { class: "hint" }, "Read the draws with ", h("code", "arviz.from_netcdf"), "."),
    ],
  );
}

function predictiveFigures(result, model, own, choices) {
  const checks = own("predictive");
  const conditions = distinct(column(checks, "condition")).map((condition) => ({ condition }));
  const pager = conditionPager(result, choices, "checks", conditions);
  const band = `The band holds ${levelOf(result)} of data sets simulated from the posterior, for the same subjects and trials.`;
  return [
    { statistic: "density", name: "predictive", title: "Predictive check: the errors" },
    { statistic: "bias", name: "predictive-bias", title: "Predictive check: the bias" },
  ].map(({ statistic, ...rest }) => {
    const rows = checks.filter((check) => check.statistic === statistic);
    if (!rows.length) return null;
    const caption = `${band} Runs of points outside it show what the model misses.`;
    const drawn = figure({
      ...rest,
      caption,
      controls: pager.control(),
      result,
      table: "predictive",
      patient: true,
    });
    pager.watch((shown, options) => {
      drawn.hidden = !shown.some(({ condition }) => rows.some((row) => row.condition === condition));
      if (!drawn.hidden) drawn.show({ options: { model, ...options } });
    });
    return drawn;
  });
}

function posteriorTables(result, own) {
  const folded = (title, name, about, columns) =>
    own(name).length > 0 &&
    tableCard(
      title,
      result,
      name,
      hint(about),
      disclosure(
        `Show ${fmt.count(own(name).length, "row")}`,
        table({ caption: title, columns, rows: own(name), pageSize: PAGE }),
      ),
    );
  const priors = [
    PARAMETER,
    { key: "link", label: "Link" },
    { key: "family", label: "Family" },
    number("center", "Center"),
    number("scale", "Scale"),
    number("between", "Between"),
    { key: "correlated", label: "Correlated" },
  ];
  return [
    folded(
      "Each subject’s estimates",
      "subject_estimates",
      "Posterior means, which are drawn toward the population’s.",
      [PARAMETER, { key: "subject", label: "Subject" }, CONDITION, MEAN, interval(result)],
    ),
    folded(
      "Between subjects",
      "between_subjects",
      "The SDs of the subjects’ effects on the link scale, and their correlation across conditions.",
      [
        PARAMETER,
        { key: "term", label: "Of" },
        { key: "measure", label: "Measure", format: (measure) => (measure === "sd" ? "SD" : measure) },
        MEAN,
        interval(result),
        ...DIAGNOSTICS,
      ],
    ),
    tableCard(
      "Priors, as used",
      result,
      "priors",
      hint(PRIOR_HINT, "Change them under Priors in the settings."),
      table({ caption: "Priors, as used", columns: priors, rows: own("priors") }),
    ),
  ];
}

/** `job` has the files of draws, and `titles` names the parameters. With `leading`, the first figure is the page's own first. */
export function jointSection(result, { job, titles, shown }, leading) {
  const fits = result.joint_fits.filter(({ refused }) => !refused);
  const bayes = result.posterior.length > 0;
  const [above, below] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  function show(model) {
    const own = (name) =>
      result[name]
        .filter((row) => row.model === model)
        .map((row) => ({
          ...row,
          title: row.parameter?.replace(/^(.+?)(?:_(\d+))?$/, (_, name, nth = "") =>
            `${titles[name] ?? name} ${nth}`.trim(),
          ),
        }));
    setChildren(
      above,
      parametersFigure(result, model, own, shown, !leading),
      contrastsFigure(result, model, own, shown),
    );
    setChildren(below, bayes && [predictiveFigures(result, model, own, shown), posteriorTables(result, own)]);
  }
  const { model: best } = fits.find(({ elpd_loss: loss }) => loss === null);
  const options = fits.map(({ model }) => ({ value: model, label: modelTitle(result, model) }));
  const choice = shown("model", best, (name) => fits.some(({ model }) => model === name));
  function onChange(model) {
    choice.set(model);
    show(model);
  }
  show(choice.value);
  return section(
    "One model across conditions",
    `${bayes ? "A hierarchical posterior" : "A maximum-likelihood fit"} of all the trials at once${fits.length > 1 ? "" : `, under “${modelTitle(result, best)}”`}.`,
    result.joint_fits.map(
      ({ model, refused }) =>
        refused &&
        notice("error", h("p", h("strong", `“${modelTitle(result, model)}” is not reported. `), refused)),
    ),
    fits.length > 1 && toolbar(select({ label: "Model shown", options, value: choice.value, onChange })),
    above,
    fitsCard(result, job),
    below,
  );
}
