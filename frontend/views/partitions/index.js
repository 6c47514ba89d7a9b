// Partitions: search for the division of colors into k categories that has the highest W.

import { api, jobPath } from "../../api.js";
import { errorNotice, h, href, linkButton, notice, pageHeader, pane, workspace } from "../../ui/index.js";
import { PROOF_DEFAULTS, proofPanel } from "../optima/proof-panel.js";
import { colorsName, onChips, OWN_POINTS, ownColors } from "./colors.js";
import { chosenOf, createDisplay, DISPLAY_DEFAULTS } from "./display.js";
import { scoringOf } from "./links.js";
import {
  isStandard,
  METHODS,
  NO_CENTERS,
  problemOf,
  requestOf,
  SEARCH_DEFAULTS,
  searchControls,
  settingsOf,
} from "./settings.js";

// A single move searches at once; a slider that keeps moving waits until it rests.
const REST_MS = 120;

/** Makes the address agree with its job, or else with itself. */
function reconcile(state, job) {
  const { palette, pso_start, start_centers } = state.values;
  if (job) {
    const settings = settingsOf(job.request, job.derived);
    const sameStart = String(settings.start_centers) === String(start_centers);
    return state.set({ ...settings, ...(!sameStart && { start_language: "" }) });
  }
  // Points that came with a job are gone without it.
  if (palette === OWN_POINTS) state.set({ palette: SEARCH_DEFAULTS.palette });
  if (pso_start === "centers" && !start_centers) state.set(NO_CENTERS);
}

export default async function partitions(view) {
  const state = view.state({
    ...SEARCH_DEFAULTS,
    ...NO_CENTERS,
    ...DISPLAY_DEFAULTS,
    ...PROOF_DEFAULTS,
    job: "",
    proof: "",
  });
  const linkedJob = (id) => id && api.get(jobPath(id), null, view).catch((error) => error);
  view.root.append(
    pageHeader(
      "Partitions",
      "The division of colors into k categories that is best formed: alike within each, and unlike across them.",
    ),
  );
  const [{ chips }, { optima }, reopened, proved] = await Promise.all([
    api.cached("/chips"),
    api.cached("/optima"),
    linkedJob(state.values.job),
    linkedJob(state.values.proof),
  ]);
  if (reopened && reopened.kind !== "optimize") {
    const problem =
      reopened instanceof Error
        ? errorNotice(reopened)
        : notice("error", `“${reopened.title}” is not a search.`);
    return view.root.append(
      problem,
      h("div", linkButton("Start a new search", href("/partitions", { ...state.values, job: undefined }))),
    );
  }
  const own = reopened ? ownColors(reopened.request) : undefined;
  reconcile(state, reopened);

  const results = pane(view);
  let redraw = null;
  const refresh = () => redraw && results.update(redraw());
  const proof = proofPanel(view, state, { key: "proof", onResult: () => results.ariaBusy || refresh() });
  const draw = createDisplay(state, chips, proof.element);
  if (proved.kind === "certify") proof.reopen(proved);
  let arriving = true;
  let movingUntil = 0;
  let latest = null;

  function search(values) {
    const problem = problemOf(values, own);
    const stored = isStandard(values) ? optima.find(({ k }) => k === values.k) : null;
    const about = {
      k: values.k,
      colors: stored && "the chips",
      onChips: onChips(values.palette),
      method: METHODS.find(({ value }) => value === values.method),
      scoring: scoringOf(values),
    };
    let shownStage = null;
    const named = colorsName(values.palette, own, view).then((name) => {
      about.colors = name;
      if (latest === about && shownStage === "live") refresh();
    });
    function show(found, stage) {
      shownStage = stage;
      redraw = () => {
        proof.element.hidden = stage === "live";
        if (stage !== "live")
          proof.show({
            request: problem,
            w: chosenOf(found, state.values.rank).w,
            best: found.w,
            size: found.labels.length,
            weighted: Boolean(found.weights),
          });
        return draw(found, { ...about, stage, optimum: stored?.proved ? stored.w : proof.optimum(problem) });
      };
      return redraw();
    }
    latest = about;
    // Only the default search is sure to end at the stored optimum.
    const sure = stored && values.method === "search" && !values.starts && !values.time_limit;
    const job = (arriving && values.job) || requestOf(values, own);
    if (!arriving) state.set({ job: "", rank: 0 });
    results.job(job, (result) => named.then(() => latest === about && show(result, "done")), {
      meanwhile: sure && show({ ...stored, trace: [] }, "stored"),
      delay: performance.now() < movingUntil ? REST_MS : 0,
      onSubmit: ({ id }) => state.set({ job: id }),
      onLive: (live, { status }) => (sure && status !== "cancelled" ? null : show(live, "live")),
    });
    arriving = false;
    movingUntil = performance.now() + REST_MS;
  }

  view.root.append(workspace(searchControls(view, state, own), results));
  state.watch(refresh, ["rank", "paint", "layout"]);
  state.watch(search, Object.keys(SEARCH_DEFAULTS));
}
