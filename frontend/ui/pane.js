// A region that shows the answer to the latest request, or why there is none yet.

import { resultOf, watchJob } from "../api.js";
import { button } from "./actions.js";
import { h, nodes, setChildren } from "./dom.js";
import { errorNotice, jobProgress, spinner } from "./feedback.js";
import { showImportNotes } from "./import-notes.js";
import { notice } from "./layout.js";
import { markControls } from "./refusals.js";
import { submissions } from "./submissions.js";

const DIM_AFTER_MS = 400;

export function pane(view, ...initial) {
  const jobs = submissions(view);
  const status = h("div", { class: "pane-status" });
  const mark = h("div", { class: "pane-mark", role: "status" });
  const content = h("div", { class: "stack pane-content" }, initial);
  const element = h("div", { class: "pane" }, jobs.element, status, mark, content);
  let running = null;
  let waiting = null;
  let dimming = 0;
  let outdated = false;
  let unmarkControls = null;
  view.signal.addEventListener("abort", () => running?.controller.abort());

  function put(children) {
    if (children instanceof Node || Array.isArray(children)) setChildren(content, children);
    content.hidden = false;
    undim();
    outdate(outdated);
  }

  /** Says whether what is shown, or about to be, is of other settings than the controls'. A new request resets it. */
  function outdate(yes = true) {
    outdated = yes;
    const marked = yes && content.firstChild && !content.hidden;
    if (!marked) mark.replaceChildren();
    else if (!mark.firstChild) mark.append(notice("warning", "The results below are of earlier settings."));
  }

  /** A refusal leaves the last result, marked. After any other fault it is hidden until "Try again" succeeds. */
  function fail(error, retry) {
    unmarkControls?.();
    unmarkControls = markControls(error, view.root);
    if (!error.refused) {
      content.hidden = true;
      showImportNotes(view, element, null);
    }
    outdate();
    setChildren(status, errorNotice(error, retry, view.root));
  }

  function accept() {
    unmarkControls?.();
    unmarkControls = null;
  }

  async function present(result, drawing, signal) {
    const drawn = await drawing;
    if (signal.aborted) return;
    put(drawn);
    showImportNotes(view, element, result);
  }

  function undim() {
    clearTimeout(dimming);
    content.classList.remove("waiting");
  }

  function stop() {
    running?.controller.abort();
    running = waiting = null;
    element.removeAttribute("aria-busy");
    undim();
  }

  async function start(task, retry, coalesce) {
    stop();
    jobs.leave();
    outdated = false;
    running = { controller: new AbortController(), coalesce };
    const { signal } = running.controller;
    element.setAttribute("aria-busy", "true");
    // A delayed CSS transition would make the browser paint the whole pane twice for every answer.
    dimming = setTimeout(() => content.classList.add("waiting"), DIM_AFTER_MS);
    if (!status.firstChild && !content.firstChild) setChildren(status, spinner());
    try {
      const message = await task(signal);
      if (!signal.aborted) setChildren(status, message);
    } catch (error) {
      if (!signal.aborted && !waiting) fail(error, retry);
    }
    if (signal.aborted) return;
    const next = waiting;
    running = null;
    stop();
    await next?.();
  }

  /** While one request is out, only the newest of those that follow is kept, so a dragged slider never queues. */
  async function load(fetcher, draw) {
    const again = () => load(fetcher, draw);
    if (view.signal.aborted) return;
    if (running?.coalesce) return void (waiting = again);
    async function task(signal) {
      const result = await fetcher(signal);
      if (signal.aborted) return;
      accept();
      await present(result, draw(result), signal);
    }
    await start(task, again, true);
  }

  /**
   * Submit a request, or reopen a job by its id, and follow it to its result. `hooks.delay` (ms) lets a moving control
   * come to rest first; `hooks.meanwhile` are nodes that already hold for this request.
   */
  async function job(request, draw, hooks = {}) {
    if (view.signal.aborted) return;
    const again = () => job(request, draw, hooks);
    async function task(signal) {
      const [turn, progress] = [jobs.begin(), jobProgress()];
      setChildren(status, progress);
      if (hooks.meanwhile) put(hooks.meanwhile);
      let id = request;
      if (typeof request !== "string") {
        if (hooks.delay) await new Promise((resolve) => setTimeout(resolve, hooks.delay));
        const submitted = await turn.submit(request);
        if (signal.aborted) return;
        // If contact is lost, "Try again" follows this job rather than submitting another.
        request = id = submitted.id;
        hooks.onSubmit?.(submitted);
      }
      accept();
      function update(state) {
        if (signal.aborted) return;
        turn.saw(state);
        progress.update(state);
        const hasFindings = Object.keys(state.live ?? {}).some((key) => key !== "waiting");
        if (hooks.onLive && hasFindings) put(hooks.onLive(state.live, state));
      }
      const finished = await watchJob(id, update, { signal });
      if (signal.aborted) return;
      turn.saw(finished);
      request = finished.status === "succeeded" ? request : { ...finished.request, kind: finished.kind };
      if (finished.status === "cancelled") {
        content.hidden = true;
        outdate(false);
        update(finished);
        const text = content.hidden
          ? "The job was cancelled."
          : "The job was cancelled. This is as far as it got.";
        return notice("info", h("p", text), h("div", button("Run it again", again)));
      }
      await present(finished.result, draw(resultOf(finished), finished), signal);
    }
    await start(task, again, false);
  }

  function show(...children) {
    stop();
    jobs.leave();
    accept();
    outdated = false;
    setChildren(status);
    put(nodes(children));
    showImportNotes(view, element, null);
  }

  return Object.assign(element, { load, job, show, update: put, outdate });
}
