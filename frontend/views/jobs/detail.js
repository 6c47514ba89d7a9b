// One job of any kind: its state, its findings, figures and tables, and its request.

import { api, isFinished, jobPath, watchJob } from "../../api.js";
import { jobProgress } from "../../ui/feedback.js";
import {
  button,
  card,
  disclosure,
  emptyState,
  exportMenu,
  facts,
  fmt,
  h,
  href,
  linkButton,
  message,
  navigate,
  noteList,
  notice,
  pageHeader,
  pane,
  setChildren,
} from "../../ui/index.js";
import { studyLink } from "../datasets/kinds.js";
import { figuresPane, requestBlock, tablesCard } from "./any-result.js";
import { jobActions, kindPage, renameForm, statusBadge, when } from "./parts.js";

const listFormat = new Intl.ListFormat("en");

export const deletedJob = () =>
  emptyState(
    "This job has been deleted",
    "It is not among this server's jobs. It may have been deleted in another tab, or with a study's answers.",
    linkButton("All jobs", href("/jobs"), { kind: "primary" }),
  );

function deletedData({ deleted_datasets: deleted, result, request }) {
  const names = listFormat.format(deleted.map((name) => (name ? `“${name}”` : "a dataset")));
  const text = `This job read ${names}, which ${deleted.length > 1 ? "have" : "has"} been deleted. `;
  const study = studyLink(request.dataset);
  const remedy = study
    ? [
        "fit ",
        h("a", { href: study }, "its study"),
        " again, after importing any deleted upload with the same settings.",
      ]
    : "import the same files with the same settings.";
  return notice(
    "info",
    text,
    result ? "Its results are all here. To change its settings or make a bundle, " : "To run it again, ",
    remedy,
  );
}

const download = (job, label, path, name) =>
  linkButton(label, api.url(`${jobPath(job.id)}${path}`), { download: name });

const asJson = (job) => download(job, "Everything as JSON", "", `chromalex-${job.kind}-${job.id}.json`);

function resultParts(view, state, job, { headlines, tables }) {
  const { title: name, kind, result, files } = job;
  return [
    card(
      { title: "Findings", actions: exportMenu({ result, name, table: false }) },
      headlines.map((line) => h("p", { class: "prose" }, message(line))),
      result.notes?.length > 0 && disclosure(fmt.count(result.notes.length, "note"), noteList(result.notes)),
      h(
        "div",
        { class: "row" },
        files.map((file) => download(job, file, `/files/${encodeURIComponent(file)}`, file)),
        asJson(job),
      ),
    ),
    result.provenance && figuresPane(view, kind, result, { choice: state.bind("figure") }),
    tables.length > 0 &&
      tablesCard(tables, {
        actions: (table) => exportMenu({ result, table, name: `${table} ${name}` }),
        whole: "Its CSV has them all.",
        choice: state.bind("table"),
      }),
  ];
}

function cancelledParts(job) {
  if (!Object.keys(job.live ?? {}).some((key) => !["stage", "waiting"].includes(key)))
    return notice("info", "The job was cancelled before it had found anything.");
  const drawn = kindPage(job) ? " Open shows it." : "";
  return notice(
    "info",
    h("p", `The job was cancelled. What it had found is kept.${drawn}`),
    h("div", asJson(job)),
  );
}

export function jobDetail(view) {
  const { id } = view.params;
  const state = view.state({ figure: "", table: "" });
  const header = pageHeader("Job", "");
  const [heading, byline] = header.firstChild.children;
  const actions = header.appendChild(h("div", { class: "row" }));
  const renaming = h("div", { hidden: true });
  const results = pane(view);
  let shown = null;
  let following = new AbortController();
  heading.classList.add("job-title");

  function showHeader(job) {
    shown = job;
    heading.textContent = job?.title ?? "Job";
    document.title = `${heading.textContent} · Chromalex`;
    setChildren(byline, job && [statusBadge(job), ` ${when(job)}`]);
    const changed = (next) => (next?.id === id ? load() : navigate(next ? `/jobs/${next.id}` : "/jobs"));
    const open = job && kindPage(job) && linkButton("Open", kindPage(job), { kind: "primary" });
    setChildren(actions, job && [open, button("Rename", rename), jobActions(job, changed)]);
  }

  function rename() {
    renaming.hidden = false;
    setChildren(
      renaming,
      renameForm(shown, (job) => {
        renaming.hidden = true;
        if (job?.title !== shown.title) load();
        actions.querySelector("button")?.focus();
      }),
    );
  }

  async function fetchJob(options) {
    const job = await api.get(jobPath(id), { wait: 0.15 }, options);
    const overview = job.result && (await api.get(`${jobPath(id)}/overview`, null, options));
    return { job, overview, result: job.result };
  }

  function follow(job) {
    const progress = jobProgress();
    progress.querySelector("button").remove(); // the header has Cancel
    function update(now) {
      byline.firstChild.replaceWith(statusBadge(now));
      progress.update(now);
    }
    update(job);
    const signal = AbortSignal.any([view.signal, following.signal]);
    // However it ends, the job is read again, which tells of any fault.
    const ended = () => signal.aborted || load();
    watchJob(id, update, { signal }).then(ended, ended);
    return progress;
  }

  function draw({ job, overview }) {
    showHeader(job);
    if (!job) return deletedJob();
    return [
      job.deleted_datasets.length > 0 && deletedData(job),
      !isFinished(job) && follow(job),
      job.error && notice("error", "The job failed. ", message(job.error)),
      job.status === "cancelled" && cancelledParts(job),
      job.result && resultParts(view, state, job, overview),
      disclosure(
        "The request",
        facts([
          ["Job", h("span", { class: "mono" }, job.id)],
          job.attempts > 1 && ["Attempts", `${job.attempts}, because it was interrupted`],
        ]),
        requestBlock(job.request),
      ),
    ];
  }

  function load() {
    following.abort();
    following = new AbortController();
    const gone = (error) => (error.status === 404 ? {} : Promise.reject(error));
    return results.load((signal) => fetchJob({ signal }).catch(gone), draw);
  }

  /** Another tab may have renamed or deleted the job, or its data. */
  async function catchUp() {
    if (!shown || !isFinished(shown)) return;
    const facets = (job) => JSON.stringify([job?.title, job?.deleted_datasets]);
    const page = await api.get("/jobs", { id }, view).catch(() => null);
    if (page && facets(page.jobs[0]) !== facets(shown)) load();
  }

  view.root.append(header, renaming, results);
  window.addEventListener("focus", catchUp, { signal: view.signal });
  load();
}
