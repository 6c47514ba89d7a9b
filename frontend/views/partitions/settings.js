// The settings of a search, and their translation to and from an `optimize` request.

import { api } from "../../api.js";
import {
  button,
  checkbox,
  controlGroup,
  h,
  numberInput,
  select,
  slider,
  toastError,
} from "../../ui/index.js";
import { languagePath } from "../languages/ids.js";
import { languagePicker } from "../languages/picker.js";
import { colorChoice, colorFields, colorSelect } from "./colors.js";
import { VARIANT_DEFAULTS, variantControls } from "./variant.js";

const SLIDER_MOST_K = 30;
export const LONGEST_LIMIT = 86_400;
const GIVEN = "given";

export const METHODS = [
  {
    value: "search",
    label: "Iterated descent",
    work: "Descents",
    hint: "The quickest and the most reliable.",
  },
  {
    value: "rkk",
    label: "Greedy restarts",
    work: "Restarts",
    hint: "As in Regier, Kay and Khetarpal (2007).",
  },
  {
    value: "pso",
    label: "Particle swarm",
    work: "Evaluations of W",
    hint: "As in Jraissati and Douven (2017).",
  },
  {
    value: "pam",
    label: "k-medoids (PAM)",
    work: "Starts",
    own: "PAM's own choice",
    criterion: "the least distance to its medoids",
    hint: "Each start clusters by distance. The best is the one with the highest W.",
  },
  {
    value: "cec",
    label: "Cross-entropy clustering",
    work: "Starts",
    own: "Cross-entropy's own choice",
    criterion: "the least cross-entropy",
    hint: "Each start fits Gaussians. The best is the one with the highest W.",
  },
];
const SWARM_STARTS = [
  { value: "random", label: "Random colors" },
  { value: "medoids", label: "PAM's medoids" },
];

export const NO_CENTERS = { pso_start: "random", start_centers: null, start_language: "" };
export const SEARCH_DEFAULTS = {
  k: 6,
  palette: "chips",
  method: "search",
  seed: 0,
  starts: null,
  persist: false,
  time_limit: null,
  pso_start: "random",
  start_centers: null,
  ...VARIANT_DEFAULTS,
};

/** A budget that the search chose for itself is `derived`, and should not bind it at another k. */
export function settingsOf(request, derived = []) {
  const settings = Object.entries(SEARCH_DEFAULTS).map(([key, fallback]) => [
    key,
    derived.includes(key) ? fallback : (request[key] ?? fallback),
  ]);
  return { ...Object.fromEntries(settings), palette: colorChoice(request) };
}

/** The fields that say what is to be partitioned, as opposed to how. */
export function problemOf({ k, palette, s_weight, similarity_scale, color_space }, own) {
  return { k, ...colorFields(palette, own), s_weight, similarity_scale, color_space };
}

export function requestOf(values, own) {
  const { method, seed, starts, persist, time_limit, pso_start, start_centers } = values;
  return {
    kind: "optimize",
    ...problemOf(values, own),
    method,
    seed,
    ...(starts && { starts }),
    ...(starts && persist && method === "search" && { persist }),
    ...(time_limit && { time_limit }),
    ...(method === "pso" && { pso_start, start_centers }),
  };
}

/** Whether this is the problem that the optima shipped with the product solve. */
export const isStandard = (values) =>
  ["palette", ...Object.keys(VARIANT_DEFAULTS)].every((key) => values[key] === SEARCH_DEFAULTS[key]);

/** One picker for the three kinds of start. The request holds only a language's focal colors, and the address its id. */
function swarmPicker(view, state) {
  const chosen = ({ pso_start, start_centers, start_language }) =>
    start_centers ? start_language || GIVEN : pso_start;
  const given = chosen(state.values) === GIVEN && state.values.start_centers;
  let latest = null;
  async function choose(id) {
    latest = id;
    if (SWARM_STARTS.some(({ value }) => value === id)) return state.set({ ...NO_CENTERS, pso_start: id });
    try {
      const centers =
        id === GIVEN
          ? given
          : (await api.get(languagePath(id), null, view)).categories.map(({ focus_lab }) => focus_lab);
      const start = { pso_start: "centers", start_centers: centers, start_language: id === GIVEN ? "" : id };
      if (latest === id) state.set({ k: centers.length, ...start }, { step: true });
    } catch (error) {
      picker.setValue(chosen(state.values));
      if (!view.signal.aborted) toastError(error);
    }
  }
  const picker = languagePicker({
    label: "The swarm starts from",
    hint: "A language gives its focal colors, and its number of terms as k.",
    field: "pso_start start_centers",
    optima: false,
    extra: [
      ...SWARM_STARTS,
      ...(given ? [{ value: GIVEN, label: `The ${given.length} given centers` }] : []),
    ],
    value: chosen(state.values),
    onChange: choose,
  });
  state.watch((values) => picker.setValue(chosen(values)), Object.keys(NO_CENTERS));
  return picker;
}

function swarmControls(view, state) {
  const element = h("div");
  state.watch(
    ({ method }) => {
      element.hidden = method !== "pso";
      if (!element.hidden && !element.firstChild) element.append(swarmPicker(view, state));
    },
    ["method"],
  );
  return element;
}

export function searchControls(view, state, own) {
  // Another number of categories no longer matches the focal colors.
  const setK = (k) => state.set({ k, ...(state.values.start_centers && NO_CENTERS) });
  // Each method counts its starts in a unit of its own.
  const budgets = {};
  function setMethod(method) {
    budgets[state.values.method] = state.values.starts;
    state.set({ method, starts: budgets[method] ?? null });
  }
  const k = slider({
    label: "Categories, k",
    min: 1,
    max: SLIDER_MOST_K,
    open: true,
    ...state.bind("k"),
    onChange: setK,
  });
  const about = h("p", { class: "hint" });
  const method = select({
    label: "Method",
    options: METHODS,
    ...state.bind("method"),
    onChange: setMethod,
  });
  method.append(about);
  state.watch(
    (values) => (about.textContent = METHODS.find(({ value }) => value === values.method)?.hint ?? ""),
    ["method"],
  );
  const persist = checkbox({ label: "Go on while the chains disagree", ...state.bind("persist") });
  state.watch(
    (values) => (persist.hidden = values.method !== "search" || !values.starts),
    ["method", "starts"],
  );
  const reset = () => state.set({ ...SEARCH_DEFAULTS, ...NO_CENTERS, k: state.values.k });
  return [
    controlGroup("Problem", k, colorSelect(view, state, own)),
    controlGroup(
      "Search",
      method,
      swarmControls(view, state),
      numberInput({ label: "Seed", min: 0, max: 2 ** 32 - 1, step: 1, ...state.bind("seed") }),
      h(
        "div",
        { class: "field-row" },
        numberInput({
          label: "Starts",
          min: 1,
          max: 1_000_000,
          step: 1,
          optional: true,
          placeholder: "auto",
          ...state.bind("starts"),
        }),
        numberInput({
          label: "Limit (s)",
          min: 0.1,
          max: LONGEST_LIMIT,
          optional: true,
          placeholder: "none",
          ...state.bind("time_limit"),
        }),
      ),
      persist,
    ),
    controlGroup("Well-formedness, W", variantControls(state)),
    controlGroup(null, button("Back to the defaults", reset)),
  ];
}
