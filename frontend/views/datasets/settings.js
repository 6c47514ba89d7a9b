// The importer's controls. Each group is a function of the draft and of the latest preview.

import {
  button,
  checkbox,
  checkboxes,
  disclosure,
  fileInput,
  h,
  numberInput,
  select,
  textInput,
} from "../../ui/index.js";
import { colors, lookupTable } from "./colors.js";
import { withEntry } from "./draft.js";
import { FILE_TYPES, fileSize, hasColors, hasStimuli, KINDS, options, roleName } from "./kinds.js";
import { addedColumns, subjectsWithin } from "./factors.js";
import { columnsOf, filters, hasPractice, matchesOf, roles } from "./mapping.js";
import { terms } from "./terms.js";

const AUTOMATIC = { value: "", label: "Automatic" };
const ANGLES = {
  naming: ["stimulus"],
  ratings: ["stimulus"],
  reconstruction: ["target", "response", "error", "non_targets"],
  choices: ["target", "distractor", "left", "right"],
};
// What spreadsheets write in each part of the world.
const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  "utf-16": "Unicode (UTF-16)",
  cp1256: "Arabic",
  cp1257: "Baltic",
  cp1250: "Central European",
  gb18030: "Chinese, simplified",
  cp950: "Chinese, traditional",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1255: "Hebrew",
  cp932: "Japanese",
  cp949: "Korean",
  cp874: "Thai",
  cp1254: "Turkish",
  cp1258: "Vietnamese",
  cp1252: "Western European",
  "mac-roman": "Western European, old Macs",
};

// One zip may hold many files.
const hasSeveralTables = (draft, preview) => preview?.tables.length > 1 || Boolean(draft.separate_subjects);

function files({ draft, bind, files: chosen, setFiles, lookup, setLookup, setKind, preview }) {
  const item = (file) =>
    h(
      "li",
      h("span", file.name, " ", h("span", { class: "muted" }, fileSize(file.size))),
      chosen.length > 1 &&
        !lookup &&
        hasColors(draft().kind) &&
        button("Use as lookup", () => setLookup(file), {
          kind: "quiet",
          title: "This file translates the other's stimulus codes",
          "aria-label": `Use as lookup: ${file.name}`,
        }),
      chosen.length > 1 &&
        button("Remove", () => setFiles(chosen.filter((other) => other !== file)), {
          kind: "quiet",
          "aria-label": `Remove ${file.name}`,
        }),
    );
  return [
    h("ul", { class: "chosen-files" }, chosen.map(item)),
    fileInput({
      label: "Append more files",
      accept: FILE_TYPES,
      multiple: true,
      onChange: (more) => setFiles([...chosen, ...more]),
    }),
    textInput({
      label: "Name",
      placeholder: chosen.length > 1 ? "From the files’ names" : chosen[0].name.replace(/\.\w+$/, ""),
      maxLength: 200,
      ...bind("name"),
    }),
    select({
      label: "Kind of data",
      field: "kind",
      options: [
        ...(draft().kind ? [] : [{ value: "", label: "Choose…", disabled: true }]),
        ...Object.entries(KINDS).map(([value, { label }]) => ({ value, label })),
      ],
      value: draft().kind ?? "",
      onChange: setKind,
    }),
    hasSeveralTables(draft(), preview) &&
      draft().kind &&
      hasStimuli(draft().kind) &&
      checkbox({
        label: "Each file has its own subjects, even where their numbers recur",
        ...bind("separate_subjects"),
      }),
  ];
}

function period(label, hint, value, onChange) {
  const parse = (text) =>
    text.trim() ? Number(text.replace(",", ".")) || text.trim().toLowerCase() : undefined;
  return textInput({
    label,
    ...hint,
    live: true,
    value: String(value ?? ""),
    onChange: (text) => onChange(parse(text)),
  });
}

