// What stands in for a result: loading, errors, a missing data set, a job under way.

import { api, ApiError, cancelJob } from "../api.js";
import { button, linkButton } from "./actions.js";
import { h, uniqueId } from "./dom.js";
import { fmt } from "./format.js";
import { notice } from "./layout.js";
import { reasons } from "./refusals.js";
import { href } from "./state.js";

const SLOW_START_MS = 4000;

export const spinner = (text = "Loading…") => h("p", { class: "spinner", role: "status" }, text);

function missingSource(source, retry) {
  const outcome = h("p", { role: "status" });
  const title = h("strong", source);
  api.cached("/sources").then(
    ({ sources }) => (title.textContent = sources.find(({ name }) => name === source)?.title ?? source),
    () => {},
  );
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
    h("p", "This needs a public data set: ", title, ". Download it from its authors, or add your own copy."),
    h(
      "div",
      { class: "row" },
      button("Download it", fetchSource, { kind: "primary" }),
      linkButton("Add it on Datasets", href("/datasets", { source })),
    ),
    outcome,
  );
}

/** The server trades its token for a cookie at /?token=. The hash brings the user back to this page. */
function tokenRequest() {
  const input = h("input", { id: uniqueId("token"), type: "password", name: "token", required: true });
  // The right token would have been taken out of the address.
  const wrong = new URLSearchParams(location.search).has("token");
  return notice(
    "error",
    h(
      "p",
      wrong ? h("strong", "That token is wrong. ") : "This server needs its token. ",
      "Open the link that the server printed when it started, or enter the token.",
    ),
    h(
      "form",
      { class: "toolbar", action: `./${location.hash}` },
      h(
        "div",
        { class: "field" },
        h("div", { class: "field-head" }, h("label", { for: input.id }, "Token")),
        input,
      ),
      button("Continue", null, { kind: "primary", type: "submit" }),
    ),
  );
}

/** With the page's `root`, a refusal names its controls. */
export function errorNotice(error, retry, root) {
  if (error.status === 401) return tokenRequest();
  if (error.source) return missingSource(error.source, retry);
  if (!(error instanceof ApiError)) console.error(error);
  return notice(
    "error",
    reasons(error, root),
    retry && !error.refused && h("div", button("Try again", retry)),
  );
}

/** A progress bar with Cancel. Give it each new state of the job with update(job). */
export function jobProgress() {
  const bar = h("progress", { max: 1, "aria-label": "Job progress" });
  const text = h("span", "Submitting…");
  let id = null;
  const cancel = button("Cancel", () => cancelJob(id), { disabled: true });
  const slow = h(
    "p",
    { class: "hint", hidden: true },
    "The first job of its kind takes longer to start, while its code is compiled.",
  );
  let slowStart = null;
  function update({ id: jobId, status, progress, live, unreachable }) {
    id = jobId;
    cancel.disabled = Boolean(unreachable);
    if (progress > 0) {
      bar.value = progress;
      slow.remove();
    } else if (status === "running") slowStart ??= setTimeout(() => (slow.hidden = false), SLOW_START_MS);
    if (unreachable)
      text.textContent = "The server is not answering. The job will run again once it is back.";
    else if (live?.waiting) text.textContent = live.waiting;
    else if (status === "queued") text.textContent = "Waiting its turn";
    else text.textContent = `${live?.stage ?? "Running"} · ${fmt.percent(progress)}`;
  }
  return Object.assign(h("div", { class: "job-progress" }, text, bar, cancel, slow), { update });
}
