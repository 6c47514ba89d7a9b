// The settings of the category adjustment model, which the Reconstruction and Discrimination pages share.

import {
  button,
  controlGroup,
  disclosure,
  h,
  href,
  linkButton,
  numberInput,
  select,
  setChildren,
  slider,
  textInput,
} from "../../ui/index.js";

const MOST_CATEGORIES = 30;
const RULES = [
  { value: "peak", label: "Gaussians of height 1 (Eq 13)" },
  { value: "density", label: "Normalized densities (Eq 5)" },
  { value: "released", label: "As in the authors' code" },
];
const PRESET_OWN = { memory_sd: null, categories: null, spectrum: null };

/** Null means the preset's own. `aside` holds the user's edited models while another is shown. */
export const MODEL_DEFAULTS = { preset: "english", applicability: "peak", ...PRESET_OWN, aside: [] };

export const presetOf = (presets, values) => presets.find(({ name }) => name === values.preset) ?? presets[0];

export function modelRequest(presets, values) {
  const { preset, applicability, memory_sd, spectrum } = values;
  // On another spectrum a preset's categories keep their positions, which the server wants said outright.
  const categories = values.categories ?? (spectrum && presetOf(presets, values).categories);
  return {
    preset,
    applicability,
    ...(memory_sd && { memory_sd }),
    ...(categories && { categories }),
    ...(spectrum && { spectrum }),
  };
}

function categoryEditor(current, onChange) {
  const list = h("div", { class: "stack" });
  const edit = (index, key) => (value) =>
    onChange(current().with(index, { ...current()[index], [key]: value }));
  let rows = [];

  function row(_, index) {
    const fields = {
      name: textInput({ label: `Category ${index + 1}`, maxLength: 200, onChange: edit(index, "name") }),
      prior: numberInput({ label: "Prior", min: 0.001, onChange: edit(index, "prior") }),
      mean: slider({
        label: "Prototype",
        min: 0,
        max: 1,
        step: 0.001,
        value: 0,
        onChange: edit(index, "mean"),
      }),
      sd: slider({
        label: "Width (SD)",
        min: 0.005,
        max: 1,
        log: true,
        value: 1,
        onChange: edit(index, "sd"),
      }),
    };
    fields.prior.classList.add("short");
    function remove() {
      onChange(current().toSpliced(index, 1));
      add.focus();
    }
    const element = h(
      "div",
      { class: "subgroup", role: "group", "aria-label": `Category ${index + 1}` },
      h(
        "div",
        { class: "field-row" },
        fields.name,
        fields.prior,
        button("✕", remove, { kind: "quiet", "aria-label": `Remove category ${index + 1}` }),
      ),
      fields.mean,
      fields.sd,
    );
    return { fields, element };
  }

  const add = button("Add a category", () => {
    let number = current().length + 1;
    while (current().some(({ name }) => name === `term ${number}`)) number++;
    // In the widest gap, where it will not hide under another.
    const taken = [0, 1, ...current().map(({ mean }) => mean)].sort((a, b) => a - b);
    const gaps = taken.slice(1).map((mean, index) => mean - taken[index]);
    const widest = gaps.indexOf(Math.max(...gaps));
    const mean = Number((taken[widest] + gaps[widest] / 2).toFixed(3));
    onChange([...current(), { name: `term ${number}`, mean, sd: 0.1, prior: 1 }]);
  });

  function update() {
    if (rows.length !== current().length) rows = current().map(row);
    setChildren(
      list,
      rows.map(({ element }) => element),
      add,
    );
    rows.forEach(({ fields }, index) => {
      for (const [key, field] of Object.entries(fields)) field.setValue(current()[index][key]);
    });
    add.disabled = rows.length >= MOST_CATEGORIES;
  }
  return Object.assign(list, { update });
}

function spectrumEditor(current, onChange) {
  const edit = (key) => (value) => onChange({ ...current(), [key]: value });
  const fields = {
    start: textInput({ label: "From hue", onChange: edit("start") }),
    end: textInput({ label: "To hue", onChange: edit("end") }),
    value: numberInput({ label: "Value", min: 1, max: 9, step: 0.5, onChange: edit("value") }),
    chroma: numberInput({ label: "Chroma", min: 0.5, max: 40, step: 0.5, onChange: edit("chroma") }),
  };
  const element = disclosure(
    "Spectrum",
    h("div", { class: "field-row" }, fields.start, fields.end),
    h("div", { class: "field-row" }, fields.value, fields.chroma),
    h(
      "p",
      { class: "hint" },
      "Munsell hues, spaced from 0 to 1 by CIELAB distance. Categories keep their positions.",
    ),
  );
  element.dataset.field = "spectrum";
  const update = () => Object.entries(fields).forEach(([key, field]) => field.setValue(current()[key]));
  return Object.assign(element, { update });
}

