// The optimum under every combination of W's assumptions, set against real languages.

import { api, jobPath, submitJob } from "../../api.js";
import {
  button,
  controlGroup,
  errorNotice,
  fmt,
  h,
  markControls,
  notice,
  pageHeader,
  pane,
  setChildren,
  workspace,
} from "../../ui/index.js";
import { sweepProgress, sweepResults } from "./results.js";
import { asksFor, cellCount, GRID, gridControls, requestOf, valuesOf } from "./settings.js";

const worthOpening = (job) => job.status !== "failed" && !job.deleted_datasets.length;

export default async function sweeps(view) {
  const state = view.state({
    ...GRID,
    job: "",
    // Whether the grid is no longer the job's, and so must not be restored from it.
    edited: false,
    measure: "ari",
    rows: "s_weight",
    columns: "similarity_scale",
  });
  const asked = Object.keys(GRID).some((key) => String(state.values[key]) !== String(GRID[key]));
  const results = pane(view);
  const draw = sweepResults(state);
  const size = h("p", { class: "hint", role: "status" });
  const refusal = h("div");
  const progress = sweepProgress(draw);
  const run = button("Run the sweep", () => start({ step: true }), { kind: "primary" });
  let shown = null;
  let unmark = null;

  function markEdits() {
    const edited = Boolean(shown) && !asksFor(state.values, shown.request);
    state.set({ edited });
    results.outdate(edited);
  }

  function adopt(job, options) {
    shown = job;
    state.set({ job: job.id }, options);
    markEdits();
  }

  function follow(id) {
    function onLive(live, job) {
      markEdits();
      return progress(live, job);
    }
    results.job(id, (result) => draw(result), { onSubmit: adopt, onLive });
    markEdits();
  }

  function complain(error) {
    unmark?.();
    unmark = error && markControls(error, view.root);
    refusal.replaceChildren();
  }

  /** The pane turns to the new sweep only once it is accepted, so a refused grid leaves the running one in sight. */
  async function start(options) {
    complain(null);
    try {
      const job = await submitJob({ kind: "sweep", ...requestOf(state.values) });
      adopt(job, options);
      follow(job.id);
    } catch (error) {
      complain(error);
      setChildren(refusal, errorNotice(error, start, view.root));
    }
  }

  function check(values) {
    try {
      size.textContent = `${fmt.count(cellCount(requestOf(values)), "cell")}, each a search.`;
      complain(null);
      run.disabled = false;
    } catch (error) {
      size.textContent = "Correct the grid to run it.";
      complain(error);
      run.disabled = true;
    }
    if (shown) markEdits();
  }

  view.root.append(
    pageHeader(
      "Sweep W's assumptions",
      "Finds the optimal partition under every combination of assumptions, to show under which of them the optima resemble real languages.",
    ),
    workspace(
      [controlGroup(null, h("div", run), size), gridControls(state)],
      h("div", { class: "pane" }, refusal, results),
    ),
  );
  state.watch(check, Object.keys(GRID));

  if (!state.values.job && !asked) {
    const { jobs } = await api.get("/jobs", { kind: "sweep", limit: 10 }, { signal: view.signal });
    state.set({ job: jobs.find(worthOpening)?.id ?? "" });
  }
  if (!state.values.job) return run.disabled || start();
  const job = await api.get(jobPath(state.values.job), {}, view).catch((error) => error);
  if (job.kind !== "sweep")
    return results.show(
      job instanceof Error ? errorNotice(job) : notice("error", `“${job.title}” is not a sweep.`),
    );
  if (!state.values.edited) state.set(valuesOf(job.request));
  adopt(job);
  return follow(job.id);
}
