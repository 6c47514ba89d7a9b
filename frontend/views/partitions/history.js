// Which searches stay under Jobs. The page searches whenever a control moves, and a quick search is as easily
// repeated as kept. So the history gets the long ones, and the one on which the user stopped.

import { discardJob } from "../../api.js";

const BRIEF_JOB_MS = 1000;

export function searchHistory(view, state) {
  const kept = new Map();
  // The latest search, unless it is kept.
  let passing = null;
  let timer = 0;

  function keep(key, id) {
    passing = null;
    kept.set(key, id);
    state.set({ job: id });
  }

  function leave() {
    if (passing?.opening) discardJob(passing.id);
    passing = null;
  }
  view.signal.addEventListener("abort", leave);
  // A page that is only frozen may come back, and then needs its job for CSV.
  window.addEventListener("pagehide", ({ persisted }) => persisted || leave(), { signal: view.signal });

  return {
    keep,

    /** The id of the kept job for these settings. It is offered again only if it is seen to succeed. */
    take(key) {
      const id = kept.get(key);
      kept.delete(key);
      clearTimeout(timer);
      // The pane ends an unfinished one itself.
      if (!passing?.finished) passing = null;
      return id;
    },

    /** `opening`: the page ran it unasked. `quick`: if it takes long, that is only a wait for the server. */
    submitted(key, id, { opening, quick }) {
      if (passing) discardJob(passing.id);
      passing = { id, opening };
      if (!quick) timer = setTimeout(() => keep(key, id), BRIEF_JOB_MS);
    },

    /** `repeatable`: the address alone leads to the same result. */
    finished(key, id, repeatable) {
      clearTimeout(timer);
      if (passing?.id === id && repeatable) return void (passing.finished = true);
      if (passing && passing.id !== id) discardJob(passing.id);
      keep(key, id);
    },
  };
}
