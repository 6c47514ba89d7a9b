// The importer's controls for factors of trials: a new column with a value for each file, and nested subjects.

import { button, h, select, textInput } from "../../ui/index.js";
import { columnsOf } from "./mapping.js";

function addedColumn({ name, values }, index, { draft, set, files }) {
  const current = () => draft().added[index];
  function update(added, renamed) {
    const followed = current().name && draft().subjects_within === current().name;
    set({ added, ...(followed && { subjects_within: renamed }) });
  }
  const change = (changes) =>
    update(draft().added.with(index, { ...current(), ...changes }), changes.name ?? current().name);
  return h(
    "div",
    { class: "subgroup stack" },
    textInput({
      label: "New column",
      placeholder: "Such as language",
      hint: "It is added once it has a name and every value.",
      value: name,
      maxLength: 200,
      onChange: (text) => change({ name: text.trim() }),
    }),
    files.map((file, place) =>
      textInput({
        label: `Value in ${file.name}`,
        value: values[place],
        maxLength: 200,
        onChange: (text) => change({ values: current().values.with(place, text) }),
      }),
    ),
    h(
      "div",
      button("Remove this column", () => update(draft().added.toSpliced(index, 1), ""), { kind: "quiet" }),
    ),
  );
}

export function addedColumns(editor) {
  const { draft, set, files } = editor;
  if (draft().kind !== "reconstruction") return null;
  const add = () => set({ added: [...(draft().added ?? []), { name: "", values: files.map(() => "") }] });
  return [
    draft().added?.map((column, index) => addedColumn(column, index, editor)),
    h("div", button("Add a column", add, { title: "With one value for each file, such as its language" })),
  ];
}

export function subjectsWithin({ draft, bind, preview }) {
  if (draft().kind !== "reconstruction") return null;
  const names = [...(draft().added ?? []), ...columnsOf(preview)].map(({ name }) => name);
  return select({
    label: "Numbering of people starts again in each",
    hint: "Choose a column such as group, if 1 in one group is not 1 in another.",
    options: [{ value: "", label: "–" }, ...new Set([...names, draft().subjects_within].filter(Boolean))],
    ...bind("subjects_within"),
  });
}
