// The settings that turn answers into a mode map. With a `prefix`, one page can hold two sets.

import { api } from "../../api.js";
import {
  button,
  checkboxes,
  disclosure,
  errorNotice,
  h,
  numberInput,
  pane,
  segmented,
  select,
  setChildren,
  slider,
} from "../../ui/index.js";
import { VARIANT_DEFAULTS } from "../partitions/variant.js";
import { isBare, languagePath } from "./ids.js";
import { extentNames, hasWords, unitOf } from "./maps.js";
import { languagePicker } from "./picker.js";

const MAP_DEFAULTS = {
  speaker: "",
  ties: "frequency",
  min_chips: 1,
  minor: "reassign",
  min_agreement: 0,
  keep: [],
  seed: 0,
};

export const W_DEFAULTS = { ...VARIANT_DEFAULTS, palette: "chips" };
export const SCORING = { ...W_DEFAULTS, samples: 1000 };

export const prefixed = (fields, prefix) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [prefix + key, value]));

export const mapDefaults = (prefix = "") => prefixed(MAP_DEFAULTS, prefix);

/** Of the fields in `defaults`, those that `values` changes: all that a request needs to say. */
export const changedFields = (values, defaults, prefix = "") =>
  Object.fromEntries(
    Object.entries(defaults)
      .map(([key, fallback]) => [key, values[prefix + key] ?? fallback])
      .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(defaults[key])),
  );

export const mapFields = (values, prefix) => changedFields(values, MAP_DEFAULTS, prefix);

/** Of one language's map settings, those that hold for the language `id` too. */
export const sharedRules = (id, values, prefix = "") =>
  isBare(id) ? {} : mapFields({ ...values, [`${prefix}speaker`]: null, [`${prefix}keep`]: null }, prefix);

/** Offers the public data set that holds `language`'s answers, if that is all that is missing. */
export const sourceOffer = (language) =>
  !language.answers &&
  hasWords(language) &&
  errorNotice({ source: language.source }, () => location.reload());

/** `language` is the answer of /languages/{id} under the defaults. Tell the result `showTerms(terms in the map)`. */
export function mapControls(state, language, prefix = "") {
  // In a request, the setting `a_keep` is `a.keep`, or `keep` where there is only one language.
  const bind = (key) => ({ ...state.bind(prefix + key), field: `${prefix.replace("_", ".")}${key} ${key}` });
  const element = h("div", { class: "stack" });
  if (!language.answers) {
    const why = hasWords(language)
      ? "Single speakers, and other rules for ties and minor terms, need the single answers."
      : "A bare partition has no answers to recount.";
    const reset = button("Use its usual map", () => state.set(mapDefaults(prefix)));
    state.watch((values) => (reset.hidden = !Object.keys(mapFields(values, prefix)).length));
    setChildren(element, h("p", { class: "hint" }, why), reset, sourceOffer(language));
    return Object.assign(element, { showTerms() {} });
  }
  const { speakers, extents } = language.answers;
  const unit = unitOf(language);
  const names = extentNames(extents);
  const kept = checkboxes({
    label: "Terms to keep",
    options: extents.map(({ term }, index) => ({ value: term, label: names[index] })),
    field: bind("keep").field,
    // An empty list would mean all of them, so the last one cannot be cleared.
    onChange: (terms) => (terms.length ? bind("keep").onChange(terms) : showTerms(shown)),
    hint: `Clear a term, and its ${unit}s go to their next most frequent one.`,
  });
  const keepAll = button("Count every term again", () => bind("keep").onChange([]));
  kept.classList.add("term-choices");
  if (speakers.length > 1) {
    const everyone = { value: "", label: `All ${speakers.length} speakers` };
    element.append(select({ label: "Speaker", options: [everyone, ...speakers], ...bind("speaker") }));
  }
  element.append(
    select({
      label: `A tied ${unit} goes to`,
      options: [
        { value: "frequency", label: "the term used most overall" },
        { value: "alphabetical", label: "the first term by alphabet" },
        { value: "random", label: "a term drawn by lot" },
        { value: "unnamed", label: "no term" },
      ],
      ...bind("ties"),
    }),
    slider({
      label: `Fewest ${unit}s for a term`,
      min: 1,
      max: Math.max(30, Math.round(language.chips / 20)),
      open: true,
      ...bind("min_chips"),
    }),
    segmented({
      label: `${language.palette ? "Colors" : "Chips"} of smaller terms`,
      options: [
        { value: "reassign", label: "Next term" },
        { value: "unnamed", label: "Unnamed" },
      ],
      ...bind("minor"),
    }),
    slider({ label: "Least agreement", min: 0, max: 1, step: 0.05, ...bind("min_agreement") }),
    kept,
    keepAll,
  );
  let shown;
  function showTerms(inMap) {
    const { value } = bind("keep");
    shown = inMap;
    // Like a request, a result may know a term by its word.
    const chosen = value.length ? value : inMap;
    const termOf = (text) =>
      (extents.find(({ term }) => term === text) ?? extents.find(({ word }) => word === text))?.term;
    kept.setValue(chosen.map(termOf));
    keepAll.hidden = !value.length;
  }
  showTerms(language.terms);
  // A refused setting brings no new map, and must still be shown and undone.
  state.watch(() => showTerms(shown), [`${prefix}keep`]);
  return Object.assign(element, { showTerms });
}

