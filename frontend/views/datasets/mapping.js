// The importer's controls for what each column is, and which rows are kept.

import { button, checkbox, checkboxes, h, select, textInput } from "../../ui/index.js";
import { withEntry } from "./draft.js";
import { hasStimuli, roleLabel } from "./kinds.js";

const ORIGINS = [
  { value: "{file}", label: "The file's name" },
  { value: "{sheet}", label: "The sheet's name" },
];

const CODINGS = [
  { value: "", label: "Automatic" },
  { value: "absolute", label: "Absolute, as a target is" },
  { value: "relative_to_target", label: "Non-target less target" },
  { value: "relative_to_response", label: "Response less non-target" },
];

const splitList = (text) =>
  text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
const withChosen = (names, chosen) => [...new Set([...names, chosen ?? []].flat())];
export const columnsOf = (preview) => preview?.tables[0]?.columns ?? [];
export const matchesOf = (preview) => preview?.tables[0]?.matches ?? {};

function role({ role: name, meaning }, { draft, set, files: chosen, preview }) {
  const { columns = {}, constants = {}, difference } = draft();
  const names = columnsOf(preview).map((column) => column.name);
  const matched = !(name in columns) && matchesOf(preview)[name]?.[0];
  const subtracts = name === "error" && difference;
  const named = ORIGINS.find(({ value }) => value === constants[name])?.value;
  const way =
    (subtracts && "difference") ||
    named ||
    (name in constants && "constant") ||
    (columns[name] === null ? "none" : "");

  function choose(choice) {
    const column = choice === "none" ? null : choice.startsWith("column ") ? choice.slice(7) : undefined;
    const origin = ORIGINS.find(({ value }) => value === choice)?.value;
    // Values that were typed wait for when this is chosen again.
    const typed = way === "constant" ? { ...draft().typed, [name]: draft().constants[name] } : draft().typed;
    const values = typed?.[name] ?? chosen.map(() => "");
    set({
      typed,
      columns: withEntry(draft().columns, name, column),
      constants: withEntry(draft().constants, name, choice === "constant" ? values : origin),
      ...(name === "error" && { difference: choice === "difference" ? ["", ""] : null }),
    });
  }
  const constant = (file, index) =>
    textInput({
      label: `${roleLabel(name)} in ${file.name}`,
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
    label: roleLabel(name),
    field: `columns.${name} constants.${name}${name === "stimulus" ? " columns.chip" : ""}`,
    value: columns[name] ? `column ${columns[name]}` : way,
    onChange: choose,
    options: [
      { value: "", label: matched ? `✓ ${matched}` : "–" },
      { value: "none", label: "None" },
      { value: "constant", label: "The same in every row…" },
      ...ORIGINS.slice(0, preview.sheets.length ? 2 : 1),
      ...(name === "error" ? [{ value: "difference", label: "One column less another…" }] : []),
      // One that the file no longer has stays in view, beside its refusal.
      ...withChosen(names, columns[name]).map((column) => ({
        value: `column ${column}`,
        label: column,
        group: "Columns",
      })),
    ],
  });
  picker.title = meaning;
  picker.classList.add("role");
  const detail = way === "constant" ? chosen.map(constant) : subtracts && ["Error is", "less"].map(term);
  return [picker, detail && h("div", { class: "subgroup stack" }, detail)];
}

function nonTargets({ meaning }, { draft, set, bind, preview }) {
  const listed = draft().columns?.non_targets;
  const matched = matchesOf(preview).non_targets ?? [];
  const list = (names) => set({ columns: withEntry(draft().columns, "non_targets", names) });
  const found = matched.length > 1 ? `${matched[0]} and ${matched.length - 1} more` : matched[0];
  const picker = select({
    label: "Non-targets",
    field: "columns.non_targets",
    value: listed ? "listed" : listed === null ? "none" : "",
    onChange: (way) => list({ listed: matched, none: null }[way]),
    options: [
      { value: "", label: listed === undefined && found ? `✓ ${found}` : "–" },
      { value: "none", label: "None" },
      { value: "listed", label: "Choose columns…" },
    ],
  });
  picker.title = meaning;
  picker.classList.add("role");
  const names = columnsOf(preview).map((column) => column.name);
  const detail = [
    listed &&
      checkboxes({
        label: "Columns of non-targets",
        options: withChosen(names, listed),
        value: listed,
        onChange: list,
      }),
    select({ label: "Non-targets are written as", options: CODINGS, ...bind("non_target_coding") }),
  ];
  return [picker, (listed || found) && h("div", { class: "subgroup stack" }, detail)];
}

export function roles(editor) {
  const { draft, bind, preview } = editor;
  return [
    preview?.roles.map((each) => (each.role === "non_targets" ? nonTargets : role)(each, editor)),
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
        options: withChosen(
          columnsOf(preview).map(({ name }) => name),
          column,
        ),
        value: column,
        onChange: (name) => change({ column: name, values: [] }),
      }),
      select({
        label: "Test",
        options: ["is", "is not", "<", "<=", ">", ">="],
        value: test,
        onChange: (chosen) =>
          change({ test: chosen, ...(chosen.startsWith("is") !== test.startsWith("is") && { values: [] }) }),
      }),
    ),
    few
      ? checkboxes({
          label: "Any of",
          options: withChosen(few, values.map(String)),
          value: values.map(String),
          onChange: (chosen) => change({ values: chosen }),
        })
      : textInput({
          label: test.startsWith("is") ? "Any of (separate with commas or lines)" : "Number",
          multiline: test.startsWith("is"),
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

/** Whether any row is marked as practice, as far as is known. */
export const hasPractice = (draft, preview) =>
  "keep_practice" in draft ||
  JSON.stringify([preview?.problem, preview?.result?.report.left_out]).includes("`keep_practice`");

export function filters(editor) {
  const { draft, set, bind, preview } = editor;
  const first = columnsOf(preview)[0]?.name;
  const add = () => set({ filters: [...(draft().filters ?? []), { column: first, test: "is", values: [] }] });
  return [
    hasStimuli(draft().kind) &&
      textInput({
        label: "Marks for no answer",
        field: "no_answer",
        hint: "Such as -1. Separate several with commas.",
        value: (draft().no_answer ?? ["*", "?"]).join(", "),
        onChange: (text) => set({ no_answer: splitList(text) }),
      }),
    hasPractice(draft(), preview) && checkbox({ label: "Keep practice trials", ...bind("keep_practice") }),
    preview && draft().filters?.map((rule, index) => filter(rule, index, editor)),
    h("div", button("Add a filter", add, { disabled: !first })),
  ];
}
