// Jobs: everything that was submitted, newest first.

import { api, isFinished } from "../../api.js";
import {
  button,
  card,
  emptyState,
  fmt,
  h,
  href,
  linkButton,
  pageHeader,
  pane,
  select,
  setChildren,
  table,
  textInput,
  toolbar,
} from "../../ui/index.js";
import { jobDetail } from "./detail.js";
import { deleteJobs, jobActions, kindPage, renameForm, statusBadge, when } from "./parts.js";

const PAGE_SIZE = 50;
const REFRESH_MS = { busy: 1000, idle: 5000 };
const STATUSES = ["queued", "running", "succeeded", "failed", "cancelled"];
const UNFILTERED = { search: "", kind: "", status: "" };

const ownPage = ({ id }) => href(`/jobs/${id}`);

/** The table of jobs. What is ticked, and a title half typed, last from one drawing to the next. */
function jobList(kinds, refresh) {
  const [ticks, forms] = [new Map(), new Map()];
  const element = h("div", { class: "job-list" });
  const tick = (label, onchange) => h("input", { type: "checkbox", "aria-label": label, onchange });
  const all = tick("Select all on this page", () => {
    for (const box of ticks.values()) box.checked = all.checked;
    count();
  });
  const remove = button("", async () => (await deleteJobs(ticked())) && refresh(), { kind: "danger" });
  const ticked = () => listed.filter(({ id }) => ticks.get(id).checked);
  let listed = [];

  function count() {
    const { length } = ticked();
    Object.assign(remove, { hidden: !length, textContent: `Delete ${fmt.count(length, "job")}` });
    all.checked = length > 0 && length === listed.length;
    all.indeterminate = length > 0 && !all.checked;
  }

  function rename(job) {
    const close = (changed) => {
      forms.delete(job.id);
      show(listed.map((each) => (each.id === job.id ? (changed ?? each) : each)));
      element.querySelector(`a[href="${ownPage(job)}"]`)?.focus();
      return refresh();
    };
    forms.set(job.id, renameForm(job, close));
    show(listed);
  }

  function title(job) {
    const kind = kinds.get(job.kind);
    const remarks = [
      !job.title.startsWith(kind) && kind,
      when(job),
      job.deleted_datasets.length && "data deleted",
    ];
    return h(
      "div",
      { class: "job-title" },
      forms.get(job.id) ?? h("a", { href: kindPage(job) || ownPage(job) }, job.title),
      h("p", { class: "hint" }, remarks.filter(Boolean).join(" · ")),
    );
  }

  const actions = (job) =>
    h(
      "div",
      { class: "row nowrap end job-actions" },
      linkButton("Details", ownPage(job), { kind: "quiet" }),
      button("Rename", () => rename(job), { kind: "quiet" }),
      jobActions(job, refresh, "quiet"),
    );

  function show(jobs) {
    listed = jobs;
    const focused = document.activeElement;
    for (const id of ticks.keys()) if (!jobs.some((job) => job.id === id)) ticks.delete(id);
    for (const job of jobs) {
      if (!ticks.has(job.id)) ticks.set(job.id, tick("", count));
      ticks.get(job.id).ariaLabel = `Select ${job.title}`;
    }
    const columns = [
      { label: all, render: ({ id }) => ticks.get(id) },
      { label: "Job", render: title },
      { label: "Status", render: statusBadge, when },
      { label: "", render: actions },
    ];
    setChildren(element, table({ caption: "Jobs, newest first", columns, rows: jobs }));
    if (element.contains(focused)) focused.focus({ preventScroll: true });
    count();
  }

  count();
  return Object.assign(element, { show, deleteButton: remove });
}

export default async function jobs(view) {
  if (view.params.id) return jobDetail(view);
  // `pages` holds the cursor of each page after the first, which is what lets "Newer" step back.
  const state = view.state({ ...UNFILTERED, pages: [] });
  const kinds = new Map((await api.cached("/jobs/kinds")).map(({ kind, title }) => [kind, title]));
  const list = jobList(kinds, refresh);
  const pager = h("div", { class: "pager" });
  const listCard = card(null, list, pager);
  const results = pane(view);
  let timer = 0;
  let drawn = "";

  function draw({ jobs: listed, next }, values) {
    const { pages } = values;
    if (!listed.length && pages.length) return state.set({ pages: pages.slice(0, -1) });
    clearTimeout(timer);
    timer = setTimeout(refresh, listed.every(isFinished) ? REFRESH_MS.idle : REFRESH_MS.busy);
    // Redrawing an unchanged list would clear any text that is selected in it.
    if (drawn === (drawn = JSON.stringify([listed, next, values]))) return;
    list.show(listed);
    if (!listed.length && Object.keys(UNFILTERED).some((key) => values[key]))
      return emptyState(
        "No such jobs",
        null,
        button("Show all", () => state.set(UNFILTERED)),
      );
    if (!listed.length) {
      return emptyState(
        "No jobs yet",
        "Searches, proofs and fits are kept here, whether they come from a page or over HTTP.",
        linkButton("Find a partition", href("/partitions"), { kind: "primary" }),
      );
    }
    const turn = (to) => () => {
      state.set({ pages: to });
      window.scrollTo(0, 0);
    };
    pager.hidden = !next && !pages.length;
    setChildren(
      pager,
      h("span", { class: "muted" }, `Page ${pages.length + 1}`),
      button("Newer", turn(pages.slice(0, -1)), { disabled: !pages.length }),
      button("Older", turn([...pages, next]), { disabled: !next }),
    );
    return listCard;
  }

  function refresh() {
    const { values } = state;
    const query = {
      limit: PAGE_SIZE,
      before: values.pages.at(-1),
      search: values.search || null,
      kind: values.kind || null,
      status: values.status || null,
    };
    return results.load(
      (signal) => api.get("/jobs", query, { signal }),
      (page) => draw(page, values),
    );
  }

  const filter = (key) => ({
    ...state.bind(key),
    onChange: (value) => state.set({ [key]: value, pages: [] }),
  });
  const among = (label, key, options) =>
    select({ label, options: [{ value: "", label: "All" }, ...options], ...filter(key) });
  const search = textInput({ label: "Find by title", live: true, maxLength: 200, ...filter("search") });
  search.classList.add("job-search");
  list.deleteButton.classList.add("push");
  const kindOptions = [...kinds].map(([value, label]) => ({ value, label }));
  view.root.append(
    pageHeader(
      "Jobs",
      "Every longer analysis is kept with its request and result, and reopens from its link.",
    ),
    h(
      "div",
      { class: "job-filters" },
      toolbar(
        search,
        among("Kind", "kind", kindOptions),
        among("Status", "status", STATUSES),
        list.deleteButton,
      ),
    ),
    results,
  );
  view.signal.addEventListener("abort", () => clearTimeout(timer));
  window.addEventListener("focus", refresh, { signal: view.signal });
  state.watch(refresh);
}
