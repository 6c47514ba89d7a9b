// What the list of jobs and a job's own page both show.

import { api, cancelJob, isFinished } from "../../api.js";
import { basePath, ROUTES } from "../../routes.js";
import { badge, button, confirmAction, fmt, href, linkButton } from "../../ui/index.js";

const TONES = { succeeded: "good", failed: "error", running: "warning" };

export const JOB_KINDS = ROUTES.flatMap((route) => route.kinds ?? []).sort();

export const statusBadge = ({ status, progress, unreachable }) =>
  unreachable
    ? badge("waiting for the server", "error")
    : badge(status === "running" ? `running ${fmt.percent(progress)}` : status, TONES[status]);

export const duration = ({ started_at: start, finished_at: end }) =>
  fmt.duration(start && end && (new Date(end) - new Date(start)) / 1000);

/** Open the job on the page that draws its kind; cancel it, or delete it once it is over. */
export function jobActions(job, onChange, look) {
  const route = ROUTES.find(({ kinds }) => kinds?.includes(job.kind));
  async function cancel() {
    await cancelJob(job.id);
    await onChange();
  }
  async function remove() {
    if (
      !(await confirmAction(
        "Delete this job?",
        `The ${job.kind} job of ${fmt.date(job.created_at)} and its result will be gone for good.`,
        "Delete",
      ))
    )
      return;
    await api.delete(`/jobs/${job.id}`);
    await onChange({ deleted: true });
  }
  return [
    route &&
      !["failed", "cancelled"].includes(job.status) &&
      linkButton("Open", href(basePath(route), { job: job.id }), { kind: look ?? "primary" }),
    isFinished(job)
      ? button("Delete", remove, { kind: look ?? "danger" })
      : button("Cancel", cancel, { kind: look }),
  ];
}
