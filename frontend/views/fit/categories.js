// Chooses where a fit's categories come from.

import {
  button,
  checkboxes,
  disclosure,
  h,
  numberInput,
  select,
  setChildren,
  textInput,
} from "../../ui/index.js";
import { choiceOf } from "./kept.js";

const MOST_TERMS = 30;
const SHOWN_DIGITS = 4;

/** A number if the text is one, with a decimal point or comma; otherwise the text, which may be a hue. */
export function stimulus(text) {
  const value = Number(text.replace(",", ".").replace("−", "-"));
  return text.trim() && Number.isFinite(value) ? value : text.trim();
}

/** Whether a dataset of ratings or naming counts can go with these trials. */
const suits = (trials) => (other) =>
  ["ratings", "naming"].includes(other.kind) && other.space === trials.space;

/** What the user has yet to fill in, if anything. */
export function missingFrom(source) {
  const rows = source.typed ?? source.prototypes ?? [];
  const filled = ({ name, mean, sd }) => name && mean !== "" && (source.prototypes || sd);
  if (!rows.every(filled)) return "Fill in each category’s boxes.";
  if (source.terms?.length === 0) return "Tick at least one term.";
  if (source.prototypes && source.scale === null) return "Give the prototypes a width.";
  if (source.spectrum?.start === "" || source.spectrum?.end === "") return "Give both ends of the spectrum.";
  return source.rating_scale?.includes(null) && "Give both the worst and the best rating.";
}

/** The categories of a fit as the user's own, with all that is needed to give the same fit again. */
function copyOf(placed, key, trials) {
  const found = placed?.categories ?? [];
  const unequal = found.some(({ prior }) => prior !== found[0].prior);
  const rows = found.map(({ name, mean, sd, prior }) => ({
    name,
    mean,
    // Priors average 1, which is what a category that is added gets.
    ...(key === "typed" && { sd, ...(unequal && { prior: prior * found.length }) }),
  }));
  while (rows.length < (placed && key === "typed" ? 1 : 2)) rows.push({ name: "", mean: "" });
  const { start, end, value, chroma } = placed?.axis.spectrum ?? {};
  const isHueCircle = trials.space === "munsell" && placed?.axis.kind === "circle";
  return {
    [key]: rows,
    // Until the user edits them, there is nothing to lose by copying afresh.
    copied: true,
    spectrum: start ? { start, end, value, chroma } : isHueCircle ? "circle" : null,
    applicability: placed?.rule,
    // Prototypes get other widths than the fit had, so they wait for the user to set those.
    ...(key === "prototypes" && { scale: null }),
  };
}

// The request keeps every digit of a number until the user types over it.
const short = (value) => (typeof value === "number" ? Number(value.toPrecision(SHOWN_DIGITS)) : value);

