// The settings of a fit, as controls over its request.

import { checkbox, checkboxes, controlGroup, h, select, textInput } from "../../ui/index.js";
import { categoryEditor, defaultSource, isComplete, stimulus } from "./categories.js";

export const BOOTSTRAP = 1000;
const MOST_LISTED = 12;

export function defaultRequest(trials, { datasets, presets }, source) {
  const shared = {
    dataset: trials.id,
    categories: source ?? defaultSource(trials, datasets),
  };
  if (trials.kind === "reconstruction") return { kind: "fit", ...shared };
  const presetOf = (group) => presets.find(({ name }) => name === group.toLowerCase())?.name;
  const groups = trials.levels.group ?? [];
  // Groups that are all called after the paper's languages get those languages' categories.
  if (source || trials.space === "circle" || !groups.length || !groups.every(presetOf))
    return { kind: "fit-choices", ...shared };
  const own = Object.fromEntries(groups.map((group) => [group, { preset: presetOf(group) }]));
  return { kind: "fit-choices", ...shared, categories: null, group_categories: own };
}

export function isReady({ kind, categories, group_categories: own = {}, target_range: range }) {
  const sources = Object.keys(own).length ? Object.values(own) : [categories];
  return sources.every((source) => (source ? isComplete(source) : kind === "fit")) && !range?.includes("");
}

function groupCategories(request, context, change) {
  const groups = context.trials.levels.group ?? [];
  const editors = h("div", { class: "fit-fields" });
  let [shared, own] = [request.categories, request.group_categories ?? {}];
  function draw(apart) {
    const forGroup = (group) =>
      categoryEditor({
        label: `Categories of ${group}`,
        source: own[group] ?? shared,
        context,
        onChange: (source) => change({ group_categories: (own = { ...own, [group]: source }) }),
      });
    const onChange = (source) => change({ categories: (shared = source) });
    editors.replaceChildren(
      ...(apart
        ? groups.map(forGroup)
        : [categoryEditor({ label: "Categories from", source: shared, context, onChange })]),
    );
  }
  function setApart(apart) {
    shared ??= Object.values(own)[0] ?? null;
    own = apart ? Object.fromEntries(groups.map((group) => [group, shared])) : {};
    change({ categories: apart ? null : shared, group_categories: own });
    draw(apart);
  }
  const apart = Object.keys(own).length > 0;
  draw(apart);
  const several = groups.length > 1 && groups.length <= MOST_LISTED;
  return [
    several && checkbox({ label: "Each group has its own", value: apart, onChange: setApart }),
    editors,
  ];
}

function reconstructionModel(request, { trials }, bound, change) {
  const circular = trials.space === "circle";
  let range = request.target_range ?? ["", ""];
  const end = (index, label) =>
    textInput({
      label,
      value: range[index],
      placeholder: "all",
      onChange(text) {
        range = range.with(index, stimulus(text));
        change({ target_range: range.every((value) => value === "") ? null : range });
      },
    });
  return [
    !circular &&
      select({
        label: "Likelihood",
        options: [
          { value: "mixture", label: "Mixture (Eq 11)" },
          { value: "paper", label: "One Gaussian (the paper's Table 1)" },
        ],
        ...bound("likelihood", "mixture"),
      }),
    checkbox({ label: "Fit a category weight", ...bound("category_weight", circular) }),
    circular && checkbox({ label: "Fit a lapse rate", ...bound("lapse", true) }),
    h("div", { class: "fit-pair" }, end(0, "Targets from"), end(1, "Targets to")),
  ];
}

const choiceModel = (bound) => [
  select({
    label: "Method",
    options: [
      { value: "", label: "Automatic" },
      { value: "binomial", label: "Binomial likelihood" },
      { value: "range-matched", label: "Range matching (the paper's)" },
    ],
    ...bound("method", ""),
  }),
  select({
    label: "Mean accuracy by",
    options: [
      { value: "class", label: "Across, good and poor" },
      { value: "pair", label: "Pair" },
      { value: "condition", label: "Condition" },
    ],
    ...bound("means_by", "class"),
  }),
];

/** `change` gets the fields that a control has changed. */
export function settings(request, context, change) {
  const conditions = context.trials.levels.condition ?? [];
  const bound = (key, fallback) => ({
    value: request[key] ?? fallback,
    onChange: (value) => change({ [key]: value === "" ? null : value }),
  });
  const refits = [...new Set([0, 200, BOOTSTRAP, 5000, request.bootstrap ?? 0])].sort((a, b) => a - b);
  return [
    controlGroup("Categories", groupCategories(request, context, change)),
    controlGroup(
      "Model",
      request.kind === "fit" ? reconstructionModel(request, context, bound, change) : choiceModel(bound),
      conditions.length > 1 &&
        conditions.length <= MOST_LISTED &&
        checkboxes({
          label: "Conditions",
          options: conditions,
          value: request.conditions ?? conditions,
          onChange: (chosen) => change({ conditions: chosen.length ? chosen : null }),
        }),
    ),
    controlGroup(
      "Uncertainty",
      checkbox({ label: "Fit each subject, and cross-validate", ...bound("by_subject", true) }),
      select({
        label: "Bootstrap refits",
        options: refits.map((value) => ({ value, label: value ? String(value) : "None" })),
        ...bound("bootstrap", 0),
      }),
    ),
  ];
}
