// The set-up form's controls. `bind(key, convert)` ties one to a field of the design.

import { api } from "../../api.js";
import {
  checkbox,
  controlGroup,
  disclosure,
  h,
  href,
  numberInput,
  select,
  textInput,
} from "../../ui/index.js";
import { HUES } from "../memory/parts.js";

export { textControls } from "./text-fields.js";

const PRESETS = [
  { value: "study1", label: "The 2016 experiment" },
  { value: "wheel", label: "Full wheel with naming" },
  { value: "demo", label: "Two-minute demo" },
  { value: "choice", label: "2AFC only" },
];
const SPACES = [
  { value: "munsell", label: "An arc of Munsell hues" },
  { value: "cielab", label: "A full circle in CIELAB" },
];
const WHITES = ["D65", "D50", "C", "D55", "D75", "A", "E"];
const NAMINGS = [
  { value: null, label: "No naming" },
  { value: "typed", label: "Typed freely" },
  { value: "list", label: "Chosen from a list" },
];
const PALETTES = [
  { value: "wheel", label: "The wheel" },
  { value: "wcs", label: "The WCS chips" },
  { value: "dataset", label: "A dataset’s colors" },
  { value: "list", label: "A list of colors" },
];
const OUTSIDE = [
  { value: "omit", label: "Leave them out" },
  { value: "clip", label: "Clip them, and mark their trials" },
];

const split = (text, separator) =>
  text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);

const LINES = { show: (items) => items.join("\n"), read: (text) => split(text, "\n") };
// What is not a number is passed on as it is, for the server to name.
export const NUMBERS = {
  show: (items) => items.join("; "),
  read: (text) => split(text, /[;\s]|,\s/).map((part) => (/^\d+$/.test(part) ? Number(part) : part)),
};
const PAIRS = {
  show: (pairs) => pairs.map((pair) => [pair].flat().join("; ")).join("\n"),
  read: (text) => split(text, "\n").map((row) => split(row, /[;\t]/.test(row) ? /[;\t]/ : ",")),
};

const wholeNumbers = (bind) => (label, key, min, max, more) =>
  numberInput({ label, min, max, step: 1, ...more, ...bind(key) });

/** Calls `react` with the values of the fields `keys`, now and whenever one changes. */
function follow(bind, keys, react) {
  const values = keys.map((key, index) => {
    const { value, subscribe } = bind(key);
    subscribe((changed) => {
      values[index] = changed;
      react(...values);
    });
    return value;
  });
  react(...values);
}

/** Shows the controls only while the values of the fields `keys` pass the test. */
function when(bind, keys, test, ...controls) {
  follow(bind, keys, (...values) => {
    for (const control of controls) control.hidden = !test(...values);
  });
  return controls;
}

const inSpace = (bind, space, ...controls) => when(bind, ["space"], (value) => value === space, ...controls);

/** A part of the form that starts folded under the presets that have no use for it. */
function folding(bind, title, presets, ...controls) {
  const group = disclosure(title, controls);
  follow(bind, ["preset"], (preset) => (group.open = !presets.includes(preset)));
  return controlGroup(null, group);
}

const wheelControls = (bind) => [
  select({ label: "Wheel", options: SPACES, ...bind("space") }),
  inSpace(
    bind,
    "munsell",
    select({ label: "First hue", options: HUES, ...bind("hue_start") }),
    select({ label: "Last hue", options: HUES, ...bind("hue_end") }),
    numberInput({ label: "Munsell value", min: 1, max: 9, ...bind("value") }),
    numberInput({
      label: "Munsell chroma",
      min: 1,
      max: 30,
      optional: true,
      placeholder: "highest inside sRGB",
      ...bind("chroma"),
    }),
  ),
  inSpace(
    bind,
    "cielab",
    numberInput({ label: "Lightness L*", min: 5, max: 95, ...bind("lightness") }),
    numberInput({ label: "Center a*", min: -100, max: 100, ...bind("center_a") }),
    numberInput({ label: "Center b*", min: -100, max: 100, ...bind("center_b") }),
    numberInput({
      label: "Radius",
      min: 1,
      max: 150,
      optional: true,
      placeholder: "largest inside sRGB",
      ...bind("radius"),
    }),
  ),
  when(
    bind,
    ["space", "naming_palette"],
    (space, palette) => space === "cielab" || palette === "list",
    select({ label: "White point of CIELAB", options: WHITES, ...bind("white") }),
  ),
];

