// The settings of a fit, as controls over its request.

import {
  checkbox,
  checkboxes,
  controlGroup,
  disclosure,
  h,
  select,
  setChildren,
  textInput,
} from "../../ui/index.js";
import { categoryEditor, keepDraft, stimulus } from "./categories.js";
import { columnRoles, jointControls } from "./joint-settings.js";
import { likelihoodControls, modelTicks, orderControl } from "./model-settings.js";
import { inEffect } from "./request.js";
import { levelsOf } from "./variation.js";

const MOST_LISTED = 12;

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

function groupCategories(request, groups, context, change) {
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
      group_categories: apart ? each : {},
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
  const several = groups.length > 1 && groups.length <= MOST_LISTED;
  return [
    (several || apart) && checkbox({ label: "Each group has its own", value: apart, onChange: setApart }),
    editors,
  ];
}

/** Reconstruction trials have the groups of whichever column is chosen. */
function categoryControls(context, change) {
  const { trials } = context;
  const element = h("div", { class: "fit-fields" });
  let drawn;
  element.sync = ({ design }, request) => {
    if (design.group === drawn) return;
    drawn = design.group;
    const groups = request.kind === "fit" ? levelsOf(trials, design.group) : (trials.levels.group ?? []);
    setChildren(element, groupCategories(request, groups, context, change));
  };
  return element;
}

function targetRange(request, change) {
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
  return h("div", { class: "fit-pair" }, end(0, "Targets from"), end(1, "Targets to"));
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

function conditionTicks(request, conditions, change) {
  const ticks = checkboxes({
    label: "Conditions",
    options: conditions.some(isNaN) ? conditions : conditions.toSorted((a, b) => a - b),
    value: request.conditions ?? conditions,
    onChange: (chosen) => change({ conditions: chosen }),
  });
  return conditions.length > MOST_LISTED
    ? disclosure(`Choose among ${conditions.length} conditions`, ticks)
    : ticks;
}

/** `change` gets the fields that a control has changed. Call `sync` with the request after any change. */
export function settings(request, context, change) {
  const conditions = context.trials.levels.condition ?? [];
  const hasTargets = context.trials.has_targets !== false;
  const bound = (key, fallback) => ({
    value: request[key] ?? fallback,
    onChange: (value) => change({ [key]: value === "" ? null : value }),
  });
  const refits = [...new Set([0, 200, 1000, 5000, request.bootstrap ?? 0])].sort((a, b) => a - b);
  const models = [modelTicks(inEffect(request, context), change), ...likelihoodControls(change)];
  const order = orderControl(context, change);
  const roles = request.kind === "fit" && columnRoles(context, change);
  const joint = request.kind === "fit" ? jointControls(context, change) : [];
  const categories = hasTargets && categoryControls(context, change);
  const controls = [
    roles && controlGroup("Columns", roles),
    categories && controlGroup("Categories", categories),
    joint.length > 0 && controlGroup("Across conditions", joint),
    controlGroup("Models", models, request.kind === "fit-choices" && choiceModel(bound)),
    (conditions.length > 1 || (request.kind === "fit" && hasTargets)) &&
      controlGroup(
        "Trials fitted",
        conditions.length > 1 && conditionTicks(request, conditions, change),
        order,
        request.kind === "fit" && hasTargets && targetRange(request, change),
      ),
    controlGroup(
      "Uncertainty",
      checkbox({ label: "Also fit each subject alone", ...bound("by_subject", true) }),
      select({
        label: "Intervals from",
        options: refits.map((value) => ({
          value,
          label: value ? `${value} bootstrap refits` : "The jackknife",
        })),
        ...bound("bootstrap", 0),
      }),
    ),
  ];
  function sync(current) {
    const effect = inEffect(current, context);
    for (const control of [roles, categories, ...joint, ...models, order].filter(Boolean))
      control.sync(effect, current);
  }
  sync(request);
  return { controls, sync };
}
