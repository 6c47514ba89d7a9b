// Designs a 2AFC study that could tell speakers of two languages apart.

import { api, jobPath } from "../../api.js";
import { pageHeader, pane, toast, workspace } from "../../ui/index.js";
import { pairResults } from "./pairs.js";
import { powerSection } from "./power.js";
import { carryLanguages, DEFAULTS, DESIGN_KEYS, designControls, requestOf, valuesOf } from "./settings.js";

export default async function design(view) {
  const state = view.state({ ...DEFAULTS, job: "" });
  if (state.values.job) {
    // If the job is gone, the power section says so.
    const job = await api.get(jobPath(state.values.job)).catch(() => null);
    if (job?.kind === "power") state.set(valuesOf(job.request));
  }
  carryLanguages(view, state, "/design-wheel");
  const results = pane(view);
  const drawPairs = pairResults(state, () => load());
  const power = powerSection(view, state);
  view.root.append(
    pageHeader(
      "Design a study of color pairs",
      "The color pairs on which speakers of two languages should differ most in a memory test, and how many people it would take to see it.",
    ),
    workspace(designControls(state), results, power.element),
  );
  const isCurrent = ({ provenance }) => provenance.request.pairs === state.values.pairs;
  const load = () =>
    results.load(
      (signal) => api.post("/design", requestOf(state.values), { signal }),
      (result) => {
        // An experiment has room for only so many trials.
        if (state.values.repetitions > result.most_repetitions && isCurrent(result)) {
          toast(
            `With ${result.pairs.length} pairs, a study can show each ${result.most_repetitions} times in each order.`,
          );
          return void state.set({ repetitions: result.most_repetitions });
        }
        power.offer(!result.no_sample_size);
        return drawPairs(result);
      },
    );
  await state.watch(load, DESIGN_KEYS);
}
