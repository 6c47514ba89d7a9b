// Chooses where a fit's categories come from.

import { button, checkboxes, h, numberInput, select, textInput } from "../../ui/index.js";

const MOST_TERMS = 30;

/** A number if the text is one, with a decimal point or comma; otherwise the text, which may be a hue. */
export function stimulus(text) {
  const value = Number(text.replace(",", ".").replace("−", "-"));
  return text.trim() && Number.isFinite(value) ? value : text.trim();
}

/** Whether a dataset of ratings or naming counts can go with these trials. */
const suits = (trials) => (other) =>
  ["ratings", "naming"].includes(other.kind) && other.space === trials.space;

/** The candidate that most likely belongs with a dataset: in its space, as real as it is, and added nearest in time. */
export function companion(dataset, candidates) {
  const simulated = ({ id }) => id.startsWith("simulated-");
  const apart = (other) => Math.abs(Date.parse(other.created_at) - Date.parse(dataset.created_at));
  return candidates
    .filter((other) => other.space === dataset.space && simulated(other) === simulated(dataset))
    .sort((a, b) => apart(a) - apart(b))[0];
}

export function defaultSource(trials, datasets) {
  const found = companion(trials, datasets.filter(suits(trials)));
  return found ? { [found.kind]: found.id } : null;
}

export function isComplete(source) {
  const rows = source?.typed ?? source?.prototypes ?? [];
  const filled = ({ name, mean, sd }) => name && mean !== "" && (source.prototypes || sd);
  return rows.every(filled) && !source?.rating_scale?.includes(null);
}

function choiceOf(source) {
  const key = ["ratings", "naming", "preset", "prototypes", "typed"].find((name) => source?.[name]);
  return typeof source?.[key] === "string" ? `${key}:${source[key]}` : (key ?? "none");
}

function rowsEditor(rows, { withSd, least, placeholder }, onChange) {
  const list = h("div", { class: "fit-fields" });
  const fewer = button("Remove last", () => resize(rows.slice(0, -1)), { kind: "quiet" });
  function row(category, index) {
    const bound = (key, label, parse = (value) => value) => ({
      label: [h("span", { class: "visually-hidden" }, `Category ${index + 1} `), label],
      value: category[key],
      onChange: (value) => onChange((rows = rows.with(index, { ...rows[index], [key]: parse(value) }))),
    });
    return h(
      "div",
      { class: "fit-category" },
      textInput(bound("name", "Name")),
      textInput({ ...bound("mean", "Prototype", stimulus), placeholder }),
      withSd && numberInput({ ...bound("sd", "SD"), min: 0 }),
    );
  }
  function draw() {
    list.replaceChildren(...rows.map(row));
    fewer.hidden = rows.length <= least;
  }
  function resize(next) {
    onChange((rows = next));
    draw();
  }
  draw();
  const more = button("Add a category", () => resize([...rows, { name: "", mean: "" }].slice(0, MOST_TERMS)));
  return [list, h("div", { class: "row" }, more, fewer)];
}

function details(source, { trials, datasets }, change) {
  const file = datasets.find(({ id }) => id === (source.ratings ?? source.naming));
  const terms = file?.levels.term ?? [];
  const editor = { placeholder: trials.space === "munsell" ? "5G" : null };
  let scale = source.rating_scale ?? [null, null];
  const scaleEnd = (index, label) =>
    numberInput({
      label,
      optional: true,
      placeholder: "auto",
      value: scale[index],
      onChange(value) {
        scale = scale.with(index, value);
        change({ rating_scale: scale.every((end) => end === null) ? null : scale });
      },
    });
  return [
    terms.length > 1 &&
      terms.length <= MOST_TERMS &&
      checkboxes({
        label: "Terms",
        hint: "With none ticked, every main term is used.",
        options: terms,
        value: source.terms ?? [],
        onChange: (chosen) => change({ terms: chosen.length ? chosen : null }),
      }),
    source.ratings &&
      h("div", { class: "fit-pair" }, scaleEnd(0, "Worst rating"), scaleEnd(1, "Best rating")),
    source.typed &&
      rowsEditor(source.typed, { ...editor, withSd: true, least: 1 }, (typed) => change({ typed })),
    source.prototypes && [
      rowsEditor(source.prototypes, { ...editor, least: 2 }, (prototypes) => change({ prototypes })),
      textInput({
        label: "Boundaries",
        hint: "Separated by spaces. Halfway, if left empty.",
        value: source.boundaries?.join(" "),
        onChange: (text) =>
          change({
            boundaries: text
              .split(/[,;]?\s+|;/)
              .filter(Boolean)
              .map(stimulus),
          }),
      }),
      numberInput({
        label: "Width",
        hint: "A category's SD over the distance to its boundary.",
        min: 0.01,
        max: 10,
        value: source.scale ?? 0.4,
        onChange: (value) => change({ scale: value }),
      }),
    ],
    select({
      label: "Applicability",
      options: [
        { value: "peak", label: "Curves of height 1 (Eq 13)" },
        { value: "density", label: "Normalized densities (Eq 5)" },
      ],
      value: source.applicability ?? (source.naming ? "density" : "peak"),
      onChange: (applicability) => change({ applicability }),
    }),
  ];
}

/** `context` is {trials, datasets, presets, fitted()}; `fitted` gives categories for typed ones to start from. */
export function categoryEditor({ label, source, context, onChange }) {
  const { trials, datasets, presets, fitted } = context;
  const below = h("div", { class: "fit-fields" });
  const change = (changes) => onChange((source = { ...source, ...changes }));
  const drawDetails = () =>
    below.replaceChildren(...h("div", source && details(source, context, change)).children);

  function choose(choice) {
    const [, key, id] = choice.match(/^(\w+):?(.*)$/);
    const short = (value) => Number(value.toPrecision(4));
    const rows = fitted().map(({ name, mean, sd }) => ({
      name,
      mean: short(mean),
      ...(key === "typed" && { sd: short(sd) }),
    }));
    while (rows.length < 2) rows.push({ name: "", mean: "" });
    onChange((source = key === "none" ? null : { [key]: id || rows }));
    drawDetails();
  }

  const groups = { ratings: "Goodness ratings", naming: "Naming counts" };
  const options = [
    { value: "none", label: trials.kind === "choices" ? "Choose…" : "None: the null model only" },
    ...datasets
      .filter(suits(trials))
      .map(({ id, kind, name }) => ({ value: `${kind}:${id}`, label: name, group: groups[kind] })),
    { value: "prototypes", label: "Prototypes and boundaries", group: "Your own" },
    { value: "typed", label: "Typed means and SDs", group: "Your own" },
    ...(trials.space === "circle" ? [] : presets).map(({ name, title }) => ({
      value: `preset:${name}`,
      label: title,
      group: "Cibelli et al. 2016",
    })),
  ];
  drawDetails();
  return h(
    "div",
    { class: "fit-fields" },
    select({ label, options, value: choiceOf(source), onChange: choose }),
    below,
  );
}
