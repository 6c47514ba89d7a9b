// A region that shows the answer to the latest request, or why there is none yet.

import { api, cancelJob, discardJob, isFinished, resultOf, watchJob } from "../api.js";
import { button } from "./actions.js";
import { h, nodes, setChildren } from "./dom.js";
import { errorNotice, jobProgress, spinner } from "./feedback.js";
import { showImportNotes } from "./import-notes.js";
import { notice } from "./layout.js";

// A job that is replaced sooner than this has done no work worth a place in the history.
export const BRIEF_JOB_MS = 1000;
const DIM_AFTER_MS = 400;

export function pane(view, ...initial) {
  const status = h("div", { class: "pane-status" });
  const content = h("div", { class: "stack pane-content" }, initial);
  const element = h("div", { class: "pane" }, status, content);
  let running = null;
  let waiting = null;
  let dimming = 0;
  view.signal.addEventListener("abort", () => running?.controller.abort());

  function put(children) {
    if (children instanceof Node || Array.isArray(children)) setChildren(content, children);
    content.hidden = false;
    undim();
  }

  async function present(result, drawing, signal) {
    const drawn = await drawing;
    if (signal.aborted) return;
    put(drawn);
    showImportNotes(view, element, result);
  }

  function undim() {
    clearTimeout(dimming);
    content.classList.remove("outdated");
  }

  function stop() {
    running?.controller.abort();
    running?.abandon?.();
    running = waiting = null;
    element.removeAttribute("aria-busy");
    undim();
  }

  async function start(task, retry, coalesce) {
    stop();
    const turn = (running = { controller: new AbortController(), coalesce });
    const { signal } = turn.controller;
    element.setAttribute("aria-busy", "true");
    // A delayed CSS transition would make the browser paint the whole pane twice for every answer.
    dimming = setTimeout(() => content.classList.add("outdated"), DIM_AFTER_MS);
    if (!status.firstChild && !content.firstChild) setChildren(status, spinner());
    try {
      const message = await task(signal, turn);
      if (!signal.aborted) setChildren(status, message);
    } catch (error) {
      if (!signal.aborted && !waiting) {
        // An old result under new settings would be taken for theirs.
        content.hidden = true;
        showImportNotes(view, element, null);
        setChildren(status, errorNotice(error, retry));
      }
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
      await present(result, draw(result), signal);
    }
    await start(task, again, true);
  }

  /**
   * Submit a request, or reopen a job by its id, and follow it to its result. `hooks.delay` (ms) lets a moving control
   * come to rest first; `hooks.meanwhile` are nodes that already hold for this request. A job that another replaces is
   * cancelled, or discarded if it was brief or `hooks.passing`.
   */
  async function job(request, draw, hooks = {}) {
    if (view.signal.aborted) return;
    const again = () => job(request, draw, hooks);
    async function task(signal, turn) {
      const progress = jobProgress();
      setChildren(status, progress);
      if (hooks.meanwhile) put(hooks.meanwhile);
      let id = request;
      if (typeof request !== "string") {
        if (hooks.delay) await new Promise((resolve) => setTimeout(resolve, hooks.delay));
        if (signal.aborted) return;
        const submitted = await api.post("/jobs", request);
        const briefUntil = performance.now() + BRIEF_JOB_MS;
        // If contact is lost, "Try again" follows this job rather than submitting another.
        request = id = submitted.id;
        const abandon = () =>
          hooks.passing || performance.now() < briefUntil ? discardJob(id) : cancelJob(id).catch(() => {});
        if (signal.aborted) return view.signal.aborted || abandon();
        if (!isFinished(submitted)) turn.abandon = abandon;
        hooks.onSubmit?.(submitted);
      }
      function update(state) {
        if (signal.aborted) return;
        progress.update(state);
        const hasFindings = Object.keys(state.live ?? {}).some((key) => key !== "waiting");
        if (hooks.onLive && hasFindings) put(hooks.onLive(state.live, state));
      }
      const finished = await watchJob(id, update, { signal });
      turn.abandon = null;
      if (signal.aborted) return;
      request = finished.status === "succeeded" ? request : { ...finished.request, kind: finished.kind };
      if (finished.status === "cancelled") {
        content.hidden = true;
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
    setChildren(status);
    put(nodes(children));
    showImportNotes(view, element, null);
  }

  return Object.assign(element, { load, job, show, update: put });
}
