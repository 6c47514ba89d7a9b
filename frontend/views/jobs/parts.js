// What the list of jobs and a job's own page share.

import { api, cancelJob, isFinished, jobPath } from "../../api.js";
import { basePath, ROUTES } from "../../routes.js";
import { badge, button, confirmAction, fmt, h, href, toast, useStyles } from "../../ui/index.js";

useStyles(new URL("./jobs.css", import.meta.url));

const TONES = { succeeded: "good", failed: "error", running: "warning" };
const LONGEST_TITLE = 200;

export function statusBadge({ kind, status, progress, unreachable }) {
  if (unreachable) return badge("waiting for the server", "error");
  // A green "succeeded" would be taken to say that the bundle's numbers agree.
  if (kind === "repeat" && status === "succeeded") return badge("finished");
  return badge(status === "running" ? `running ${fmt.percent(progress)}` : status, TONES[status]);
}

/** When the job was submitted, and how long it ran. */
export function when({ created_at: created, started_at: start, finished_at: end }) {
  const took = start && end ? `, took ${fmt.duration((new Date(end) - new Date(start)) / 1000)}` : "";
  return fmt.date(created) + took;
}

/** The address of the page that draws the job's kind, unless that page has nothing to draw or lacks the data. */
export function kindPage({ id, kind, status, deleted_datasets: deleted }) {
  const route = ROUTES.find(({ kinds }) => kinds?.includes(kind));
  return route && status !== "failed" && !deleted.length && href(basePath(route), { job: id });
}

/** Makes a change to a job. Another tab may have deleted it. */
async function change(request, onChange) {
  const changed = await request.catch((error) => {
    if (error.status !== 404) throw error;
    toast("This job has been deleted.");
  });
  await onChange(changed);
}

/** Asks first, and tells whether the jobs are gone. */
export async function deleteJobs(jobs) {
  const [question, which] = jobs[1]
    ? [`Delete ${jobs.length} jobs?`, "They and their results"]
    : ["Delete this job?", `“${jobs[0].title}” and its result`];
  const stopped = jobs.every(isFinished) ? "" : " Whatever has not finished will be stopped.";
  if (!(await confirmAction(question, `${which} will be gone for good.${stopped}`, "Delete"))) return false;
  for (const { id } of jobs)
    await api.delete(jobPath(id)).catch((error) => error.status === 404 || Promise.reject(error));
  return true;
}

/** Cancel, or once the job is over Run again and Delete. `onChange` is given the job to show, if there is one. */
export function jobActions(job, onChange, look) {
  const again = () => change(api.post(`${jobPath(job.id)}/rerun`), onChange);
  const remove = async () => (await deleteJobs([job])) && onChange(null);
  if (!isFinished(job)) return [button("Cancel", () => change(cancelJob(job.id), onChange), { kind: look })];
  return [
    job.status !== "succeeded" && !job.deleted_datasets.length && button("Run again", again, { kind: look }),
    button("Delete", remove, { kind: look ?? "danger" }),
  ];
}

/** A form that stands in for a job's title. It calls `onClose` once it is saved or given up. */
export function renameForm(job, onClose) {
  const input = h("input", {
    type: "text",
    value: job.title,
    "aria-label": "Title",
    maxlength: LONGEST_TITLE,
    required: true,
    pattern: ".*\\S.*",
  });
  async function save(event) {
    event.preventDefault();
    if (input.reportValidity()) await change(api.patch(jobPath(job.id), { title: input.value }), onClose);
  }
  const form = h(
    "form",
    { class: "row job-rename", onkeydown: ({ key }) => key === "Escape" && onClose(job) },
    input,
    button("Save", save, { kind: "primary", type: "submit" }),
    button("Discard", () => onClose(job), { kind: "quiet" }),
  );
  requestAnimationFrame(() => {
    input.focus();
    input.select();
  });
  return form;
}
