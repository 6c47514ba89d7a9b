// The stored datasets, a place to bring more, the public sources and the examples.

import { api } from "../../api.js";
import {
  button,
  card,
  confirmAction,
  fileInput,
  fmt,
  h,
  linkButton,
  pageHeader,
  pane,
  section,
  toast,
} from "../../ui/index.js";
import { datasetLink, FILE_TYPES, KINDS, nextStep, offer, spaceName } from "./kinds.js";
import { publicSources } from "./sources.js";

const PAGE_SIZE = 20;

export async function deleteDataset({ id, name }) {
  const text = `“${name}” and its original files will be removed. Finished jobs keep their results.`;
  if (!(await confirmAction("Delete this dataset?", text, "Delete"))) return false;
  await api.delete(`/datasets/${encodeURIComponent(id)}`);
  toast(`Deleted “${name}”.`);
  return true;
}

function dropZone(kind, onFiles) {
  const wanted = KINDS[kind]?.about ?? "Naming, reconstruction, ratings, choices, points or a prior.";
  const zone = h(
    "div",
    { class: "drop-zone" },
    fileInput({
      label: "Drop files here, or choose them",
      accept: FILE_TYPES,
      multiple: true,
      hint: `${wanted} CSV, TSV, a workbook (xlsx, xls, ods) or a WCS-style zip, as you saved it. You see how it is read before anything is kept.`,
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

export function overview(view, state, onFiles) {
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
      dropZone(state.values.kind, onFiles),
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
