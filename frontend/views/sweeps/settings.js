// The grid's controls, and how their values and a request map onto each other.

import { api, ApiError } from "../../api.js";
import {
  button,
  checkbox,
  checkboxes,
  controlGroup,
  h,
  numberInput,
  segmented,
  setChildren,
  textInput,
} from "../../ui/index.js";
import { languageOptions, languagePicker } from "../languages/picker.js";
import { COLOR_SPACES } from "../partitions/variant.js";

export const AXES = {
  k: "Categories, k",
  s_weight: "Weight of S against D",
  similarity_scale: "Similarity scale",
  color_space: "Color space",
  palette: "Palette",
  language: "Language",
};
export const NAMES = {
  ...Object.fromEntries(COLOR_SPACES.map(({ value, label }) => [value, label])),
  chips: "WCS chips",
  "wcs-table": "WCS table",
  munsell: "Real Munsell colors",
};
export const GRID = {
  k: "4-7",
  s_weight: "0.5, 1, 2",
  similarity_scale: "0.0005, 0.001, 0.002",
  color_space: ["cielab"],
  palette: ["chips"],
  languages: [],
  match: "same-terms",
  thorough: false,
  seed: 0,
};

const NUMERIC = ["k", "s_weight", "similarity_scale"];
const LONGEST_RANGE = 100;
const options = (values) => values.map((value) => ({ value, label: NAMES[value] }));

const fault = (field, message) => new ApiError(message, 422, { problems: [{ field, message }] });

/** "3-5, 8" is 3, 4, 5 and 8. */
function numbers(text, key) {
  // In "1,5" the comma could be a decimal comma or a separator.
  if (key !== "k" && /(^|[^\d.])\d+,\d+($|[^\d.])/.test(text))
    throw fault(key, "Write decimals with a point, and put a space after each comma.");
  return text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .flatMap((item) => {
      const [, from, to] = item.match(/^(\d+)[-–](\d+)$/)?.map(Number) ?? [];
      if (to - from >= LONGEST_RANGE) throw fault(key, `“${item}” has more than ${LONGEST_RANGE} values.`);
      if (from <= to) return Array.from({ length: to - from + 1 }, (_, step) => from + step);
      if (Number.isFinite(Number(item))) return Number(item);
      throw fault(key, `“${item}” is not a number, or a range such as 3-8.`);
    });
}

export function requestOf(values) {
  const { color_space, palette, languages, match, thorough, seed } = values;
  const axes = {
    ...Object.fromEntries(NUMERIC.map((key) => [key, numbers(values[key], key)])),
    color_space,
    palette,
  };
  const empty = Object.keys(axes).find((key) => !axes[key].length);
  if (empty) throw fault(empty, "Give at least one value.");
  return { ...axes, languages: languages.length ? languages : null, match, thorough, seed };
}

export const cellCount = (request) =>
  [...NUMERIC, "color_space", "palette"].reduce((count, key) => count * new Set(request[key]).size, 1);

function listed(values) {
  const run =
    values.length > 2 &&
    values.every((value, index) => Number.isInteger(value) && value === values[0] + index);
  return run ? `${values[0]}-${values.at(-1)}` : values.join(", ");
}

export const valuesOf = (request) => ({
  ...Object.fromEntries(
    Object.keys(GRID).map((key) => [key, NUMERIC.includes(key) ? listed(request[key]) : request[key]]),
  ),
  languages: request.languages ?? [],
});

/** Whether the controls' `values` ask for that job's grid, however it is written. */
export function asksFor(values, request) {
  try {
    return JSON.stringify(requestOf(values)) === JSON.stringify(requestOf(valuesOf(request)));
  } catch {
    return false;
  }
}

function paletteControl(state) {
  const holder = h("div");
  const show = (uploads) =>
    setChildren(
      holder,
      checkboxes({
        label: AXES.palette,
        options: [
          ...options(["chips", "wcs-table", "munsell"]),
          ...uploads.map(({ id, name }) => ({ value: id, label: name })),
        ],
        hint: "A cell on the 2,734 real Munsell colors takes far longer than one on the chips.",
        ...state.bind("palette"),
        field: "palette dataset id",
      }),
    );
  show([]);
  api
    .get("/datasets", { kind: "points", limit: 1000 })
    .then(({ datasets }) => datasets.length && show(datasets))
    // The page's own request will say if the server is down.
    .catch(() => {});
  return holder;
}

function languageControls(state) {
  const chosen = h("div", { class: "row" });
  const set = (languages) => state.set({ languages: [...new Set(languages)] });
  const picker = languagePicker({
    label: "Only chosen languages",
    field: "languages",
    optima: false,
    extra: [{ value: "", label: "Add a language…" }],
    value: "",
    onChange(id) {
      if (id) set([...state.values.languages, id]);
      picker.setValue("");
    },
  });
  let names = new Map();
  function showChosen() {
    const { languages } = state.values;
    const removers = languages.map((id) => {
      const name = names.get(id) ?? (id.startsWith("map-") ? "A given partition" : id);
      const remove = () => set(languages.filter((other) => other !== id));
      return Object.assign(button(`${name} ×`, remove), { ariaLabel: `Remove ${name}` });
    });
    const all = h("p", { class: "hint" }, "With none chosen: all 110 of the WCS, English and Russian.");
    setChildren(chosen, languages.length ? removers : all);
  }
  state.watch(showChosen, ["languages"]);
  languageOptions().then(
    (languages) => {
      names = new Map(languages.map(({ value, name }) => [value, name]));
      showChosen();
    },
    // The picker reports the same failure.
    () => {},
  );
  return controlGroup(
    "Compare with",
    picker,
    chosen,
    segmented({
      label: "Each optimum against",
      options: [
        { value: "same-terms", label: "Those with k terms" },
        { value: "all", label: "All" },
      ],
      ...state.bind("match"),
    }),
  );
}

export const gridControls = (state) => [
  controlGroup(
    "Grid",
    textInput({ label: AXES.k, live: true, hint: "Numbers or ranges, such as 3-6, 11.", ...state.bind("k") }),
    textInput({ label: AXES.s_weight, live: true, hint: "The paper's is 1.", ...state.bind("s_weight") }),
    textInput({
      label: AXES.similarity_scale,
      live: true,
      hint: "c in exp(−c·ΔE²). The paper's is 0.001.",
      ...state.bind("similarity_scale"),
    }),
    checkboxes({
      label: AXES.color_space,
      options: COLOR_SPACES,
      hint: "Distances differ in size between spaces, so give several scales too.",
      ...state.bind("color_space"),
    }),
    paletteControl(state),
    checkbox({
      label: "Search thoroughly",
      hint: "As Search does, in about twice the time. Otherwise a rare cell ends just short of the best W.",
      ...state.bind("thorough"),
    }),
    numberInput({ label: "Seed", min: 0, max: 2 ** 32 - 1, step: 1, ...state.bind("seed") }),
  ),
  languageControls(state),
];
