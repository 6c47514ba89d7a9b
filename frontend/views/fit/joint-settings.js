// The controls of one model across conditions. Each has sync(request, preview).

import {
  button,
  dialog,
  disclosure,
  fmt,
  h,
  numberInput,
  select,
  setChildren,
  table,
} from "../../ui/index.js";
import { ofParameters, varyOf } from "./request.js";
import { CONDITION, designOf, inFormulas, OTHERS, ticksOf, variesOf, withRole } from "./variation.js";

const MOST_LISTED = 5;
export const PRIOR_HINT =
  "The center is a value of the parameter. The scale is the spread about it, and “Between” the scale of the half-t prior on each SD between subjects: both are on the link scale.";

/** A role for each column. Columns of many values are seldom wanted, and fold away. */
export function columnRoles(context, change) {
  const columns = context.trials.factors.filter(
    ({ name, missing, levels, numeric }) => !missing && (levels || numeric || name === CONDITION),
  );
  if (!columns.length) return null;
  const boxes = columns.map(({ name }) => {
    const onChange = (role) => change((request, preview) => withRole(request, preview, context, name, role));
    const box = select({ label: name, onChange });
    box.classList.add("fit-role");
    return box;
  });
  const listed = boxes.filter((_, index) => columns[index].levels).slice(0, MOST_LISTED);
  const rest = boxes.filter((box) => !listed.includes(box));
  const more = rest.length > 0 && disclosure(fmt.count(rest.length, "more column"), rest);
  const hint = h(
    "p",
    { class: "hint" },
    "Factors are crossed into conditions. Groups can have their own categories.",
  );
  const element = h("div", { class: "fit-roles" }, listed, more, hint);
  element.sync = (request, preview) => {
    const design = designOf(request, preview);
    const locked = inFormulas(varyOf(request, preview), preview, design);
    columns.forEach(({ name, levels, numeric }, index) => {
      const roles = {
        group: [design.group],
        factor: design.factors,
        predictor: request.across ? design.predictors : [],
      };
      const role = Object.keys(roles).find((each) => roles[each].includes(name)) ?? "";
      boxes[index].setOptions([
        { value: "", label: "Not used" },
        { value: "factor", label: "Factor", disabled: !levels && name !== CONDITION },
        { value: "group", label: "Group", disabled: !levels },
        { value: "predictor", label: "Predictor", disabled: !numeric || !request.across },
      ]);
      boxes[index].setValue(role);
      // The column that it copies stands for it.
      boxes[index].hidden = name === CONDITION && preview.usual_factor !== CONDITION && !role;
      const title = locked.includes(name) ? "A formula uses this column." : "";
      Object.assign(boxes[index].querySelector("select"), { disabled: Boolean(title), title });
      if (role && rest.includes(boxes[index])) more.open = true;
    });
  };
  return element;
}

/** Columns must keep their roles as the formulas that implied them are edited or set aside. */
function heldRoles(request, preview) {
  const { factors, predictors } = designOf(request, preview);
  return { factors, predictors };
}

function varyRows({ parameters }, vary) {
  const rows = parameters.filter(({ coefficient }) => !coefficient);
  // A request may have named some coefficients, which then have rows of their own.
  rows.push(...parameters.filter(({ coefficient, name }) => coefficient && name in vary));
  if (rows.length < parameters.length) rows.push({ name: OTHERS, title: "Drift and curves" });
  return rows;
}

/** A parameter's entry of `vary`, the columns that it names, and those as ticks if they can be. */
function entryOf(name, request, preview) {
  const vary = varyOf(request, preview);
  const key = name in vary ? name : OTHERS;
  const named = preview.columns[key] ?? [];
  return { varies: vary[key], named, ticked: ticksOf(vary[key], named, designOf(request, preview)) };
}

function varyTable(change) {
  const element = h("div", { class: "fit-vary", "data-field": "vary" });
  const set = (name, ticksFrom) =>
    change((request, preview) => {
      const vary = varyOf(request, preview);
      const now = varyRows(preview, vary).map((row) => [row.name, vary[row.name] ?? vary[OTHERS]]);
      const own = variesOf(ticksFrom(entryOf(name, request, preview)), designOf(request, preview));
      return {
        ...heldRoles(request, preview),
        vary: { ...request.vary, ...vary, ...Object.fromEntries(now), [name]: own },
      };
    });

  element.sync = (request, preview) => {
    const [design, vary] = [designOf(request, preview), varyOf(request, preview)];
    const columns = [...design.crossed, ...design.predictors];
    element.hidden = !vary || !columns.length;
    if (element.hidden) return;
    const rows = varyRows(preview, vary);

    function cells({ name, title }) {
      const { varies, ticked } = entryOf(name, request, preview);
      if (!ticked) {
        const props = { kind: "link", "aria-label": `Use ticks for ${title}` };
        const reset = button("Use ticks", () => set(name, ({ named }) => named), props);
        return h("td", { colspan: columns.length }, h("code", varies), " ", reset);
      }
      return columns.map((column) => {
        const on = ticked.includes(column);
        const onchange = ({ target: { checked } }) =>
          set(name, ({ ticked: now }) => [
            ...now.filter((other) => other !== column),
            ...(checked ? [column] : []),
          ]);
        const label = `${title} varies with ${column}`;
        return h("td", h("input", { type: "checkbox", checked: on, "aria-label": label, onchange }));
      });
    }
    const focused = element.contains(document.activeElement) && document.activeElement.ariaLabel;
    setChildren(
      element,
      h(
        "table",
        h("caption", "What varies with what"),
        h(
          "thead",
          h(
            "tr",
            h("td"),
            columns.map((name) => h("th", { scope: "col" }, name.replaceAll("_", " "))),
          ),
        ),
        h(
          "tbody",
          rows.map((row) => h("tr", h("th", { scope: "row" }, row.title), cells(row))),
        ),
      ),
      h(
        "p",
        { class: "hint" },
        "With no tick, all conditions share the parameter.",
        design.predictors.length > 0 && " A predictor adds a slope on its link scale.",
        inFormulas(vary, preview, design).length > 0 &&
          " “Use ticks” keeps a formula’s columns, but crosses its factors and gives each predictor one plain slope.",
      ),
    );
    [...element.querySelectorAll("input")].find((input) => input.ariaLabel === focused)?.focus();
  };
  return element;
}

