// The controls of a wheel study's design. The state holds only what was changed; the server gives the rest.

import {
  button,
  controlGroup,
  disclosure,
  h,
  numberInput,
  setChildren,
  textInput,
  useStyles,
} from "../../ui/index.js";
import { NUMBERS } from "../experiments/fields.js";
import { rowsEditor } from "../fit/categories.js";
import { languagePicker } from "../languages/picker.js";

useStyles(new URL("../fit/fit.css", import.meta.url));

const TYPED = "typed";
const NAME_LENGTH = 40;
const TASK_KEYS = ["lightness", "set_sizes", "delays_ms", "repetitions", "naming_count"];
const ASSUMPTIONS = {
  memory_sd: ["Memory SD (°)", "For one item after 900 ms."],
  category_weight: ["Category weight", "At 0, language has no effect."],
  other_bias: ["Shared other bias (° RMS)", "It follows no categories, and can mask a language."],
  personal_bias: ["Personal other bias (° RMS)"],
  subject_sd: ["Spread between subjects", "The SD of the log of the memory SD, weight and guesses."],
  prototype_sd: ["Prototypes’ SD between subjects (°)", "This one is a guess."],
  perceptual_share: ["Share of variance with no delay"],
  delay_exponent: ["Growth of the rest with delay", "A power of the delay. This one is a guess."],
  load_exponent: ["Growth of the SD with set size", "A power of the set size."],
  lapse: ["Guesses with one item"],
  lapse_per_item: ["More guesses for each item"],
  swap_per_item: ["Swaps for each non-target"],
};
const MAIN_ASSUMPTIONS = 3;
const RUN_KEYS = ["subjects", "simulations", "power", "confidence", "seed"];

export const requestOf = ({ a, b, names, design, assume }) => ({
  a,
  b,
  ...((names.a || names.b) && { names: [names.a || null, names.b || null] }),
  design,
  ...assume,
});

const pick = (source, keys) => Object.fromEntries(keys.map((key) => [key, source[key]]));

export const valuesOf = (request) => ({
  ...pick(request, ["a", "b"]),
  names: request.names ? { a: request.names[0], b: request.names[1] } : {},
  design: request.design ?? {},
  assume: pick(request, Object.keys(ASSUMPTIONS)),
  run: pick(request, RUN_KEYS),
});

/** Ties a control to one entry of an object in the state. Emptied, it is left to the server again. */
export function entry(state, key, name, { show, read } = { show: (value) => value, read: (value) => value }) {
  const current = state.values[key][name];
  return {
    field: `${name} ${key}.${name}`,
    value: current === undefined || current === null ? null : show(current),
    optional: true,
    onChange(given) {
      const changed = { ...state.values[key], [name]: read(given) };
      if (given === null || given === "") delete changed[name];
      state.set({ [key]: changed });
    },
  };
}

/** `latest()` is the last plan, whose categories typed ones start from. */
function speechControl(state, key, label, namings, latest) {
  const below = h("div", { class: "fit-fields" });
  const side = key === "a" ? 0 : 1;
  const isTyped = () => Array.isArray(state.values[key]);
  const editor = { withSd: true, least: 2, placeholder: "degrees" };
  const draw = () =>
    setChildren(
      below,
      (isTyped() || namings.some(({ id }) => id === state.values[key]) || state.values.names[key]) &&
        textInput({ label: `${label}’s name`, maxLength: NAME_LENGTH, ...entry(state, "names", key) }),
      isTyped() && rowsEditor(state.values[key], editor, (rows) => state.set({ [key]: rows })),
    );
  function copied() {
    const rows = latest()?.groups[side].categories ?? [0, 1].map(() => ({ name: "", mean: "" }));
    return rows.map(({ name, mean, sd }) => ({
      name,
      mean: mean && Math.round(mean),
      sd: sd && Math.round(sd),
    }));
  }
  const picker = languagePicker({
    label,
    field: key,
    optima: false,
    value: isTyped() ? TYPED : state.values[key],
    extra: [
      { value: TYPED, label: "Typed means and SDs", group: "Your own" },
      ...namings.map(({ id, name }) => ({ value: id, label: name, group: "Naming of a wheel" })),
    ],
    onChange(value) {
      const { names, aside } = state.values;
      const leaving = isTyped() && { rows: state.values[key], name: names[key] };
      const typed = value === TYPED && (aside[key] ?? { rows: copied(), name: latest()?.groups[side].group });
      state.set({
        [key]: typed ? typed.rows : value,
        names: { ...names, [key]: typed ? typed.name : undefined },
        // What was typed waits in the address, for when it is chosen again.
        aside: { ...aside, [key]: leaving || (typed ? undefined : aside[key]) },
      });
      draw();
    },
  });
  draw();
  return [picker, below];
}

/** A job from Python or HTTP may set more of the design than there are controls for. */
function otherFields(state) {
  const others = Object.entries(state.values.design).filter(([name]) => !TASK_KEYS.includes(name));
  const reset = () => {
    state.set({ design: pick(state.values.design, TASK_KEYS) });
    element.remove();
  };
  const said = others.map(([name, value]) => `${name.replaceAll("_", " ")} ${JSON.stringify(value)}`);
  const element = h(
    "div",
    h("p", { class: "hint" }, `Also set: ${said.join("; ")}.`),
    button("Use the usual ones", reset, { kind: "quiet" }),
  );
  return others.length > 0 && element;
}

/** Gives the `controls`, and `showDefaults(request)`, which puts the server's assumptions in the empty boxes. */
export function wheelControls(state, { template, namings, latest }) {
  const list = (name, label, hint) =>
    textInput({
      label,
      hint,
      placeholder: NUMBERS.show(template[name]),
      ...entry(state, "design", name, NUMBERS),
    });
  const number = (name, label, hint, placeholder = template[name]) =>
    numberInput({ label, hint, placeholder: String(placeholder), ...entry(state, "design", name) });
  const assumed = Object.entries(ASSUMPTIONS).map(([name, [label, hint]]) =>
    numberInput({ label, hint, ...entry(state, "assume", name) }),
  );
  const controls = [
    controlGroup(
      "Speakers",
      speechControl(state, "a", "First group", namings, latest),
      speechControl(state, "b", "Second group", namings, latest),
    ),
    controlGroup(
      "Task",
      number("lightness", "Lightness L*", "Languages differ more at some lightnesses than at others."),
      list("set_sizes", "Set sizes", "Such as 1; 3; 6."),
      list("delays_ms", "Delays (ms)"),
      number("repetitions", "Repetitions", `Each is ${template.sectors} trials at each set size and delay.`),
      number("naming_count", "Hues to name", null, 72),
      otherFields(state),
    ),
    controlGroup(
      "Assumptions",
      h("p", { class: "hint" }, "The defaults reproduce Bae et al. (2015) and Bays et al. (2009)."),
      assumed.slice(0, MAIN_ASSUMPTIONS),
      disclosure("More assumptions", assumed.slice(MAIN_ASSUMPTIONS)),
    ),
  ];
  function showDefaults(request) {
    Object.keys(ASSUMPTIONS).forEach((name, index) => {
      if (!(name in state.values.assume)) assumed[index].querySelector("input").placeholder = request[name];
    });
  }
  return { controls, showDefaults };
}
