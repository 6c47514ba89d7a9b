// The jobs that one pane has asked for. Only those that a dragged control passed through are removed for the user:
// any other stays under Jobs, and one that is replaced while it runs goes on until they cancel it.

import { api, cancelJob, discardJob, isFinished, jobPath, submitJob } from "../api.js";
import { button } from "./actions.js";
import { h, setChildren } from "./dom.js";
import { fmt } from "./format.js";
import { currentGesture, href } from "./state.js";

// A browser allows a server only six streams, so replaced jobs are polled.
const POLL_MS = 1000;

export function submissions(view) {
  const element = h("div");
  const replaced = new Map();
  const passed = new Set();
  let current = null;
  // One at a time, or the server could hand back a job that is about to be removed.
  let queue = Promise.resolve();

  function dismiss(id) {
    replaced.get(id)?.remove();
    replaced.delete(id);
  }

  async function watch(job) {
    const [text, cancel] = [h("span"), button("Cancel", () => cancelJob(job.id).then(() => dismiss(job.id)))];
    const link = h("a", { href: href(`/jobs/${job.id}`) }, job.title);
    const row = element.appendChild(h("div", { class: "job-progress earlier" }, text, cancel));
    replaced.set(job.id, row);
    while (job && !isFinished(job) && replaced.get(job.id) === row && !view.signal.aborted) {
      setChildren(text, `Still running, at ${fmt.percent(job.progress)}: `, link);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await api.get(jobPath(job.id)).catch((error) => (error.refused ? null : job));
    }
    row.remove();
  }

  function release(turn, gesture) {
    if (!turn.job || view.signal.aborted) return;
    if (turn.fresh && gesture && gesture === turn.gesture) passed.add(turn.job.id);
    else if (!isFinished(turn.job)) watch(turn.job);
  }

  return {
    /** The rows of the replaced jobs that still run. */
    element,

    /** The pane turns from its job to something else. */
    leave() {
      if (!current) return;
      current.left = { gesture: currentGesture() };
      release(current, current.left.gesture);
      current = null;
    },

    /** The pane turns to a job. `submit` gives nothing if it has turned away again meanwhile. */
    begin() {
      const turn = (current = { gesture: currentGesture() });
      function saw(job) {
        turn.job = job;
        dismiss(job.id);
      }
      async function submit(request) {
        if (turn.left || view.signal.aborted) return;
        const job = await submitJob(request);
        turn.fresh = job.fresh || passed.delete(job.id);
        saw(job);
        const gone = [...passed].map(discardJob);
        passed.clear();
        if (turn.left) release(turn, turn.left.gesture);
        await Promise.all(gone);
        return job;
      }
      return {
        saw,
        submit(request) {
          const submitted = queue.then(() => submit(request));
          // After a refusal, the last job is what stays on the screen.
          queue = submitted.catch(() => passed.clear());
          return submitted;
        },
      };
    },
  };
}
