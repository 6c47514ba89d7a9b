// Chosen files on their way in: the settings beside a live preview of how they would be read.

import { api } from "../../api.js";
import {
  badge,
  button,
  card,
  checkbox,
  confirmAction,
  controlGroup,
  figure,
  fmt,
  h,
  href,
  markControls,
  pageHeader,
  pane,
  setChildren,
  table,
  toast,
  toolbar,
  workspace,
} from "../../ui/index.js";
import { announce } from "./dataset.js";
import { draftOf, settingsOf, withAddedColumns, withEntry, withFiles, withKind } from "./draft.js";
import { asForm, datasetLink, hasColors, KINDS, roleName } from "./kinds.js";
import { factorTable, findings, glance, sampleTable, summary } from "./reading.js";
import { GROUPS } from "./settings.js";
import { sourceState } from "./sources.js";
import { termTable } from "./terms.js";
import { discardImport, saveImport } from "./unfinished.js";
import { asksForKind, verdict } from "./verdict.js";

const FOCUSABLE = "input, textarea, select, button, summary";

/** Replace an element's contents, and leave the keyboard where it was. */
function rebuild(element, ...children) {
  const position = [...element.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  setChildren(element, children);
  element.querySelectorAll(FOCUSABLE)[position]?.focus({ preventScroll: true });
}

function fileCard(
  { file, sheet, rows, row_numbers: numbers, columns },
  { kind, ignore: ignored = [] },
  onIgnore,
) {
  const heading = ({ name, match, use }) => {
    const read = onIgnore
      ? checkbox({ label: name, value: !ignored.includes(name), onChange: (on) => onIgnore(name, !on) })
      : h("span", name);
    const role = use ?? match;
    const fate = kind && (kind === "reconstruction" && !ignored.includes(name) ? "kept" : "not read");
    return h(
      "div",
      { class: "column-head" },
      read,
      role ? badge(roleName(role), use ? "good" : "info") : h("span", { class: "muted" }, fate),
    );
  };
  return card(
    `${sheet ? `${file}, sheet ${sheet}` : file}: the first of ${fmt.count(rows, "row")}`,
    table({
      caption: `The first rows of ${file}`,
      wide: true,
      rows: numbers.map((number, index) => ({ number, index })),
      columns: [
        { label: "Row", render: ({ number }) => h("span", { class: "muted" }, number) },
        ...columns.map((column) => ({ label: heading(column), render: ({ index }) => column.cells[index] })),
      ],
    }),
    onIgnore &&
      h("p", { class: "hint" }, "Under each header is what the column is read as. Untick one to ignore it."),
  );
}

/**
 * `work` is the import as it was left. Until the user changes a setting, the `dropped` files are sent with no more than
 * a name and any `chosenKind`, and the controls show how the server chose to read them.
 */
export function importer(view, key, work) {
  let { files, lookup, draft, dropped, chosenKind } = work;
  const { hint, earlier } = work;
  let preview = null;
  // Files that the server has not yet taken may be too large to store.
  let taken = false;
  let left = false;
  // Counts the changes that no control made itself, after which every control must be drawn anew.
  let edition = 0;
  const groups = GROUPS.map((group) => ({
    ...group,
    element: group.title ? controlGroup(group.title) : toolbar(),
    drawn: null,
  }));
  for (const { element, field } of groups) if (field) element.dataset.field = field;
  let unmark = null;
  const cards = h("div", { class: "stack" });
  const outcome = pane(view);

  const save = () =>
    left || saveImport(key, { files, lookup, draft, dropped, chosenKind, hint, earlier }, taken);

  async function leave(link = earlier ? datasetLink(earlier.id) : href("/datasets")) {
    left = true;
    await discardImport(key);
    if (!view.signal.aborted) location.replace(link);
  }
  async function cancel() {
    const text = "The settings that you chose will be lost. To keep them for later, just leave this page.";
    if (dropped || (await confirmAction("Discard this import?", text, "Discard"))) await leave();
  }
  function replace(next) {
    draft = next;
    edition += 1;
    refresh();
  }
  function set(changes) {
    if (Object.keys(changes).some((name) => name !== "name")) dropped = null;
    draft = { ...draft, ...changes };
    refresh();
  }
  /** Ask the server afresh, keeping only a name that the user typed. */
  function restart(next) {
    files = dropped = next;
    lookup = null;
    replace({ kind: chosenKind, ...(draft.name !== preview?.known_settings?.name && { name: draft.name }) });
  }
  function setKind(kind) {
    chosenKind = kind;
    if (dropped) restart(dropped);
    else replace(withKind(draft, kind));
  }
  function setFiles(next) {
    const before = files;
    taken = false;
    if (dropped) return restart([...dropped.filter((file) => !before.includes(file)), ...next]);
    files = next;
    replace(withFiles(draft, before, files));
  }

  /** The table of codes, which may be one of the files so far, or null. */
  function setLookup(file) {
    const before = files;
    files = files.filter((other) => other !== file);
    lookup = file;
    dropped = null;
    taken = false;
    if (file) return replace(files.length < before.length ? withFiles(draft, before, files) : { ...draft });
    replace({ ...draft, columns: withEntry(draft.columns, "code"), lookup_columns: {} });
  }
  const form = () =>
    dropped
      ? asForm(dropped, settingsOf({ kind: chosenKind, name: draft.name }))
      : asForm(files, settingsOf(draft), hasColors(draft.kind) && lookup);

  function drawSettings() {
    const editor = {
      draft: () => draft,
      bind: (name) => ({
        field: name,
        value: draft[name] ?? "",
        onChange: (value) => set({ [name]: value }),
      }),
      replace(next) {
        dropped = null;
        replace(next);
      },
      ...{ set, setKind, files, setFiles, lookup, setLookup, preview },
    };
    for (const group of groups) {
      const shape = JSON.stringify([edition, group.shape(draft, preview)]);
      if (shape === group.drawn) continue;
      group.drawn = shape;
      const controls = (draft.kind || group.anyKind) && group.build(editor);
      group.element.hidden = !controls;
      rebuild(group.element, group.title && h("h2", group.title), controls);
    }
  }

  /** Show in the controls what the server chose. */
  function adopt({ kind, roles, known_settings: known, known_files: places, known_lookup: codes }) {
    const before = JSON.stringify(draft);
    const recognized = Boolean(dropped && kind && known?.kind === kind);
    if (recognized) {
      [files, lookup] = [places.map((place) => dropped[place]), dropped[codes] ?? null];
      draft = draftOf({ ...known, name: draft.name || known.name }, files);
    }
    draft = withAddedColumns({ ...draft, kind: kind ?? undefined }, roles, files);
    if (JSON.stringify(draft) !== before) edition += 1;
    return recognized;
  }

  async function keep() {
    const dataset = await api.post("/datasets", form());
    announce(dataset, earlier);
    await leave(datasetLink(dataset.id));
  }

  async function addPublic() {
    const sent = dropped ?? files;
    const published = preview.public.flatMap((source) => source.files.map((place) => sent[place]));
    const { sources } = await api.post("/sources", asForm(published));
    toast(sources.map(sourceState).join(" "));
    const rest = sent.filter((file) => !published.includes(file));
    if (rest.length) restart(rest);
    else await leave(href("/datasets", { source: sources[0].name }));
  }

  function ignore(name, ignored) {
    const others = (draft.ignore ?? []).filter((other) => other !== name);
    set({ ignore: ignored ? [...others, name] : others });
  }

  const firstLook = figure();
  function draw(answer) {
    preview = answer;
    // The page that sent the user here says what to try, if the file says nothing.
    if (asksForKind(answer) && !answer.kinds.length && hint in KINDS) return void setKind(hint);
    const recognized = adopt(answer);
    taken = true;
    save();
    drawSettings();
    const { problem, result, tables } = answer;
    unmark?.();
    unmark = (!asksForKind(answer) && markControls(answer, view.root)) || null;
    rebuild(
      cards,
      tables.map((each) => fileCard(each, draft, draft.kind && ignore)),
      answer.lookup && fileCard(answer.lookup, draft),
    );
    const said = verdict(answer, { recognized, setKind, addPublic, keep, root: view.root });
    if (problem) return [said, cards];
    return [
      said,
      summary(result),
      findings(result.report),
      cards,
      factorTable(result),
      termTable(answer.terms),
      glance(draft.kind, result, firstLook),
      sampleTable(result),
    ];
  }

  function refresh() {
    save();
    unmark?.();
    drawSettings();
    let sent;
    outcome.load(
      (signal) => {
        sent = draft;
        return api.post("/datasets/preview", form(), { signal });
      },
      // An answer to older settings is not drawn: the answer to the newer ones follows.
      (answer) => (sent === draft ? draw(answer) : undefined),
    );
  }

  refresh();
  const [top, ...side] = groups.map(({ element }) => element);
  return [
    pageHeader(
      earlier ? `Read “${earlier.name}” again` : "Import a dataset",
      earlier
        ? "Correct the settings, and import the same files as a new dataset. The earlier one stays, for the results that used it."
        : "Check how the file is read, and correct what is wrong. Until you import it or cancel, it is kept only in this browser.",
      button("Cancel", cancel),
    ),
    h("div", { class: "stack" }, card(null, top), workspace(side, outcome)),
  ];
}
