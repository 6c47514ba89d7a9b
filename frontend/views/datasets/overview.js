// The stored datasets, a place to bring more, the public sources and the examples.

import { api } from "../../api.js";
import {
  button,
  card,
  confirmAction,
  fileInput,
  fmt,
  h,
  href,
  linkButton,
  pageHeader,
  pane,
  section,
  toast,
} from "../../ui/index.js";
import { isBundle, openBundle } from "../bundles/opened.js";
import { datasetLink, FILE_TYPES, KINDS, nextStep, offer, spaceName } from "./kinds.js";
import { publicSources } from "./sources.js";
import { discardImport, startImport, unfinishedImports } from "./unfinished.js";

const PAGE_SIZE = 20;

/** The names of the studies whose fit needs one of these languages. */
async function designedFor(languages) {
  const names = [];
  for (let before; languages.length && before !== null;) {
    const { studies, next } = await api.get("/studies", { limit: 100, before });
    const needs = ({ designed_for: id }) => id?.split("@").some((part) => languages.includes(part));
    names.push(...studies.filter(({ groups }) => groups.some(needs)).map(({ name }) => `“${name}”`));
    before = next;
  }
  return names;
}

export async function deleteDataset({ id, name, languages, from_experiment: isAnswers }) {
  const studies = await designedFor(languages);
  const text = [
    isAnswers
      ? `“${name}” will be removed. Its study keeps the answers.`
      : `“${name}” and its original files will be removed.`,
    " Finished jobs keep their results, under Jobs, but cannot be run again without it.",
    studies.length > 0 && ` Nor can the studies that were designed from it be fitted: ${studies.join(", ")}.`,
  ];
  if (!(await confirmAction("Delete this dataset?", text, "Delete"))) return false;
  await api.delete(`/datasets/${encodeURIComponent(id)}`);
  toast(`Deleted “${name}”.`);
  return true;
}

function dropZone(kind) {
  const onFiles = async (files) =>
    files.length === 1 && (await isBundle(files[0]))
      ? openBundle(files[0])
      : startImport({ files, dropped: files, hint: kind });
  const wanted =
    kind === "reconstruction"
      ? "Trials on a color wheel or a line, or two-choice trials."
      : (KINDS[kind]?.about ?? "Naming, trials, ratings, points, a prior, or any of the public data below.");
  const zone = h(
    "div",
    { class: "drop-zone" },
    fileInput({
      label: "Drop files here, or choose them",
      accept: FILE_TYPES,
      multiple: true,
      hint: `${wanted} As you saved it: CSV or TSV, a workbook (xlsx, xls, ods), R (rda, RData, rds), MATLAB (mat), JSON or JSON lines (jsPsych, JATOS), or a zip of them. You see how it is read before it is imported.`,
      onChange: onFiles,
    }),
  );
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer.files.length) onFiles([...event.dataTransfer.files]);
  });
  return zone;
}

function importsInProgress(view) {
  const list = pane(view);
  const reload = () => list.load(unfinishedImports, draw);
  function entry({ key, files, draft, changed }) {
    const name = draft.name || files[0].name;
    const about = [KINDS[draft.kind]?.label, fmt.count(files.length, "file"), fmt.date(changed)];
    async function discard() {
      const text = `The settings that you chose for “${name}” will be lost. Your own files are not touched.`;
      if (await confirmAction("Discard this import?", text, "Discard")) await discardImport(key).then(reload);
    }
    return offer(
      [h("h3", name), h("p", { class: "muted" }, about.filter(Boolean).join(" · "))],
      [
        linkButton("Continue", href("/datasets", { import: key }), { "aria-label": `Continue ${name}` }),
        button("Discard", discard, { kind: "quiet", "aria-label": `Discard ${name}` }),
      ],
    );
  }
  function draw(imports) {
    list.hidden = !imports.length;
    return card(
      "Not yet imported, and kept in this browser",
      h("ul", { class: "offers" }, imports.map(entry)),
    );
  }
  list.hidden = true;
  reload();
  return list;
}

function storedDatasets(view, state) {
  const list = pane(view);
  function reload(page = state.values.page) {
    state.set({ page });
    const query = { limit: PAGE_SIZE, offset: page * PAGE_SIZE };
    return list.load((signal) => api.get("/datasets", query, { signal }), draw);
  }
  function entry(dataset) {
    const { id, name, kind, rows, created_at: added } = dataset;
    const lack = !dataset.has_targets && "errors only";
    const about = [KINDS[kind].label, lack, spaceName(dataset), fmt.count(rows, "row"), fmt.date(added)];
    const remove = async () => (await deleteDataset(dataset)) && reload();
    return offer(
      [
        h("h3", h("a", { href: datasetLink(id) }, name)),
        h("p", { class: "muted" }, about.filter(Boolean).join(" · ")),
      ],
      [
        linkButton(...nextStep(dataset)),
        button("Delete", remove, { kind: "quiet", "aria-label": `Delete ${name}` }),
      ],
    );
  }
  function draw({ datasets, total }) {
    const { page } = state.values;
    if (!datasets.length && page > 0) return void reload(Math.max(0, Math.ceil(total / PAGE_SIZE) - 1));
    if (!total)
      return h("p", { class: "muted" }, "No datasets yet. Bring a file above, or try an example below.");
    const first = page * PAGE_SIZE;
    return card(
      "Your datasets",
      h("ul", { class: "offers" }, datasets.map(entry)),
      total > PAGE_SIZE &&
        h(
          "div",
          { class: "pager" },
          h(
            "span",
            { class: "muted" },
            `${first + 1} to ${first + datasets.length} of ${fmt.integer(total)}`,
          ),
          button("Newer", () => reload(page - 1), { disabled: page === 0 }),
          button("Older", () => reload(page + 1), { disabled: first + PAGE_SIZE >= total }),
        ),
    );
  }
  reload(Math.max(0, Math.floor(state.values.page)));
  return list;
}

function example({ name, title, about }) {
  async function open() {
    location.hash = datasetLink((await api.post(`/examples/${name}`)).id);
  }
  const download = (label, query) =>
    linkButton(label, api.url(`/examples/${name}`, query), {
      kind: "quiet",
      download: "",
      "aria-label": `${label}: ${title}`,
    });
  return offer(
    [h("h3", title), h("p", { class: "muted" }, about)],
    [
      button("Try it", open, { "aria-label": `Try it: ${title}` }),
      download("CSV"),
      download("Template", { template: true }),
    ],
  );
}

export function overview(view, state) {
  const examples = pane(view);
  examples.load(
    () => api.cached("/examples"),
    (answer) => card(null, h("ul", { class: "offers two-up" }, answer.examples.map(example))),
  );
  return [
    pageHeader(
      "Datasets",
      "Bring your own naming or memory data, and get the public data that the papers used.",
    ),
    h(
      "div",
      { class: "stack" },
      dropZone(state.values.kind),
      importsInProgress(view),
      storedDatasets(view, state),
      section(
        "Public data",
        "Other people's files, fetched from their publishers and checked against a known SHA-256. Cite the authors if you use them.",
        publicSources(view, state.values.source),
      ),
      section(
        "Examples and templates",
        "Simulated data, one file for each layout. A template is the same file, left for you to fill in.",
        examples,
      ),
    ),
  ];
}
