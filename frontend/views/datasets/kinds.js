// What each kind of dataset is called, and where it leads.

import { fmt, h, href } from "../../ui/index.js";
import { languagePath } from "../languages/ids.js";

export const FILE_TYPES =
  ".csv,.tsv,.txt,.xlsx,.xls,.ods,.rda,.RData,.rds,.mat,.json,.jsonl,.ndjson,.zip,.jrzip";

export const KINDS = {
  naming: { label: "Naming", about: "The terms that speakers gave to chips, other colors or hues." },
  reconstruction: { label: "Reconstruction", about: "The color reported for each target, or its error." },
  ratings: { label: "Goodness ratings", about: "How good an example of a term each hue is." },
  choices: { label: "Two-choice trials", about: "2AFC answers, by trial or as group proportions." },
  points: { label: "Points", about: "Colors to partition." },
  prior: { label: "Prior", about: "How often each color needs naming, for efficiency." },
};

/** A role as the server spells it, in words. */
export const roleName = (role) =>
  ({ non_targets: "non-targets", chip: "color" })[role] ?? role.replaceAll("_", " ");

const COORDINATES = { L: "L*", a: "a*", b: "b*", C: "Chroma", h: "Hue", V: "Value" };
export const roleLabel = (role) => COORDINATES[role] ?? role[0].toUpperCase() + roleName(role).slice(1);

export const NOTATIONS = {
  chips: "WCS chips",
  munsell: "Munsell notation",
  hex: "Hex",
  srgb: "sRGB",
  lab: "CIELAB",
  lch: "CIELCh",
};

/** The options of a select, from each value's label. */
export const options = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));

export const hasColors = (kind) => ["naming", "points", "prior"].includes(kind);

export const hasStimuli = (kind) => !["points", "prior"].includes(kind);

export function spaceName({ space, period, value, chroma, colors, white }) {
  if (white) return `${fmt.count(colors, "color")} under ${white}`;
  if (space === "chips" && colors) return fmt.count(colors, "WCS chip");
  if (space === "circle") return `Circle of ${fmt.number(period, 4)}`;
  if (space === "munsell") return `Munsell hues at ${value}/${chroma}`;
  return { chips: "WCS chips", line: "Line" }[space] ?? null;
}

export const fileSize = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${fmt.fixed(bytes / 1e6, 1)} MB`;

/** A copy's name: "Pilot" gives "Pilot (2)", and that gives "Pilot (3)". */
export function nextName(name) {
  const [, stem, number = 1] = name.match(/^(.*?)(?: \((\d{1,3})\))?$/su);
  return `${stem.slice(0, 190)} (${Number(number) + 1})`;
}

export const datasetLink = (id) => href(`/datasets/${encodeURIComponent(id)}`);

/** The id of a dataset of answers starts with that of its study or group. */
export const studyLink = (datasetId) =>
  /^[0-9a-f]{8,}-/.test(datasetId) && href(`/studies/${datasetId.split("-")[0]}`);

/** The analysis that a dataset is for, as [label, link]. */
export function nextStep({ id, kind, languages, space }) {
  // Only the study knows the colors that its pairs' positions stand for.
  if (kind === "choices" && space === "line" && studyLink(id)) return ["Open its study", studyLink(id)];
  if (languages.length)
    return [
      languages.length > 1 ? "Open the first language" : "Open the language",
      href(languagePath(languages[0])),
    ];
  if (kind === "points") return ["Partition these points", href("/partitions", { palette: id })];
  if (kind === "prior") return ["Use for efficiency", href("/efficiency", { prior: id })];
  if (kind === "naming" || kind === "ratings") return ["Use as categories", href("/fit", { [kind]: id })];
  return ["Fit the models", href("/fit", { dataset: id })];
}

/** One line of a list: what it is, then what can be done with it. */
export const offer = (about, actions) =>
  h("li", h("div", about), h("div", { class: "row-actions" }, actions));

export function asForm(files, settings = {}, lookup = null) {
  const form = new FormData();
  if (lookup) form.append("lookup", lookup);
  for (const file of files) form.append("file", file);
  for (const [name, value] of Object.entries(settings)) form.append(name, formValue(value));
  return form;
}

export const formValue = (value) => (typeof value === "string" ? value : JSON.stringify(value));
