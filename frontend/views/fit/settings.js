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
import { categoryEditor, stimulus } from "./categories.js";
import { columnRoles, jointControls } from "./joint-settings.js";
import { likelihoodControls, modelTicks, orderControl } from "./model-settings.js";
import { hasOwnCategories, sourceOf } from "./request.js";
import { CONDITION } from "./variation.js";

const MOST_LISTED = 12;
const CATEGORY_FIELDS = ["categories", "group_categories"]
  .map((field) => `${field} ${field}.typed ${field}.prototypes`)
  .concat("spectrum")
  .join(" ");

/** The shared categories, or each group's own. Reconstruction trials have the groups of whichever column is chosen. */
function categoryControls(context, change) {
  const { trials, kept } = context;
  const list = h("div", { class: "fit-fields" });
  let [drawn, editors] = [null, []];

  async function setApart(apart) {
    // Until they are replaced, these editors would undo the change.
    list.inert = true;
    await change(({ categories }, { groups }) => {
      if (!apart) return { group_categories: undefined, categories: kept.last(trials, "") };
      const own = groups.map((group) => [group, kept.last(trials, group) ?? categories ?? null]);
      return { group_categories: Object.fromEntries(own), categories: undefined };
    });
    list.inert = false;
  }
  const tick = checkbox({ label: "Each group has its own", onChange: setApart });

  const editor = (request, group) =>
    categoryEditor({
      label: group ? `Categories of ${group}` : "Categories from",
      group,
      source: sourceOf(request, group),
      context,
      onChange: (sourceFrom) =>
        change(({ group_categories: own }, preview) => {
          const source = sourceFrom(preview);
          return group ? { group_categories: { ...own, [group]: source } } : { categories: source };
        }),
    });

  function sync(request, preview) {
    const apart = hasOwnCategories(request);
    tick.setValue(apart);
    tick.hidden = !apart && (preview.groups.length < 2 || preview.groups.length > MOST_LISTED);
    const groups = apart ? preview.groups : [""];
    if (JSON.stringify(groups) !== drawn) editors = groups.map((group) => editor(request, group));
    drawn = JSON.stringify(groups);
    setChildren(list, editors);
    for (const each of editors) each.sync(preview);
  }
  return Object.assign(h("div", { class: "fit-fields" }, tick, list), { sync });
}

/** Names the request's fields that a part of the form sets, so that a refusal is shown there. */
function setting(fields, element) {
  element.dataset.field = fields;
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
  const ends = h("div", { class: "fit-pair" }, end(0, "Targets from"), end(1, "Targets to"));
  return setting("target_range", h("div", ends));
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

function conditionTicks(request, { usual_factor: column }, conditions, change) {
  const ticks = checkboxes({
    label: column === CONDITION ? "Conditions" : `Conditions (${column})`,
    field: "conditions",
    options: conditions.some(isNaN) ? conditions : conditions.toSorted((a, b) => a - b),
    value: request.conditions ?? conditions,
    onChange: (chosen) => change({ conditions: chosen }),
  });
  return conditions.length > MOST_LISTED
    ? disclosure(`Choose among ${conditions.length} conditions`, ticks)
    : ticks;
}

/** `change` is the form's. Call `sync` with the request and its preview after any change. */
export function settings(request, preview, context, change) {
  const conditions = context.trials.levels.condition ?? [];
  const hasTargets = context.trials.has_targets !== false;
  const bound = (key, fallback) => ({
    field: key,
    value: request[key] ?? fallback,
    onChange: (value) => change({ [key]: value === "" ? null : value }),
  });
  const refits = [...new Set([0, 200, 1000, 5000, request.bootstrap ?? 0])].sort((a, b) => a - b);
  const models = [modelTicks(preview, change), ...likelihoodControls(change)];
  const order = orderControl(context, change);
  const roles = request.kind === "fit" && columnRoles(context, change);
  const joint = request.kind === "fit" ? jointControls(context, change) : [];
  const categories = hasTargets && categoryControls(context, change);
  const controls = [
    roles && setting("factors group", controlGroup("Columns", roles)),
    categories && setting(CATEGORY_FIELDS, controlGroup("Categories", categories)),
    joint.length > 0 && controlGroup("Across conditions", joint),
    controlGroup("Models", models, request.kind === "fit-choices" && choiceModel(bound)),
    (conditions.length > 1 || (request.kind === "fit" && hasTargets)) &&
      controlGroup(
        "Trials fitted",
        conditions.length > 1 && conditionTicks(request, preview, conditions, change),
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
  function sync(...current) {
    for (const control of [roles, categories, ...joint, ...models, order].filter(Boolean))
      control.sync(...current);
  }
  sync(request, preview);
  return { controls, sync };
}
