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
import { withEntry, withKind } from "./draft.js";
import { FILE_TYPES, fileSize, hasStimuli, KINDS } from "./kinds.js";

const AUTOMATIC = { value: "", label: "Automatic" };
const ANGLES = {
  naming: ["stimulus"],
  ratings: ["stimulus"],
  reconstruction: ["target", "response", "error"],
  choices: ["target", "distractor", "left", "right"],
};
const ENCODINGS = [
  "utf-8",
  "utf-16",
  "cp1252",
  "cp1250",
  "cp1251",
  "cp1253",
  "cp1254",
  "mac-roman",
  "cp932",
  "cp949",
  "gb18030",
];

const options = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));
const splitList = (text) =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
const capitalized = (text) => (text.length > 1 ? text[0].toUpperCase() + text.slice(1) : `${text}*`);
const columnsOf = (preview) => preview?.tables[0]?.columns ?? [];

function files({ draft, bind, files: chosen, setFiles, replace }) {
  const item = (file) =>
    h(
      "li",
      h("span", file.name, " ", h("span", { class: "muted" }, fileSize(file.size))),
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
      placeholder: chosen[0].name.replace(/\.\w+$/, ""),
      maxLength: 200,
      ...bind("name"),
    }),
    select({
      label: "Kind of data",
      options: Object.entries(KINDS).map(([value, { label }]) => ({ value, label })),
      value: draft().kind,
      onChange: (kind) => replace(withKind(draft(), kind)),
    }),
    (chosen.length > 1 || draft().sheets?.length > 1) &&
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
  return textInput({ label, ...hint, value: String(value ?? ""), onChange: (text) => onChange(parse(text)) });
}

function stimuli({ draft, bind, set }) {
  const { kind, space, periods } = draft();
  if (!hasStimuli(kind)) return null;
  const spaces = {
    ...(kind === "naming" && { chips: "WCS chips" }),
    line: "Line",
    munsell: "Munsell hues",
    circle: "Circle",
  };
  const ownPeriod = (role) =>
    period(`Full turn of the ${role}`, { placeholder: "The same" }, periods?.[role], (value) =>
      set({ periods: withEntry(draft().periods, role, value) }),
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
        { hint: "The full turn in the file's units: 360, 180, radians." },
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
          }),
        ],
        ...bind("layout"),
      }),
  ];
}

function role({ role: name, meaning }, { draft, set, files: chosen, preview }) {
  const { columns = {}, constants = {}, difference } = draft();
  const names = columnsOf(preview).map((column) => column.name);
  const matched = !(name in columns) && columnsOf(preview).find(({ match }) => match === name)?.name;
  const subtracts = name === "error" && difference;
  const way = subtracts
    ? "difference"
    : name in constants
      ? "constant"
      : columns[name] === null
        ? "none"
        : "";

  function choose(choice) {
    const column = choice === "none" ? null : choice.startsWith("column ") ? choice.slice(7) : undefined;
    set({
      columns: withEntry(draft().columns, name, column),
      constants: withEntry(draft().constants, name, choice === "constant" ? chosen.map(() => "") : undefined),
      ...(name === "error" && { difference: choice === "difference" ? ["", ""] : null }),
    });
  }
  const constant = (file, index) =>
    textInput({
      label: `${capitalized(name)} in ${file.name}`,
      value: constants[name][index],
      maxLength: 200,
      onChange: (text) =>
        set({ constants: { ...draft().constants, [name]: draft().constants[name].with(index, text) } }),
    });
  const term = (label, index) =>
    select({
      label,
      options: [{ value: "", label: "Choose a column" }, ...names],
      value: difference[index],
      onChange: (column) => set({ difference: draft().difference.with(index, column) }),
    });
  const picker = select({
    label: name === "stimulus" && draft().kind === "naming" ? "Chip or hue" : capitalized(name),
    value: columns[name] ? `column ${columns[name]}` : way,
    onChange: choose,
    options: [
      { value: "", label: matched ? `✓ ${matched}` : "–" },
      { value: "none", label: "None" },
      { value: "constant", label: "The same in every row…" },
      ...(name === "error" ? [{ value: "difference", label: "One column less another…" }] : []),
      ...names.map((column) => ({ value: `column ${column}`, label: column, group: "Columns" })),
    ],
  });
  picker.title = meaning;
  picker.classList.add("role");
  const detail = way === "constant" ? chosen.map(constant) : subtracts && ["Error is", "less"].map(term);
  return [picker, detail && h("div", { class: "subgroup stack" }, detail)];
}

