// The designer's controls, and how their values and a request map onto each other.

import {
  checkbox,
  controlGroup,
  h,
  href,
  numberInput,
  segmented,
  select,
  setChildren,
  slider,
} from "../../ui/index.js";
import { languagePicker } from "../languages/picker.js";
import { HUES } from "../memory/parts.js";

export const DEFAULTS = {
  a: "marjieh-russian",
  b: "marjieh-english",
  sd: 16,
  similarity_scale: 10,
  delta_e: 15,
  tolerance: 5,
  match_within: 1,
  pairs: 16,
  srgb_only: true,
  hues: null,
  repetitions: 5,
  subject_sd: 0.3,
  alpha: 0.05,
  power: 0.8,
  basis: "auto",
};
export const DESIGN_KEYS = Object.keys(DEFAULTS);

export const PRESETS = [
  { value: "english", label: "English" },
  { value: "berinmo", label: "Berinmo" },
  { value: "himba", label: "Himba" },
];
const STARTS = {
  chips: { a: DEFAULTS.a, b: DEFAULTS.b, pairs: 16, srgb_only: true, match_within: 1 },
  // The line has only 19 colors, and many of them are outside sRGB.
  line: { a: "english", b: "berinmo", pairs: 6, srgb_only: false, match_within: 2, hues: null },
};
const ALL_HUES = [HUES[0], HUES.at(-1)];

export const requestOf = ({ sd, ...values }) => ({
  ...Object.fromEntries(DESIGN_KEYS.filter((key) => key in values).map((key) => [key, values[key]])),
  memory_sd: sd,
});

export const valuesOf = (request) => ({
  ...Object.fromEntries(DESIGN_KEYS.map((key) => [key, request[key] ?? DEFAULTS[key]])),
  sd: request.memory_sd,
});

/** The other tab opens on the same two languages. Presets, typed categories and naming of a wheel suit only one. */
export function carryLanguages(view, state, path, isOwn = () => false) {
  const tab = view.root.parentElement?.querySelector(`.tabs a[href="${href(path)}"]`);
  const suits = (id) => typeof id === "string" && sortOf({ a: id }) === "chips" && !isOwn(id);
  state.watch(
    ({ a, b }) => tab?.setAttribute("href", href(path, suits(a) && suits(b) ? { a, b } : {})),
    ["a", "b"],
  );
}

const sortOf = ({ a }) => (PRESETS.some((preset) => preset.value === a) ? "line" : "chips");

function speakerControls(state) {
  const pickers = h("div", { class: "stack" });
  function showPickers() {
    const picker =
      sortOf(state.values) === "line" ? (props) => select({ options: PRESETS, ...props }) : languagePicker;
    const bound = (key, label) =>
      picker({
        label,
        field: key,
        value: state.values[key],
        onChange: (value) => state.set({ [key]: value }),
      });
    setChildren(pickers, bound("a", "First group"), bound("b", "Second group"));
  }
  showPickers();
  const left = {};
  const sort = segmented({
    label: "Categories from",
    options: [
      { value: "chips", label: "Naming" },
      { value: "line", label: "Hue line" },
    ],
    value: sortOf(state.values),
    onChange(value) {
      const settings = Object.keys(STARTS.line).map((key) => [key, state.values[key]]);
      left[sortOf(state.values)] = Object.fromEntries(settings);
      state.set(left[value] ?? STARTS[value]);
      showPickers();
    },
  });
  return controlGroup("Speakers", sort, pickers);
}

function hueEnd(state, label, end) {
  const control = select({
    label,
    field: "hues",
    options: HUES,
    onChange(hue) {
      const hues = (state.values.hues ?? ALL_HUES).with(end, hue);
      state.set({ hues: String(hues) === String(ALL_HUES) ? null : hues });
    },
  });
  state.watch(({ hues }) => control.setValue((hues ?? ALL_HUES)[end]), ["hues"]);
  return control;
}

export const designControls = (state) => [
  speakerControls(state),
  controlGroup(
    "Stimuli",
    hueEnd(state, "From hue", 0),
    hueEnd(state, "To hue", 1),
    checkbox({ label: "Only colors inside sRGB", ...state.bind("srgb_only") }),
    slider({ label: "Pairs", min: 2, max: 60, step: 2, ...state.bind("pairs") }),
    slider({ label: "Distance in a pair", min: 4, max: 50, unit: "ΔE", ...state.bind("delta_e") }),
    slider({ label: "Give or take", min: 0.5, max: 20, step: 0.5, unit: "ΔE", ...state.bind("tolerance") }),
    slider({
      label: "Match pairs within",
      min: 0.1,
      max: 5,
      step: 0.1,
      unit: "ΔE",
      ...state.bind("match_within"),
    }),
  ),
  controlGroup(
    "Model",
    slider({
      label: "Memory SD",
      min: 1,
      max: 40,
      step: 0.5,
      unit: "ΔE",
      ...state.bind("sd"),
      field: "memory_sd",
    }),
    slider({
      label: "Similarity length",
      min: 1,
      max: 200,
      log: true,
      unit: "ΔE",
      hint: "The distance over which similarity falls to 1/e. Smaller makes everyone more accurate. Set it so that the percent correct matches a pilot's.",
      ...state.bind("similarity_scale"),
    }),
    slider({
      label: "Spread between subjects",
      min: 0,
      max: 1,
      step: 0.05,
      hint: "The SD of the logarithm of that length.",
      ...state.bind("subject_sd"),
    }),
  ),
  controlGroup(
    "Test",
    slider({ label: "Showings in each order", min: 1, max: 50, ...state.bind("repetitions") }),
    numberInput({ label: "Significance level α", min: 0.0001, max: 0.2, ...state.bind("alpha") }),
    numberInput({ label: "Power wanted", min: 0.5, max: 0.99, ...state.bind("power") }),
  ),
];