/** The presets, and each model that the user has made of one. Nothing that was edited is dropped by leaving it. */
function languagePicker(state, presets, { edits, resets }) {
  const isEdited = (values) => edits.some((key) => values[key] !== null);
  const unedited = { ...Object.fromEntries(edits.map((key) => [key, null])), ...resets };

  /** All of the user's own, with the one that is shown last. */
  function ownModels() {
    const { values } = state;
    const present = ["preset", ...edits]
      .map((key) => [key, values[key]])
      .filter(([, value]) => value !== null);
    return [...values.aside, ...(isEdited(values) ? [Object.fromEntries(present)] : [])];
  }

  function choose(choice, more) {
    const own = ownModels();
    const chosen = own[choice] ?? { preset: choice };
    state.set({ ...unedited, ...chosen, ...more, aside: own.filter((model) => model !== chosen) });
  }

  function labelOf(model) {
    const terms =
      model.categories && (model.categories.map(({ name }) => name).join(", ") || "no categories");
    const changes = [
      terms,
      model.spectrum && `${model.spectrum.start} to ${model.spectrum.end}`,
      model.pairs && "own pairs",
    ];
    return `${presetOf(presets, model).title}, edited: ${changes.filter(Boolean).join("; ")}`;
  }

  const picker = select({ label: "Language", field: "preset", onChange: (choice) => choose(choice) });
  state.watch(
    (values) => {
      const own = ownModels();
      const numbered = (model, index) => `${own.length > 1 ? `${index + 1}. ` : ""}${labelOf(model)}`;
      picker.setOptions([
        ...presets.map(({ name, title }) => ({ value: name, label: title })),
        ...own.map((model, value) => ({ value, label: numbered(model, value), group: "Your own" })),
      ]);
      picker.setValue(isEdited(values) ? own.length - 1 : values.preset);
    },
    ["preset", "aside", ...edits],
  );
  return Object.assign(picker, { choose });
}

/** A link to the other page of the model, which takes the model along. */
export function linkWithModel(state, label, path) {
  const link = linkButton(label, "");
  state.watch(({ preset, applicability, memory_sd, categories, spectrum }) => {
    const model = Object.entries({ preset, applicability, memory_sd, categories, spectrum });
    link.href = href(path, Object.fromEntries(model.filter(([key, value]) => value !== MODEL_DEFAULTS[key])));
  });
  return link;
}

/**
 * Of the page's own settings, `edits` belong to a model as its categories do, and `resets` start again with each.
 * With `folded`, the categories start hidden.
 */
export function modelControls(state, presets, { edits = [], resets = {}, folded = false } = {}) {
  const setting = (key) => () => state.values[key] ?? presetOf(presets, state.values)[key];
  const memorySd = slider({
    label: "Memory SD",
    field: "memory_sd",
    min: 0.005,
    max: 1,
    log: true,
    value: setting("memory_sd")(),
    hint: "How uncertain the memory is. The spectrum is 1 long.",
    onChange: (value) => state.set({ memory_sd: value }),
  });
  const categories = categoryEditor(setting("categories"), (value) => state.set({ categories: value }));
  const spectrum = spectrumEditor(setting("spectrum"), (value) => state.set({ spectrum: value }));
  const language = languagePicker(state, presets, { edits: ["categories", "spectrum", ...edits], resets });
  const reset = button("Back to the preset", () => language.choose(state.values.preset, { memory_sd: null }));
  state.watch((values) => {
    memorySd.setValue(setting("memory_sd")());
    categories.update();
    spectrum.update();
    reset.disabled = [...Object.keys({ ...PRESET_OWN, ...resets }), ...edits].every(
      (key) => values[key] === null,
    );
  });
  const rule = select({ label: "Category applicability", options: RULES, ...state.bind("applicability") });
  const listed = folded ? disclosure("Categories", categories) : controlGroup("Categories", categories);
  listed.dataset.field = "categories";
  return [
    controlGroup("Model", language, memorySd, rule),
    folded ? controlGroup(null, listed, spectrum, reset) : [listed, controlGroup(null, spectrum, reset)],
  ];
}
