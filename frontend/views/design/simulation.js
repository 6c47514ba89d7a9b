// A simulation of the study on the page. It waits for its button, and outlasts a change of the settings, marked.

import { pane, reveal } from "../../ui/index.js";

/** `request()` is of the present settings, which are the state's `keys`. A job in the address is of those. */
export function simulation(view, state, { keys, request, draw }) {
  const results = pane(view);
  const settings = () => JSON.stringify(keys.map((key) => state.values[key]));
  let shown = { job: state.values.job, settings: settings() };

  function compare() {
    const current = shown.settings === settings();
    results.outdate(!current);
    state.set({ job: current ? shown.job : "" });
  }

  function run() {
    const asked = settings();
    return results.job(request(), draw, {
      onSubmit({ id }) {
        shown = { job: id, settings: asked };
        compare();
      },
    });
  }

  if (shown.job) {
    results.job(shown.job, draw);
    reveal(results, view);
  }
  state.watch(compare, keys);
  return { results, run };
}