function reconstructionControls(bind) {
  const whole = wholeNumbers(bind);
  return [
    checkbox({ label: "Simultaneous block", ...bind("simultaneous") }),
    textInput({
      label: "Delays (ms)",
      hint: "One block for each: 1000; 5000.",
      ...bind("delays_ms", NUMBERS),
    }),
    // Also on the Munsell wheel while it holds what that refuses, so that it can be put right.
    when(
      bind,
      ["space", "set_sizes"],
      (space, sizes) => space === "cielab" || String(sizes) !== "1",
      textInput({
        label: "Set sizes",
        hint: "Mixed within a block: 1; 3; 6.",
        ...bind("set_sizes", NUMBERS),
      }),
    ),
    inSpace(
      bind,
      "cielab",
      whole("Sectors of the wheel", "sectors", 3, 360, { hint: "Each is one target." }),
    ),
    whole("Repetitions of each target", "repetitions", 1, 50),
  ];
}

function datasetPicker(bind) {
  const picker = select({ label: "Dataset to name", ...bind("naming_dataset") });
  follow(bind, ["naming_palette"], async (palette) => {
    if (palette !== "dataset") return;
    const { datasets } = await api.get("/datasets", { limit: 1000 });
    const colored = datasets.filter(({ kind, languages }) => kind === "points" || languages.length > 0);
    const { value: chosen } = bind("naming_dataset");
    picker.setOptions([
      { value: null, label: colored.length ? "Choose one" : "None has colors yet", disabled: true },
      ...colored.map(({ id, name }) => ({ value: id, label: name })),
      ...(chosen && !colored.some(({ id }) => id === chosen)
        ? [{ value: chosen, label: "A deleted dataset", disabled: true }]
        : []),
    ]);
  });
  return picker;
}

function namingControls(bind) {
  const onPalette = (wanted, control) =>
    when(bind, ["naming", "naming_palette"], (naming, palette) => naming && wanted(palette), control);
  return [
    select({ label: "Names are", options: NAMINGS, ...bind("naming") }),
    when(
      bind,
      ["naming"],
      Boolean,
      select({ label: "Colors to name", options: PALETTES, ...bind("naming_palette") }),
    ),
    onPalette((palette) => palette === "dataset", datasetPicker(bind)),
    onPalette(
      (palette) => palette === "list",
      textInput({
        label: "Colors, one a line",
        multiline: true,
        placeholder: "#1a80c0\n5G 6/8\n70 -20 15",
        hint: "Hex codes, Munsell notations or CIELAB.",
        ...bind("naming_colors", LINES),
      }),
    ),
    when(
      bind,
      ["naming", "naming_palette", "space"],
      (naming, palette, space) => naming && (palette !== "wheel" || space === "munsell"),
      select({ label: "Colors outside sRGB", options: OUTSIDE, ...bind("naming_outside") }),
    ),
    when(
      bind,
      ["naming"],
      Boolean,
      wholeNumbers(bind)("Colors that each participant names", "naming_count", 2, 3000, {
        optional: true,
        placeholder: "all, or 72 of the circle",
      }),
    ),
    when(
      bind,
      ["naming", "best_examples"],
      (naming, asked) => naming || asked,
      checkbox({ label: "Then ask for best examples", ...bind("best_examples") }),
    ),
  ];
}

