// Free naming's terms: the controls that merge their spellings, and the tables of what came of it.

import {
  button,
  card,
  checkboxes,
  disclosure,
  fmt,
  h,
  numberInput,
  select,
  table,
  textInput,
} from "../../ui/index.js";

const TERM_LIST = "imported-terms";
const DIFFERENCES = [
  { value: "case", label: "Case" },
  { value: "spaces", label: "Spaces and hyphens" },
  { value: "accents", label: "Accents" },
];

function byHand(pair, index, { draft, set }) {
  function side(label, name) {
    const change = (text) => draft().pairs.with(index, { ...draft().pairs[index], [name]: text.trim() });
    const box = textInput({
      label,
      value: pair[name],
      maxLength: 200,
      onChange: (text) => set({ pairs: change(text) }),
    });
    box.querySelector("input").setAttribute("list", TERM_LIST);
    return box;
  }
  return h(
    "div",
    { class: "subgroup stack" },
    h("div", { class: "field-row" }, side("Read", "written"), side("As", "meant")),
    h(
      "div",
      button("Remove this merge", () => set({ pairs: draft().pairs.toSpliced(index, 1) }), { kind: "quiet" }),
    ),
  );
}

export function terms(editor) {
  const { draft, set, bind } = editor;
  if (draft().kind !== "naming") return null;
  const add = () => set({ pairs: [...(draft().pairs ?? []), { written: "", meant: "" }] });
  return [
    select({
      label: "Merge spellings",
      hint: !draft().merge && "On colors other than the chips, words merge across case and spaces.",
      options: [
        { value: "", label: "Automatic" },
        { value: "chosen", label: "That differ in…" },
      ],
      value: draft().merge ? "chosen" : "",
      onChange: (way) =>
        set({ merge: way ? (draft().ticked ?? []) : null, ...(!way && { ticked: draft().merge }) }),
    }),
    draft().merge && checkboxes({ label: "Differences to ignore", options: DIFFERENCES, ...bind("merge") }),
    draft().pairs?.map((pair, index) => byHand(pair, index, editor)),
    h("div", button("Merge two terms by hand", add)),
    numberInput({
      label: "Fewest answers for a term",
      hint: "Rarer terms are left out.",
      min: 1,
      step: 1,
      optional: true,
      ...bind("min_answers"),
    }),
  ];
}

/** Every term with its answers, which the boxes for merging by hand also offer. */
export const termTable = (rows) =>
  rows.length > 0 && [
    h(
      "datalist",
      { id: TERM_LIST },
      rows.map(({ term }) => h("option", { value: term })),
    ),
    disclosure(
      "Terms, the commonest first",
      table({
        caption: "Terms",
        rows,
        pageSize: 15,
        columns: [
          { key: "term", label: "Term" },
          { key: "answers", label: "Answers", numeric: true, format: fmt.integer },
        ],
      }),
    ),
  ];

export function mergedTable({ merged }) {
  const several = new Set(merged.map(({ language }) => language)).size > 1;
  const written = ({ spellings }) =>
    Object.entries(spellings)
      .map(([spelling, count]) => `“${spelling}” (${fmt.integer(count)})`)
      .join(", ");
  return (
    merged.length > 0 &&
    card(
      "Spellings that were merged",
      table({
        caption: "Spellings that were merged",
        rows: merged,
        pageSize: 10,
        columns: [
          ...(several ? [{ key: "language", label: "Language" }] : []),
          { key: "term", label: "Term" },
          { label: "Written as (answers)", render: written },
        ],
      }),
    )
  );
}