export function rowsEditor(rows, { withSd, least, placeholder }, onChange) {
  const list = h("div", { class: "fit-fields" });
  const fewer = button("Remove last", () => resize(rows.slice(0, -1)), { kind: "quiet" });
  const withPrior = rows.some(({ prior = 1 }) => prior !== 1);
  function row(category, index) {
    const bound = (key, label, parse = (value) => value) => ({
      label: [h("span", { class: "visually-hidden" }, `Category ${index + 1} `), label],
      value: short(category[key]),
      onChange: (value) => onChange((rows = rows.with(index, { ...rows[index], [key]: parse(value) }))),
    });
    return h(
      "div",
      { class: "fit-category" },
      textInput(bound("name", "Name")),
      textInput({ ...bound("mean", "Prototype", stimulus), placeholder }),
      withSd && numberInput({ ...bound("sd", "SD"), min: 0 }),
      withPrior && numberInput({ ...bound("prior", "Prior"), value: short(category.prior ?? 1), min: 0 }),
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

/** The run of hues that the user's positions and SDs are measured on. */
function spectrumEditor({ spectrum }, trials, change) {
  if (spectrum === "circle")
    return h("p", { class: "hint" }, "Numbers are Munsell hue steps, of which a turn has 100.");
  if (!spectrum && trials.space !== "munsell") return null;
  spectrum ??= { start: "", end: "", value: trials.value, chroma: trials.chroma };
  const bound = (key, label) => ({
    label,
    value: spectrum[key],
    onChange(value) {
      spectrum = { ...spectrum, [key]: value };
      change({ spectrum: spectrum.start || spectrum.end ? spectrum : null });
    },
  });
  return [
    h(
      "div",
      { class: "fit-pair" },
      textInput(bound("start", "Spectrum from")),
      textInput(bound("end", "Spectrum to")),
      numberInput({ ...bound("value", "Munsell value"), min: 1, max: 9 }),
      numberInput({ ...bound("chroma", "Chroma"), min: 0.1, max: 40 }),
    ),
    h("p", { class: "hint" }, "Numbers are measured on this spectrum, which runs from 0 to 1."),
  ];
}

/** Until the user chooses, the ticks are on the terms that the server takes. */
function termTicks(source, { datasets }, change) {
  const terms = datasets.find(({ id }) => id === (source.ratings ?? source.naming))?.levels.term ?? [];
  if (terms.length < 2) return null;
  const ticks = checkboxes({
    label: "Terms",
    field: "terms",
    options: terms,
    onChange: (chosen) => change({ terms: chosen }),
  });
  const element = terms.length > MOST_TERMS ? disclosure(`Choose among ${terms.length} terms`, ticks) : ticks;
  return Object.assign(element, { show: (taken) => ticks.setValue(taken ?? terms) });
}

function details(source, { trials }, change) {
  const editor = { placeholder: trials.space === "munsell" ? "5G" : null };
  const isTyped = (source.typed || source.prototypes) && trials.space !== "munsell";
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
    source.ratings &&
      h("div", { class: "fit-pair" }, scaleEnd(0, "Worst rating"), scaleEnd(1, "Best rating")),
    isTyped && h("p", { class: "hint" }, "Numbers are in the units of the trials."),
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
        hint: "A category's SD over the distance to its boundary. The paper’s are 0.35 to 0.44.",
        min: 0.01,
        max: 10,
        value: source.scale,
        onChange: (value) => change({ scale: value }),
      }),
    ],
    (source.typed || source.prototypes) && spectrumEditor(source, trials, change),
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

/**
 * The categories of one `group`, or with "" the shared ones. `onChange` gets a function from the latest preview to the
 * new source. Call `sync` with each preview.
 */
export function categoryEditor({ label, group, source, context, onChange }) {
  const { trials, datasets, presets, kept } = context;
  const below = h("div", { class: "fit-fields" });
  const chosen = choiceOf(source);
  let [terms, choices] = [null, 0];
  // Where the server last put these categories, which is where the user's own start from.
  let placed = null;

  function drawDetails() {
    terms = source && termTicks(source, context, change);
    setChildren(below, terms, source && details(source, context, change));
  }

  function notePlaces({ placed: all, axis }) {
    const own = Object.hasOwn(all, group) ? all[group] : all[""];
    if (own) placed = { ...own, axis };
    return own;
  }

  const change = (changes) => onChange(() => (source = { ...source, ...changes, copied: undefined }));

  function choose(choice) {
    // The change waits its turn, and meanwhile the earlier choice's boxes would write into this one.
    setChildren(below);
    const turn = ++choices;
    onChange((preview) => {
      notePlaces(preview);
      source = kept.recall(trials, group, choice);
      if (source === undefined || (source?.copied && placed)) source = copyOf(placed, choice, trials);
      if (turn === choices) drawDetails();
      return source;
    });
  }

  function sync(preview) {
    const own = notePlaces(preview);
    terms?.show(source.terms ?? own?.categories.map(({ name }) => name));
  }

  const groups = { ratings: "Goodness ratings", naming: "Naming counts" };
  const options = [
    { value: "none", label: "None" },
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
  if (!options.some(({ value }) => value === chosen)) {
    const file = datasets.find(({ id }) => id === (source.ratings ?? source.naming));
    options.push({ value: chosen, label: file?.name ?? "A deleted dataset" });
  }
  drawDetails();
  const picker = select({ label, options, value: chosen, onChange: choose });
  return Object.assign(h("div", { class: "fit-fields" }, picker, below), { sync });
}
