// What stands in for a result: loading, errors, a missing data set, a job under way.

import { api, ApiError } from "../api.js";
import { button, linkButton } from "./actions.js";
import { h } from "./dom.js";
import { fmt } from "./format.js";
import { notice } from "./layout.js";
import { href } from "./state.js";

export const spinner = (text = "Loading…") => h("p", { class: "spinner", role: "status" }, text);

function missingSource(source, retry) {
  const outcome = h("p", { role: "status" });
  async function fetchSource() {
    outcome.textContent = "Downloading…";
    try {
      await api.post(`/sources/${encodeURIComponent(source)}/fetch`);
      retry?.();
    } catch (error) {
      outcome.textContent = error.message;
    }
  }
  return notice(
    "info",
    h(
      "p",
      "This needs the public data set ",
      h("strong", source),
      ". Download it from its authors, or add your own copy.",
    ),
    h(
      "div",
      { class: "row" },
      button("Download it", fetchSource, { kind: "primary" }),
      linkButton("Add it on Datasets", href("/datasets", { source })),
    ),
    outcome,
  );
}

export function errorNotice(error, retry) {
  if (error.source) return missingSource(error.source, retry);
  if (!(error instanceof ApiError)) console.error(error);
  // The same request would be refused again.
  const refused = [400, 404, 413, 422].includes(error.status);
  return notice("error", h("p", error.message), retry && !refused && h("div", button("Try again", retry)));
}

export const cancelJob = (id) => api.post(`/jobs/${encodeURIComponent(id)}/cancel`);

/** A progress bar with Cancel. Give it each new state of the job with update(job). */
export function jobProgress() {
  const bar = h("progress", { max: 1, "aria-label": "Job progress" });
  const text = h("span", "Submitting…");
  let id = null;
  const cancel = button("Cancel", () => cancelJob(id), { disabled: true });
  function update(job) {
    id = job.id;
    cancel.disabled = false;
    if (job.progress > 0) bar.value = job.progress;
    text.textContent =
      job.status === "queued" ? "Waiting its turn" : `Running · ${fmt.percent(job.progress)}`;
  }
  return Object.assign(h("div", { class: "job-progress" }, text, bar, cancel), { update });
}
