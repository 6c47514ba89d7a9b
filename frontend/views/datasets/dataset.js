// One stored dataset: what it holds, how it was read, and where to go with it.

import { api } from "../../api.js";
import {
  button,
  card,
  codeBlock,
  disclosure,
  emptyState,
  errorNotice,
  facts,
  figure,
  fmt,
  h,
  href,
  linkButton,
  navigate,
  noteList,
  notice,
  pageHeader,
  pane,
  pythonLiteral,
  renameButton,
  shellQuoted,
} from "../../ui/index.js";
import { languagePath } from "../languages/ids.js";
import { languageLink } from "../languages/maps.js";
import { draftOf } from "./draft.js";
import { fileSize, formValue, KINDS, nextName, nextStep, roleLabel } from "./kinds.js";
import { deleteDataset } from "./overview.js";
import { factorTable, findings, glance, sampleTable, summary } from "./reading.js";
import { startImport } from "./unfinished.js";

const NOT_FOUND = 404;
const FILES_SHOWN = 10;
const SEPARATORS = { ",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces" };
const LAYOUTS = {
  counts: "a column for each term",
  speakers: "a column for each speaker",
  grid: "a 10 by 41 grid",
  foci: "a column of best examples for each term",
};

// What the import that led here had to say, until the dataset's page has said it.
let arrival = null;

export function announce({ id, notices, already_stored: old }, earlier) {
  const kept =
    earlier && !old ? [`“${earlier.name}” stays as it was. Delete it once no result needs it.`] : [];
  arrival = { id, notices: [...notices, ...kept] };
}

async function modeMap(id, signal) {
  const language = await api.get(languagePath(id), null, { signal });
  return figure({
    title: `Mode map of ${language.name}`,
    caption: "Each color has the term that it was given most often.",
    result: language,
    name: "map",
    options: { foci: false },
  });
}

const languageList = ({ languages, language_names: names }) =>
  card(
    "Languages",
    h(
      "ul",
      { class: "language-links" },
      languages.map((id, index) => h("li", languageLink({ id, name: names[index] }))),
    ),
  );

function howRead(
  { name, sheet, encoding, separator, header_row: header, layout, columns },
  { kind, settings },
) {
  const format = [encoding, SEPARATORS[separator], LAYOUTS[layout], header > 0 && `header in row ${header}`];
  const ignored = (settings.ignore ?? []).map((each) => each.trim().toLowerCase());
  const others = Map.groupBy(
    columns.filter(({ role }) => !role).map((column) => column.name),
    (each) =>
      kind === "reconstruction" && !ignored.includes(each.toLowerCase()) ? "Other columns" : "Not read",
  );
  const roles = Map.groupBy(
    columns.filter(({ role }) => role),
    ({ role }) => role,
  );
  return [
    h("h3", sheet ? `${name}, sheet ${sheet}` : name),
    facts([
      ["Format", format.filter(Boolean).join(", ") || "no header"],
      ...[...roles].map(([role, group]) => [roleLabel(role), group.map((column) => column.name).join(", ")]),
      ...[...others].map(([label, names]) => [label, names.join(", ")]),
    ]),
  ];
}

function repeatImport({ files, settings }) {
  const fields = Object.entries(settings);
  const curl = [
    `curl ${shellQuoted(location.origin + api.url("/datasets"))}`,
    ...files.map(
      ({ name, is_lookup: isLookup }) =>
        `-F ${shellQuoted(`${isLookup ? "lookup" : "file"}=@${JSON.stringify(name)}`)}`,
    ),
    ...fields.map(([name, value]) => `--form-string ${shellQuoted(`${name}=${formValue(value)}`)}`),
  ];
  const parts = [
    pythonLiteral(files.filter((file) => !file.is_lookup).map(({ name }) => name)),
    ...files.filter((file) => file.is_lookup).map(({ name }) => `lookup=${pythonLiteral(name)}`),
    ...fields.map(([name, value]) => `${name}=${pythonLiteral(value)}`),
  ];
  return disclosure(
    "Repeat this import with curl or Python",
    codeBlock(curl.join(" \\\n  ")),
    codeBlock(
      `import chromalex\n\ndataset = chromalex.add_dataset(\n${parts.map((part) => `    ${part},\n`).join("")})`,
    ),
  );
}

async function readAgain({ id, name, files: listed, settings }, path) {
  const fetched = await Promise.all(
    listed.map(async (file, position) => new File([await api.blob(`${path}/files/${position}`)], file.name)),
  );
  const files = fetched.filter((_, position) => !listed[position].is_lookup);
  const draft = draftOf({ ...settings, name: nextName(name) }, files);
  startImport({ files, lookup: fetched.find((file) => !files.includes(file)), draft, earlier: { id, name } });
}

export function datasetPage(view, id) {
  const path = `/datasets/${encodeURIComponent(id)}`;
  const back = () => linkButton("All datasets", href("/datasets"), { kind: "quiet" });
  const header = h(
    "div",
    pageHeader("Dataset", "What a dataset holds, and how its files were read.", back()),
  );
  const page = pane(view);
  const orNull = (error) => (error.status === NOT_FOUND ? null : Promise.reject(error));
  const load = () => page.load((signal) => api.get(path, null, { signal }).catch(orNull), draw);

  async function draw(dataset) {
    if (!dataset) return emptyState("This dataset is not here", "It may have been deleted.");
    const { kind, name, files, languages, report } = dataset;
    const remove = async () => (await deleteDataset(dataset)) && navigate("/datasets");
    header.replaceChildren(
      pageHeader(
        name,
        `${KINDS[kind].label}, added ${fmt.date(dataset.created_at)}. ${KINDS[kind].about}`,
        back(),
        renameButton("dataset", name, path, load),
        !dataset.from_experiment &&
          button("Read again", () => readAgain(dataset, path), {
            title: "With a corrected mapping, from the stored files",
          }),
        linkButton(...nextStep(dataset), { kind: "primary" }),
      ),
    );
    const original = (file, position) =>
      linkButton(`${file.name} (${fileSize(file.bytes)})`, api.url(`${path}/files/${position}`), {
        download: "",
      });
    const notices = arrival?.id === id ? arrival.notices : [];
    arrival = null;
    return [
      notices.length > 0 && notice("info", noteList(notices)),
      summary(dataset),
      findings(report),
      factorTable(dataset),
      languages.length > 1 && languageList(dataset),
      languages.length ? await modeMap(languages[0], view.signal).catch(errorNotice) : glance(kind, dataset),
      card(
        "How it was read",
        h(
          "div",
          { class: "stack" },
          report.files.slice(0, FILES_SHOWN).map((file) => howRead(file, dataset)),
          report.files.length > FILES_SHOWN &&
            h(
              "p",
              { class: "muted" },
              `These are the first ${FILES_SHOWN} of ${report.files.length} tables.`,
            ),
          report.lookup && howRead({ ...report.lookup, name: `${report.lookup.name} (the lookup)` }, dataset),
          sampleTable(dataset),
          repeatImport(dataset),
        ),
      ),
      card(
        "Files",
        h(
          "div",
          { class: "row downloads" },
          files.map(original),
          linkButton("Every row as understood (CSV)", api.url(path, { format: "csv" }), { download: "" }),
          button("Delete", remove, { kind: "danger" }),
        ),
      ),
    ];
  }

  view.root.append(header, page);
  return load();
}