/** What all of a study's groups share. */
export function designControls(bind) {
  const whole = wholeNumbers(bind);
  return [
    controlGroup(
      "Study",
      select({ label: "Start from", options: PRESETS, ...bind("preset") }),
      textInput({ label: "Name", maxLength: 200, ...bind("name") }),
      checkbox({ label: "Our displays are calibrated to sRGB", ...bind("calibrated") }),
    ),
    folding(bind, "Colors of the wheel", ["choice"], wheelControls(bind)),
    folding(bind, "Reconstruction", ["choice"], reconstructionControls(bind)),
    folding(
      bind,
      "2AFC",
      ["wheel"],
      textInput({
        label: "Pairs, one a line",
        multiline: true,
        placeholder: "5B 6/6; 10B 6/6",
        hint: [
          "Two Munsell colors, and optionally the name of the pair’s set. Or let ",
          h("a", { href: href("/design") }, "Design a study"),
          " choose them.",
        ],
        ...bind("pairs", PAIRS),
      }),
      whole("Repetitions in each order", "choice_repetitions", 1, 50),
      whole("Delay before the choice (ms)", "choice_delay_ms", 50, 60000, {
        optional: true,
        placeholder: "target stays",
      }),
    ),
    controlGroup("Naming", namingControls(bind)),
    folding(
      bind,
      "Practice, breaks and checks",
      ["study1", "demo", "choice"],
      whole("Practice trials before a memory block", "practice_trials", 0, 50),
      whole("Trials between breaks", "break_every", 1, 3000, { optional: true, placeholder: "no breaks" }),
      whole("Attention checks", "attention_checks", 0, 20),
    ),
    controlGroup(
      "At the end",
      checkbox({ label: "Ask the debriefing question", ...bind("debriefing") }),
      checkbox({ label: "Show participants their bias curve", ...bind("show_bias") }),
    ),
    controlGroup(
      null,
      disclosure(
        "Timing and more",
        whole("Stimulus (ms)", "stimulus_ms", 50, 30000),
        whole("Between trials (ms)", "interval_ms", 50, 10000),
        whole("Ratings of each hue", "rating_repetitions", 1, 50),
        inSpace(bind, "cielab", whole("Least angle between items (degrees)", "item_separation", 0, 180)),
        inSpace(
          bind,
          "munsell",
          whole("Hues at each end that are not targets", "target_margin", 0, 19),
          whole("Target every nth hue", "target_stride", 1, 20),
          whole("Spectrum jitter (hues)", "jitter", 0, 4),
        ),
        whole("Largest rotation (degrees)", "max_rotation", 0, 360),
        numberInput({
          label: "Pixels per degree of visual angle",
          min: 10,
          max: 200,
          optional: true,
          placeholder: "fit the window",
          ...bind("pixels_per_degree"),
        }),
        whole("Seed", "seed", 0, 2 ** 32 - 1, { optional: true, placeholder: "random" }),
      ),
    ),
  ];
}

/** What is a group's own, beside its texts. */
export const groupControls = (bind) => [
  textInput({ label: "Group", hint: "Labels these participants in the data.", ...bind("group") }),
  textInput({
    label: "Language tag",
    hint: "en and ru come with texts. For another, such as de or pt-BR, edit the texts.",
    ...bind("language"),
    live: false,
  }),
  wholeNumbers(bind)("Most participants", "max_participants", 1, 5000),
  textInput({
    label: "Terms to rate, one a line",
    multiline: true,
    hint: "Each gets a block of goodness ratings.",
    ...bind("terms", LINES),
  }),
  ...when(
    bind,
    ["naming", "best_examples"],
    (naming, asked) => naming === "list" || asked,
    textInput({
      label: "Terms for naming, one a line",
      multiline: true,
      hint: "Those to choose from, and to give best examples of.",
      ...bind("naming_terms", LINES),
    }),
  ),
];
