// The notes on the imports behind the results on a page, shown once, under its heading.

import { h, setChildren } from "./dom.js";
import { fmt } from "./format.js";
import { disclosure, notice } from "./layout.js";

const SHOWN_UNFOLDED = 3;
const pages = new WeakMap();

// What the importer's page calls its settings.
const LABELS = new Map(
  Object.entries({
    bin: "Bin width",
    columns: "Columns",
    constants: "Columns",
    decimal: "Decimal mark",
    encoding: "Encoding",
    filters: "Add a filter",
    header_row: "Header row",
    keep_practice: "Keep practice trials",
    merge: "Merge spellings",
    min_answers: "Fewest answers for a term",
    no_answer: "Marks for no answer",
    non_target_coding: "Non-targets are written as",
    notation: "Colors are written as",
    period: "Period",
    periods: "Columns in other units",
    rgb_scale: "sRGB runs from",
    separate_subjects: "Each file has its own subjects",
    separator: "Separator",
    sheets: "Sheets or objects to read",
    spellings: "Merge two terms by hand",
    subjects_within: "Numbering of people starts again in each",
    white: "White point",
  }),
);

const setting = (name) => (LABELS.has(name) ? `“${LABELS.get(name)}”` : h("code", name));

/** The server's messages put the names of settings between backticks. Two of those share a control. */
export const message = (text) =>
  text
    .replace("`columns` or `constants`", "`columns`")
    .split("`")
    .map((part, index) => (index % 2 ? setting(part) : part));

export const noteList = (notes) =>
  h(
    "ul",
    { class: "notes" },
    notes.map((note) => h("li", message(note))),
  );

/** `fetched` is a result, or a list or an object of several. */
const notesIn = (fetched) =>
  [fetched, ...Object.values(fetched ?? {})].flatMap((result) => result?.provenance?.import_notes ?? []);

/** Record what one of the view's panes now shows. */
export function showImportNotes({ root }, pane, fetched) {
  if (!root) return;
  if (!pages.has(root)) pages.set(root, { box: h("div", { class: "import-notes" }), byPane: new Map() });
  const page = pages.get(root);
  page.byPane.set(pane, notesIn(fetched));
  const shown = [...page.byPane].filter(([each]) => each === pane || each.isConnected);
  const notes = [...new Set(shown.flatMap(([, each]) => each))];
  if (!notes.length) return page.box.remove();
  if (!page.box.isConnected) root.querySelector(".page-header")?.after(page.box);
  // Drawn anew, the list would fold up under a reader who moves a slider.
  if (page.drawn === String(notes)) return;
  page.drawn = String(notes);
  const list = noteList(notes);
  const title = `${fmt.count(notes.length, "note")} on how the data were imported`;
  setChildren(page.box, notice("warning", notes.length > SHOWN_UNFOLDED ? disclosure(title, list) : list));
}
