// The settings of an import while the user is still filling them in.

import { hasColors, hasStimuli } from "./kinds.js";

const FILE_FORMAT = [
  "name",
  "sheets",
  "header_row",
  "separator",
  "decimal",
  "encoding",
  "filters",
  "keep_practice",
  "ignore",
];

const isBlank = (value) =>
  value === undefined ||
  value === null ||
  value === "" ||
  (value instanceof Object && !Object.keys(value).length);
const entries = (object, keep) => Object.fromEntries(Object.entries(object ?? {}).filter(keep));

/** Roles differ between kinds, so only what describes the file itself carries over. The rest waits for its kind. */
export function withKind({ otherKinds, ...draft }, kind) {
  const own = entries(draft, ([name]) => !FILE_FORMAT.includes(name));
  return {
    ...otherKinds?.[kind],
    ...entries(draft, ([name]) => FILE_FORMAT.includes(name)),
    kind,
    otherKinds: { ...otherKinds, [draft.kind]: own },
  };
}

/** `object` with `key` set, or without it if `value` is undefined. */
export const withEntry = (object, key, value) =>
  entries({ ...object, [key]: value }, ([, each]) => each !== undefined);

/** Whether the stimuli are colors, and not places on a line, a circle or a row of hues. */
export const hasPalette = ({ kind, space }) =>
  hasColors(kind) && !["line", "munsell", "circle"].includes(space);

/** What the server is sent: nothing half filled in, and nothing that the chosen space has no use for. */
export function settingsOf(draft) {
  const circle = hasStimuli(draft.kind) && draft.space === "circle";
  const munsell = draft.space === "munsell";
  const added = (draft.added ?? []).filter(({ name }) => name).map(({ name, values }) => [name, values]);
  const filled = [...Object.entries(draft.constants ?? {}), ...added]
    .map(([role, value]) => [role, [value].flat()])
    .filter(([, texts]) => texts.every((text) => text.trim()));
  const pairs = (draft.pairs ?? []).filter(({ written, meant }) => written && meant);
  const settings = {
    ...draft,
    ...(!hasPalette(draft) && { notation: null, white: null, rgb_scale: null, bin: null }),
    ...(draft.space === "chips" && { bin: null }),
    otherKinds: null,
    typed: null,
    ticked: null,
    added: null,
    pairs: null,
    spellings: Object.fromEntries(pairs.map(({ written, meant }) => [written, meant])),
    period: circle ? draft.period : null,
    periods: circle ? draft.periods : null,
    value: munsell ? draft.value : null,
    chroma: munsell ? draft.chroma : null,
    // One zip may hold many files, and its one value is then for them all.
    constants: Object.fromEntries(
      filled.map(([role, texts]) => [role, new Set(texts).size > 1 ? texts : texts[0]]),
    ),
    difference: draft.difference?.every(Boolean) ? draft.difference : null,
    filters: draft.filters?.filter(({ values }) => values.length),
  };
  // Of these, an empty list is not the default.
  return entries(settings, ([name, value]) =>
    ["no_answer", "merge", "filters"].includes(name) ? value : !isBlank(value),
  );
}

const forEachFile = (value, files) => (Array.isArray(value) ? value : files.map(() => value)).map(String);

/** The draft whose `settingsOf` reads `files` as these settings do. */
export function draftOf({ spellings = {}, constants = {}, filters, ...settings }, files) {
  const constant = ([role, value]) => [
    role,
    ["{file}", "{sheet}"].includes(value) ? value : forEachFile(value, files),
  ];
  const space = settings.period ? "circle" : settings.value || settings.chroma ? "munsell" : undefined;
  return {
    space,
    ...settings,
    period: settings.period === 2 * Math.PI ? "radians" : settings.period,
    constants: Object.fromEntries(Object.entries(constants).map(constant)),
    pairs: Object.entries(spellings).map(([written, meant]) => ({ written, meant })),
    filters: filters?.map((rule) => ({ test: "is", ...rule })),
  };
}

/** Constants that are none of the `roles` of trials are columns to add, and have controls of their own. */
export function withAddedColumns(draft, roles, files) {
  const isRole = ([name]) =>
    draft.kind !== "reconstruction" || roles.some(({ role }) => role === name.toLowerCase());
  const others = Object.entries(draft.constants ?? {}).filter((entry) => !isRole(entry));
  if (!others.length) return draft;
  const added = others.map(([name, value]) => ({ name, values: forEachFile(value, files) }));
  return { ...draft, constants: entries(draft.constants, isRole), added: [...(draft.added ?? []), ...added] };
}

/** A constant has a value for each file, so it follows the files as they are added and removed. */
export function withFiles(draft, before, after) {
  const follow = (value) =>
    Array.isArray(value) ? after.map((file) => value[before.indexOf(file)] ?? "") : value;
  const followed = (constants = {}) =>
    Object.fromEntries(Object.entries(constants).map(([role, value]) => [role, follow(value)]));
  const added = draft.added?.map(({ name, values }) => ({ name, values: follow(values) }));
  const others = Object.entries(draft.otherKinds ?? {}).map(([kind, own]) => [
    kind,
    withFiles(own, before, after),
  ]);
  return {
    ...draft,
    constants: followed(draft.constants),
    typed: followed(draft.typed),
    added,
    otherKinds: Object.fromEntries(others),
  };
}