function roles(editor) {
  const { draft, bind, preview } = editor;
  return [
    preview?.roles.map((each) => role(each, editor)),
    draft().kind === "choices" &&
      h(
        "div",
        { class: "field-row" },
        textInput({ label: "Key for left", placeholder: "left", ...bind("left_key") }),
        textInput({ label: "Key for right", placeholder: "right", ...bind("right_key") }),
      ),
  ];
}

function filter({ column, test, values }, index, { draft, set, preview }) {
  const change = (changes) =>
    set({ filters: draft().filters.with(index, { ...draft().filters[index], ...changes }) });
  const few =
    test.startsWith("is") &&
    preview.tables.length === 1 &&
    columnsOf(preview).find(({ name }) => name === column)?.values;
  return h(
    "div",
    { class: "subgroup stack" },
    h(
      "div",
      { class: "field-row" },
      select({
        label: "Keep rows where",
        options: columnsOf(preview).map(({ name }) => name),
        value: column,
        onChange: (name) => change({ column: name, values: [] }),
      }),
      select({
        label: "Test",
        options: ["is", "is not", "<", "<=", ">", ">="],
        value: test,
        onChange: (chosen) => change({ test: chosen, values: [] }),
      }),
    ),
    few
      ? checkboxes({
          label: "Any of",
          options: few,
          value: values.map(String),
          onChange: (chosen) => change({ values: chosen }),
        })
      : textInput({
          label: test.startsWith("is") ? "Any of (separate with commas)" : "Number",
          value: values.join(", "),
          onChange: (text) =>
            change({ values: test.startsWith("is") ? splitList(text) : [text.trim()].filter(Boolean) }),
        }),
    h(
      "div",
      button("Remove this filter", () => set({ filters: draft().filters.toSpliced(index, 1) }), {
        kind: "quiet",
      }),
    ),
  );
}

function filters(editor) {
  const { draft, set, preview } = editor;
  const first = columnsOf(preview)[0]?.name;
  const add = () => set({ filters: [...(draft().filters ?? []), { column: first, test: "is", values: [] }] });
  return [
    preview && draft().filters?.map((rule, index) => filter(rule, index, editor)),
    h("div", button("Add a filter", add, { disabled: !first })),
  ];
}

function format({ draft, bind, set, preview }) {
  return [
    preview?.sheets.length > 1 &&
      checkboxes({ label: "Sheets to read", options: preview.sheets, ...bind("sheets") }),
    disclosure(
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
      select({ label: "Encoding", options: [AUTOMATIC, ...ENCODINGS], ...bind("encoding") }),
      draft().kind === "naming" &&
        textInput({
          label: "Marks for no answer",
          value: (draft().no_answer ?? ["*", "?"]).join(", "),
          onChange: (text) => set({ no_answer: splitList(text) }),
        }),
    ),
  ];
}

/** A group is rebuilt only when its `shape` changes, so that typing in it is never interrupted. */
export const GROUPS = [
  { build: files, shape: (draft) => [draft.sheets?.length > 1] },
  { title: "Stimuli", build: stimuli, shape: (draft) => [draft.space] },
  {
    title: "Columns",
    build: roles,
    shape: (draft, preview) => [
      preview?.roles,
      columnsOf(preview).map(({ name, match }) => [name, match]),
      Object.keys(draft.constants ?? {}),
      Boolean(draft.difference),
    ],
  },
  {
    title: "Rows",
    build: filters,
    shape: (draft, preview) => [
      draft.filters?.map(({ column, test }) => [column, test]),
      columnsOf(preview).map(({ name }) => name),
    ],
  },
  { title: "File format", build: format, shape: (_, preview) => [preview?.sheets] },
];
