// The grid's controls, and how their values and a request map onto each other.

import { api } from "../../api.js";
import {
  button,
  checkbox,
  checkboxes,
  controlGroup,
  h,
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

/** "3-5, 8" is 3, 4, 5 and 8. */
function numbers(text, key) {
  // In "1,5" the comma could be a decimal comma or a separator.
  if (key !== "k" && /(^|[^\d.])\d+,\d+($|[^\d.])/.test(text))
    throw new Error(`${AXES[key]}: write decimals with a point, and put a space after each comma.`);
  return text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .flatMap((item) => {
      const [, from, to] = item.match(/^(\d+)[-–](\d+)$/)?.map(Number) ?? [];
      if (from <= to && to - from < LONGEST_RANGE)
        return Array.from({ length: to - from + 1 }, (_, step) => from + step);
      if (Number.isFinite(Number(item))) return Number(item);
      throw new Error(`${AXES[key]}: "${item}" is not a number, or a range such as 3-8.`);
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
  if (empty) throw new Error(`${AXES[empty]}: give at least one value.`);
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
      }),
    );
  show([]);
  api
    .get("/datasets", { kind: "points" })
    .then(({ datasets }) => datasets.length && show(datasets))
    // The page's own request will say if the server is down.
    .catch(() => {});
  return holder;
}

function languageControls(state) {
  const chosen = h("div", { class: "row" });
  const set = (languages) => state.set({ languages: [...new Set(languages)] });
  let picked = "wcs-1";
  const picker = languagePicker({
    label: "Only chosen languages",
    optima: false,
    value: picked,
    onChange: (id) => (picked = id),
  });
  let names = new Map();
  function showChosen() {
    const { languages } = state.values;
    const removers = languages.map((id) => {
      const name = names.get(id) ?? id.slice(0, 24);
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
    h(
      "div",
      button("Add it", () => set([...state.values.languages, picked])),
    ),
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
      hint: "As Partitions does, in about twice the time. Otherwise a rare cell ends just short of the best W.",
      ...state.bind("thorough"),
    }),
  ),
  languageControls(state),
];
