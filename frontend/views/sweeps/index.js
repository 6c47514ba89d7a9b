// The optimum under every combination of W's assumptions, set against real languages.

import { api, jobPath } from "../../api.js";
import { button, controlGroup, fmt, h, pageHeader, pane, workspace } from "../../ui/index.js";
import { sweepProgress, sweepResults } from "./results.js";
import { cellCount, GRID, gridControls, requestOf, valuesOf } from "./settings.js";

const WORTH_OPENING = ["queued", "running", "succeeded"];

export default async function sweeps(view) {
  const state = view.state({
    ...GRID,
    job: "",
    measure: "ari",
    rows: "s_weight",
    columns: "similarity_scale",
  });
  const asked = Object.keys(GRID).some((key) => String(state.values[key]) !== String(GRID[key]));
  const results = pane(view);
  const draw = sweepResults(state);
  const size = h("p", { class: "hint", role: "status" });
  const hooks = { onSubmit: ({ id }) => state.set({ job: id }), onLive: sweepProgress() };
  const follow = (job) => results.job(job, draw, hooks);
  const start = () => follow({ kind: "sweep", ...requestOf(state.values) });
  const run = button("Run the sweep", () => void start(), { kind: "primary" });
  state.watch((values) => {
    try {
      size.textContent = `${fmt.count(cellCount(requestOf(values)), "cell")}, each a search.`;
      run.disabled = false;
    } catch (error) {
      size.textContent = error.message;
      run.disabled = true;
    }
  }, Object.keys(GRID));

  view.root.append(
    pageHeader(
      "Sweep W's assumptions",
      "Finds the optimal partition under every combination of assumptions, to show under which of them the optima resemble real languages.",
    ),
    workspace([controlGroup(null, h("div", run), size), gridControls(state)], results),
  );

  if (!state.values.job && !asked) {
    const { jobs } = await api.get("/jobs", { kind: "sweep", limit: 10 }, { signal: view.signal });
    state.set({ job: jobs.find((job) => WORTH_OPENING.includes(job.status))?.id ?? "" });
  }
  if (!state.values.job) return run.disabled || start();
  const job = await api.get(jobPath(state.values.job), {}, { signal: view.signal }).catch(() => null);
  if (job?.kind === "sweep") state.set(valuesOf(job.request));
  return follow(state.values.job);
}
