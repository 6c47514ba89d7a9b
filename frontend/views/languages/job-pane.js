// A job about a language that the user starts with a button.

import { api, jobPath } from "../../api.js";
import { h, pane, setChildren } from "../../ui/index.js";
import { changedFields } from "./settings.js";

/**
 * The state's `key` holds the job's id, and `fields` are the defaults of the settings that it depends on. When one of
 * those changes, the job stays, marked, and `offer(start)` is shown again. `onCurrent` gets its result, or else null.
 */
export function jobPane(view, state, { key, kind, fields, offer, draw, onCurrent }) {
  const [results, offered] = [pane(view), h("div")];
  let [request, result] = [null, null];
  const settings = (values) => JSON.stringify(changedFields(values, fields));

  function mark() {
    const current = Boolean(request) && settings(request) === settings(state.values);
    offered.hidden = current;
    results.outdate(!current);
    onCurrent?.(current ? result : null);
  }

  function follow(wanted, itsRequest) {
    [request, result] = [itsRequest, null];
    const following = results.job(wanted, (found) => ((result = found), mark(), draw(found)), {
      onSubmit: ({ id }) => state.set({ [key]: id }),
    });
    mark();
    return following;
  }

  function start() {
    const wanted = { kind, language: view.params.id, ...changedFields(state.values, fields) };
    follow(wanted, wanted);
  }

  setChildren(offered, offer(start));
  state.watch(mark, Object.keys(fields));
  const id = state.values[key];
  if (id) {
    offered.hidden = true;
    // If the job is gone, the pane says so.
    api.get(jobPath(id), {}, { signal: view.signal }).then(
      (job) => follow(id, job.request),
      () => follow(id, null),
    );
  }
  return h("div", { class: "stack" }, offered, results);
}
