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
  table,
  toolbar,
} from "../../ui/index.js";
import { jobDetail } from "./detail.js";
import { duration, jobActions, JOB_KINDS, statusBadge } from "./parts.js";

const PAGE_SIZE = 25;
const REFRESH_MS = { busy: 1000, idle: 5000 };
// The settings that most often tell one job from another come first.
const LEADING = ["k", "method", "palette", "dataset", "language", "id", "a", "b", "prior"];
const STATUSES = ["queued", "running", "succeeded", "failed", "cancelled"];

const settings = (summary) =>
  Object.entries(summary)
    .filter(([key, value]) => key !== "kind" && value !== null)
    .sort(([a], [b]) => LEADING.toReversed().indexOf(b) - LEADING.toReversed().indexOf(a))
    .map(([key, value]) => `${key}\u00a0${value}`)
    .join(" · ");

function jobTable(jobs, refresh) {
  // On a phone the times give way to the actions. They are still on each job's own page.
  const wide = matchMedia("(min-width: 761px)").matches;
  const columns = [
    { label: "Job", render: (job) => h("a", { href: href(`/jobs/${job.id}`) }, job.kind) },
    { label: "Status", render: statusBadge },
    {
      label: "Settings",
      render: (job) =>
        h("span", { class: "muted clamp", title: settings(job.summary) }, settings(job.summary)),
    },
    wide && { label: "Submitted", render: (job) => h("span", { class: "nowrap" }, fmt.date(job.created_at)) },
    wide && { label: "Took", numeric: true, render: duration },
    { label: "", render: (job) => h("div", { class: "row nowrap end" }, jobActions(job, refresh, "quiet")) },
  ];
  return table({ caption: "Jobs, newest first", columns, rows: jobs });
}

export default function jobs(view) {
  if (view.params.id) return jobDetail(view);
  // `pages` holds the cursor of each page after the first, which is what lets "Newer" step back.
  const state = view.state({ kind: "", status: "", pages: [] });
  const results = pane(view);
  let timer = 0;
  let drawn = "";

  function draw({ jobs: listed, next }, values) {
    const { kind, status, pages } = values;
    if (!listed.length && pages.length) return state.set({ pages: pages.slice(0, -1) });
    clearTimeout(timer);
    timer = setTimeout(refresh, listed.every(isFinished) ? REFRESH_MS.idle : REFRESH_MS.busy);
    // Redrawing an unchanged list would clear any text that is selected in it.
    if (drawn === (drawn = JSON.stringify([listed, next, values]))) return;
    if (!listed.length && (kind || status))
      return emptyState(
        "No such jobs",
        null,
        button("Show all", () => state.set({ kind: "", status: "" })),
      );
    if (!listed.length) {
      return emptyState(
        "No jobs yet",
        "Searches, proofs and fits are kept here, whether they come from a page or over HTTP.",
        linkButton("Find a partition", href("/partitions"), { kind: "primary" }),
      );
    }
    const pager = h(
      "div",
      { class: "pager" },
      h("span", { class: "muted" }, `Page ${pages.length + 1}`),
      button("Newer", () => state.set({ pages: pages.slice(0, -1) }), { disabled: !pages.length }),
      button("Older", () => state.set({ pages: [...pages, next] }), { disabled: !next }),
    );
    return card(null, jobTable(listed, refresh), (next || pages.length > 0) && pager);
  }

  function refresh() {
    const { values } = state;
    const query = {
      limit: PAGE_SIZE,
      before: values.pages.at(-1),
      kind: values.kind || null,
      status: values.status || null,
    };
    return results.load(
      (signal) => api.get("/jobs", query, { signal }),
      (page) => draw(page, values),
    );
  }

  const filter = (label, key, options) =>
    select({
      label,
      options: [{ value: "", label: "All" }, ...options],
      ...state.bind(key),
      onChange: (value) => state.set({ [key]: value, pages: [] }),
    });
  view.root.append(
    pageHeader(
      "Jobs",
      "Every longer analysis is kept with its request and result, and reopens from its link.",
    ),
    toolbar(filter("Kind", "kind", JOB_KINDS), filter("Status", "status", STATUSES)),
    results,
  );
  view.signal.addEventListener("abort", () => clearTimeout(timer));
  state.watch(refresh);
}
