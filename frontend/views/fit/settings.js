// The settings of a fit, as controls over its request.

import { checkbox, checkboxes, controlGroup, h, select, textInput } from "../../ui/index.js";
import { categoryEditor, keepDraft, missingFrom, stimulus } from "./categories.js";

export const BOOTSTRAP = 1000;
const MOST_LISTED = 12;

export const defaultRequest = (trials, categories = null) => ({
  kind: trials.kind === "reconstruction" ? "fit" : "fit-choices",
  dataset: trials.id,
  categories,
});

/** What keeps a request from being submitted, if anything. */
export function missing({ categories, group_categories: own = {}, target_range: range, conditions }) {
  const without = Object.keys(own).find((group) => !own[group]);
  if (without !== undefined) return `Choose the categories of ${without}.`;
  if (conditions?.length === 0) return "Tick at least one condition.";
  if (range?.includes("")) return "Give both ends of the targets’ range.";
  return [categories, ...Object.values(own)].map((source) => source && missingFrom(source)).find(Boolean);
}

/** The request to submit. Categories that bring a spectrum take the place of the one that it came with. */
export function toSubmit(request) {
  const sources = [request.categories, ...Object.values(request.group_categories ?? {})];
  return sources.some((source) => source?.preset || source?.spectrum)
    ? { ...request, spectrum: null }
    : request;
}

/** What the form holds beyond its request: the shared categories, each group's own, and the drafts of each. */
export function keptCategories(request) {
  const slot = (source) => {
    const drafts = {};
    keepDraft(drafts, source);
    return { source, drafts };
  };
  const own = Object.entries(request.group_categories ?? {}).map(([group, source]) => [group, slot(source)]);
  return { shared: slot(request.categories), own: new Map(own) };
}

function groupCategories(request, context, change) {
  const groups = context.trials.levels.group ?? [];
  const editors = h("div", { class: "fit-fields" });
  const { shared, own } = context.kept;
  let apart = Object.keys(request.group_categories ?? {}).length > 0;
  // A group follows the shared categories until it is given its own.
  const sourceOf = ({ source }) => (source === undefined ? shared.source : source);
  for (const group of groups) if (!own.has(group)) own.set(group, { drafts: {} });

  function report() {
    const each = Object.fromEntries(groups.map((group) => [group, sourceOf(own.get(group))]));
    change({
      categories: apart ? null : shared.source,
      ...(request.kind === "fit-choices" && { group_categories: apart ? each : {} }),
    });
  }
  const editor = (label, slot) =>
    categoryEditor({
      label,
      source: sourceOf(slot),
      drafts: slot.drafts,
      context,
      onChange(source) {
        slot.source = source;
        report();
      },
    });
  const draw = () =>
    editors.replaceChildren(
      ...(apart
        ? groups.map((group) => editor(`Categories of ${group}`, own.get(group)))
        : [editor("Categories from", shared)]),
    );
  function setApart(value) {
    apart = value;
    report();
    draw();
  }
  draw();
  const several = request.kind === "fit-choices" && groups.length > 1 && groups.length <= MOST_LISTED;
  return [
    (several || apart) && checkbox({ label: "Each group has its own", value: apart, onChange: setApart }),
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
          onChange: (chosen) => change({ conditions: chosen }),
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
