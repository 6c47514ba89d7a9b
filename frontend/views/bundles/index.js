// Bundles: see what one claims, and repeat it.

import { api, jobPath, resultOf, watchJob } from "../../api.js";
import { jobProgress } from "../../ui/feedback.js";
import {
  button,
  emptyState,
  fileInput,
  h,
  navigate,
  notice,
  pageHeader,
  pane,
  toolbar,
  useStyles,
} from "../../ui/index.js";
import { figuresPane } from "../jobs/any-result.js";
import { deletedJob } from "../jobs/detail.js";
import { claimParts } from "./claim.js";
import { chosen, openBundle } from "./opened.js";
import { verdictParts } from "./verdict.js";

useStyles(new URL("./bundles.css", import.meta.url));

const UNCHECKED = ["Claimed, not yet repeated", "warning"];

function upload(path, file, signal) {
  const form = new FormData();
  form.append("file", file);
  return api.post(path, form, { signal });
}

function showChosen(view, file, outcome, claim) {
  const submit = () =>
    outcome.load(
      (signal) => upload("/bundles/repeat", file, signal),
      ({ id }) => navigate("/bundles", { job: id }),
    );
  claim.load(
    (signal) => upload("/bundles/open", file, signal),
    (opened) => [
      notice(
        "warning",
        h("p", h("strong", file.name), ": what follows is only what this bundle claims."),
        h(
          "p",
          "A repeat reads its files, runs its analysis here, and compares every number. It adds no dataset.",
        ),
        h("div", button("Repeat it", submit, { kind: "primary" })),
      ),
      outcome,
      claimParts(view, opened, UNCHECKED),
    ],
  );
}

function showJob(view, id, outcome, claim) {
  const { signal } = view;
  let opened = null;
  async function follow() {
    opened = await api.get(`${jobPath(id)}/claim`, null, { signal });
    const progress = jobProgress();
    outcome.update([progress]);
    let shown = false;
    return watchJob(
      id,
      (state) => {
        progress.update(state);
        if (!shown) claim.show(claimParts(view, opened, UNCHECKED));
        shown = true;
      },
      { signal },
    );
  }
  const again = async () => navigate("/bundles", { job: (await api.post(`${jobPath(id)}/rerun`)).id });
  function draw(job) {
    if (!job) {
      claim.show();
      return deletedJob();
    }
    const heading = h("h2", { class: "bundle-name" }, job.title);
    if (job.status !== "succeeded") {
      claim.show(claimParts(view, opened, UNCHECKED));
      const why = job.error ? `It could not be repeated. ${job.error}` : "The repeat was cancelled.";
      const retry = h("div", button("Repeat it again", again));
      return [heading, notice(job.error ? "error" : "info", h("p", why), retry)];
    }
    const repetition = resultOf(job);
    const standing = repetition.agrees
      ? [repetition.differences.length ? "Numbers confirmed, wording not" : "Confirmed by a repeat", "good"]
      : ["Claimed, not confirmed", "error"];
    const own = { ...repetition.result, provenance: null };
    const parts = claimParts(view, opened, standing);
    if (!repetition.agrees)
      parts.splice(2, 0, figuresPane(view, repetition.kind, own, { remark: "as repeated here" }));
    claim.show(parts);
    return [heading, verdictParts(repetition)];
  }
  outcome.load(() => follow().catch((error) => (error.status === 404 ? null : Promise.reject(error))), draw);
}

export default function bundles(view) {
  const { job } = view.state({ job: "" }).values;
  const [outcome, claim] = [pane(view), pane(view)];
  view.root.append(
    pageHeader(
      "Bundles",
      "One file that holds a result with its data, settings and methods, for anyone to repeat.",
    ),
    toolbar(fileInput({ label: "Open a bundle", accept: ".zip", onChange: openBundle })),
    ...(job ? [outcome, claim] : [claim]),
  );
  // Dropped anywhere else, a browser would leave the page to download it.
  const listen = (name, listener) => document.addEventListener(name, listener, { signal: view.signal });
  listen("dragover", (event) => event.preventDefault());
  listen("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) openBundle(event.dataTransfer.files[0]);
  });
  if (job) showJob(view, job, outcome, claim);
  else if (chosen.file) showChosen(view, chosen.file, outcome, claim);
  else
    claim.show(
      emptyState(
        "No bundle is open",
        "Choose one above, or drop it here. To make one, open the Export menu of any result and choose “Bundle”. Past repeats are under Jobs.",
      ),
    );
}