function stimuli({ draft, bind, set }) {
  const { kind, space, periods } = draft();
  if (!hasStimuli(kind)) return null;
  const spaces = {
    ...(kind === "naming" && { chips: "WCS chips only", colors: "Any colors" }),
    line: "Line",
    munsell: "Munsell hues",
    circle: "Circle",
  };
  const ownPeriod = (role) =>
    period(
      `Full turn of the ${roleName(role)}`,
      { field: `periods.${role}`, placeholder: "The same" },
      periods?.[role],
      (value) => set({ periods: withEntry(draft().periods, role, value) }),
    );
  return [
    select({
      label: "Space",
      options: [{ value: "", label: "Not declared" }, ...options(spaces)],
      ...bind("space"),
    }),
    space === "circle" && [
      period(
        "Period",
        { field: "period", hint: "The full turn in the file's units: 360, 180, radians." },
        draft().period,
        (value) => set({ period: value }),
      ),
      Object.assign(disclosure("Columns in other units", ANGLES[kind].map(ownPeriod)), {
        open: Object.keys(periods ?? {}).length > 0,
      }),
    ],
    space === "munsell" &&
      h(
        "div",
        { class: "field-row" },
        numberInput({ label: "Value", min: 0.1, max: 9.9, optional: true, ...bind("value") }),
        numberInput({ label: "Chroma", min: 0.1, max: 50, optional: true, ...bind("chroma") }),
      ),
    kind === "naming" &&
      select({
        label: "Layout",
        options: [
          AUTOMATIC,
          ...options({
            long: "A row for each answer",
            counts: "A column of counts for each term",
            speakers: "A column for each speaker",
            grid: "The 10 by 41 grid",
            foci: "A column of best examples for each term",
          }),
        ],
        ...bind("layout"),
      }),
  ];
}

const asksForFormat = (preview) =>
  /`(encoding|decimal|separator)`/.test(preview?.problem ?? preview?.result.report.notes);

function sheets({ draft, bind, preview }) {
  if (!(preview?.sheets.length > 1)) return null;
  const read = !draft().sheets?.length && preview.kind && preview.tables[0]?.sheet;
  return checkboxes({
    label: "Sheets or objects to read",
    hint: read ? `With none ticked, it is “${read}”, whose columns fit best.` : "Several are appended.",
    options: preview.sheets,
    ...bind("sheets"),
  });
}

function format({ draft, bind, preview }) {
  const controls = disclosure(
    "If it is misread",
    numberInput({
      label: "Header row",
      hint: "0 if there is none.",
      min: 0,
      max: 1000,
      step: 1,
      optional: true,
      ...bind("header_row"),
    }),
    select({
      label: "Separator",
      options: [
        AUTOMATIC,
        ...options({ ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space" }),
      ],
      ...bind("separator"),
    }),
    select({
      label: "Decimal mark",
      options: [AUTOMATIC, ...options({ ".": "Point", ",": "Comma" })],
      ...bind("decimal"),
    }),
    select({ label: "Encoding", options: [AUTOMATIC, ...options(ENCODINGS)], ...bind("encoding") }),
  );
  controls.open = asksForFormat(preview) || Boolean(draft().encoding || draft().decimal);
  return controls;
}

/** A group is rebuilt only when its `shape` changes, so that typing in it is never interrupted. */
export const GROUPS = [
  { build: files, anyKind: true, shape: (draft, preview) => [hasSeveralTables(draft, preview)] },
  {
    title: "Tables in the file",
    build: sheets,
    anyKind: true,
    shape: (_, preview) => [preview?.sheets, preview?.tables[0]?.sheet],
  },
  { title: "Stimuli", build: stimuli, shape: (draft) => [draft.space] },
  {
    title: "Colors",
    build: colors,
    shape: (draft, preview) => [draft.space, preview?.notation, Boolean(preview?.result)],
  },
  {
    title: "Lookup",
    field: "lookup lookup_columns",
    build: (editor) => hasColors(editor.draft().kind) && lookupTable(editor),
    shape: (_, preview) => [preview?.lookup_roles, preview?.lookup?.matches, preview?.lookup?.file],
  },
  {
    title: "Columns",
    field: "columns constants difference",
    build: roles,
    shape: (draft, preview) => [
      preview?.roles,
      columnsOf(preview).map(({ name }) => name),
      matchesOf(preview),
      Array.isArray(draft.columns?.non_targets),
      Object.entries(draft.constants ?? {}).map(([name, value]) => [name, typeof value]),
      Boolean(draft.difference),
    ],
  },
  {
    title: "Terms",
    field: "spellings",
    build: terms,
    shape: (draft) => [Boolean(draft.merge), draft.pairs?.length],
  },
  { title: "More factors", build: addedColumns, shape: (draft) => [draft.added?.length] },
  {
    title: "Groups of people",
    build: subjectsWithin,
    shape: (draft, preview) => [...(draft.added ?? []), ...columnsOf(preview)].map(({ name }) => name),
  },
  {
    title: "Rows",
    field: "filters",
    build: filters,
    shape: (draft, preview) => [
      draft.filters?.map(({ column, test }) => [column, test]),
      columnsOf(preview).map(({ name, values }) => [name, values]),
      hasPractice(draft, preview),
    ],
  },
  {
    title: "File format",
    build: format,
    anyKind: true,
    shape: (_, preview) => [asksForFormat(preview)],
  },
];