/** An empty box keeps the default, and shows it: as the latest posterior used it, or else as the server states it. */
function editPriors({ axis, parameters }, priors, { last }, change) {
  const sent = last?.provenance.request.priors ?? {};
  const { period } = axis;
  const used = ({ name }, key) =>
    (sent[name]?.[key] ?? null) === null
      ? last?.priors?.find((row) => row.parameter === name)?.[key]
      : undefined;
  function usualNumber(row, key) {
    if (used(row, key) !== undefined) return fmt.number(used(row, key));
    const value = row.prior[key];
    if (value === null) return "automatic";
    if (!value || !row.unit || (key !== "center" && row.link !== "identity")) return fmt.number(value);
    return period ? fmt.number(value * period) : `${fmt.number(value, 2)} spans`;
  }
  const bound = ({ name, title }, key, label) => ({
    label: h("span", { class: "visually-hidden" }, `${title}: ${label}`),
    value: priors[name]?.[key] ?? null,
    onChange(value) {
      const own = Object.entries({ ...priors[name], [key]: value }).filter(([, each]) => each !== null);
      const all = Object.entries({ ...priors, [name]: own.length > 0 && Object.fromEntries(own) });
      change({ priors: (priors = Object.fromEntries(all.filter(([, each]) => each))) });
    },
  });
  const number = (key, label, min) => ({
    label,
    render(row) {
      const placeholder = usualNumber(row, key);
      return numberInput({ ...bound(row, key, label), min, optional: true, placeholder });
    },
  });
  const choice = (key, label, options) => ({
    label,
    render(row) {
      const found = options.find(({ value }) => value === row.prior[key]);
      const first = { value: null, label: `Default: ${found.label}` };
      return select({ ...bound(row, key, label), options: [first, ...options] });
    },
  });
  const columns = [
    { label: "Parameter", render: ({ title }) => title },
    { label: "Unit", render: ({ unit }) => (unit ? axis.unit : "–") },
    { label: "Link", render: ({ link }) => link },
    choice(
      "family",
      "Family",
      ["normal", "logistic", "student-t"].map((value) => ({ value, label: value })),
    ),
    number("center", "Center"),
    number("scale", "Scale", 1e-9),
    number("between", "Between", 1e-9),
    choice(
      "correlated",
      "Correlated",
      [true, false].map((value) => ({ value, label: value ? "yes" : "no" })),
    ),
  ];
  const spans = period ? "" : " A span is the range of the targets; type values in the trials’ units.";
  const hint = h(
    "p",
    { class: "hint" },
    `An empty box keeps the default that it shows. ${PRIOR_HINT}${spans}`,
  );
  dialog("Priors", hint, table({ caption: "Priors to use", columns, rows: parameters })).classList.add(
    "fit-priors",
  );
}

export function jointControls(context, change) {
  const method = select({
    label: "Method",
    field: "method",
    options: [
      { value: "", label: "Each condition alone" },
      { value: "ml", label: "One model: maximum likelihood" },
      { value: "bayes", label: "One model: hierarchical posterior" },
    ],
    onChange: (across) =>
      change((request, preview) => ({ across, ...(request.vary && heldRoles(request, preview)) })),
  });
  method.sync = ({ across = "" }) => method.setValue(across);

  let open = null;
  const priors = button("", () => open());
  const ess = numberInput({
    label: "Least effective sample size",
    field: "ess",
    min: 400,
    max: 4000,
    step: 100,
    onChange: (value) => change({ ess: value }),
  });
  const posterior = h("div", { class: "fit-fields" }, h("div", { "data-field": "priors" }, priors), ess);
  posterior.sync = (request, preview) => {
    posterior.hidden = request.across !== "bayes";
    const changed = Object.keys(ofParameters(request.priors, preview)).length;
    priors.textContent = changed ? `Priors (${changed} changed)…` : "Priors…";
    ess.setValue(request.ess ?? 400);
    open = () => editPriors(preview, request.priors ?? {}, context, change);
  };
  return [method, varyTable(change), posterior];
}