/** `mapControls` for whichever language the state's `key` names. */
export function mapControlsPane(view, state, key, prefix) {
  const holder = pane(view);
  // The page's result may arrive before the controls do.
  let [controls, terms, loading] = [null, null, null];
  function draw(language) {
    controls = language ? mapControls(state, language, prefix) : null;
    if (terms) controls?.showTerms(terms);
    return [controls];
  }
  state.watch(
    ({ [key]: id }) => {
      terms = null;
      // The last language's terms and speakers must not be chosen for this one.
      if (controls) controls.inert = true;
      // An unknown id is reported once, with the page's results.
      loading = holder.load(
        (signal) => id && api.get(languagePath(id), {}, { signal }).catch(() => null),
        draw,
      );
    },
    [key],
  );
  function showTerms(inMap) {
    terms = inMap;
    controls?.showTerms(terms);
  }
  /** A refusal waits for the controls, so that it can be put beside the one at fault. */
  async function rethrow(error) {
    await loading;
    throw error;
  }
  return Object.assign(holder, { showTerms, rethrow });
}

/** A picker of the state's `key`, above its mode map's settings. The rules stay when another is chosen. */
export function mappedLanguage(view, state, key, { prefix = "", ...props }) {
  const [settings, seed] = [mapControlsPane(view, state, key, prefix), seedInput(state, prefix)];
  const picker = languagePicker({
    ...state.bind(key),
    ...props,
    onChange(id) {
      const rules = id ? sharedRules(id, state.values, prefix) : {};
      state.set({ [key]: id, ...mapDefaults(prefix), ...prefixed(rules, prefix) });
    },
  });
  const more = disclosure("Speaker and mode map", settings, seed);
  more.open = Object.keys(mapFields(state.values, prefix)).length > 0;
  state.watch((values) => {
    more.hidden = !values[key] || (isBare(values[key]) && !Object.keys(mapFields(values, prefix)).length);
    seed.hidden = values[`${prefix}ties`] !== "random" && !values[`${prefix}seed`];
  });
  const { showTerms, rethrow } = settings;
  return Object.assign(h("div", { class: "stack" }, picker, more), { showTerms, rethrow });
}

export const seedInput = (state, prefix = "") =>
  numberInput({ label: "Seed", min: 0, max: 2 ** 32 - 1, step: 1, ...state.bind(`${prefix}seed`) });

export const samplesSlider = (state) =>
  slider({ label: "Random clusterings", min: 100, max: 5000, step: 100, ...state.bind("samples") });

export const coordinatesChoice = (state) =>
  select({
    label: "Chip coordinates",
    options: [
      { value: "chips", label: "From the Munsell renotation" },
      { value: "wcs-table", label: "The WCS's own table" },
    ],
    ...state.bind("palette"),
  });
