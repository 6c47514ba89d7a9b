// Fit: what the user's own trials say about bias, and the models behind that.

import { api, jobPath } from "../../api.js";
import {
  button,
  controlGroup,
  emptyState,
  h,
  href,
  linkButton,
  markControls,
  navigate,
  notice,
  pageHeader,
  pane,
  select,
  setChildren,
  useStyles,
  workspace,
} from "../../ui/index.js";
import { fitForm } from "./form.js";
import { missing, settingsOf, spelling, toSubmit } from "./request.js";
import { fitResults } from "./results.js";
import { shownIn } from "./shown.js";

useStyles(new URL("./fit.css", import.meta.url));

const TRIALS = { reconstruction: "Reconstruction", choices: "2AFC" };
const JOB_KINDS = ["fit", "fit-choices"];
const SETTLE_MS = 250;
// `job` is the one on the screen. With `edited`, the `settings` are no longer that job's.
const BLANK = {
  job: "",
  dataset: "",
  settings: {},
  edited: false,
  shown: {},
  example: false,
  ratings: "",
  naming: "",
};

async function latestFit(signal) {
  const lists = await Promise.all(
    JOB_KINDS.map((kind) => api.get("/jobs", { kind, status: "succeeded", limit: 20 }, { signal })),
  );
  const jobs = lists.flatMap((list) => list.jobs).filter((job) => !job.deleted_datasets.length);
  return jobs.toSorted((a, b) => b.created_at.localeCompare(a.created_at))[0]?.id;
}

async function tryExample() {
  const naming = await api.post("/examples/wheel-naming");
  const trials = await api.post("/examples/wheel-trials");
  navigate("/fit", { dataset: trials.id, naming: naming.id });
}

const uploadLink = (kind) =>
  linkButton("Upload trials", href("/datasets", { kind: "reconstruction" }), { kind });

const exampleNotice = () =>
  notice(
    "info",
    h(
      "p",
      h("strong", "These are simulated subjects,"),
      " to show what a fit gives. Choose or upload trials to fit your own.",
    ),
  );

function fittedTo({ dataset, categories, group_categories: own }, find) {
  const link = (id) =>
    find(id) ? h("a", { href: href(`/datasets/${id}`) }, find(id).name) : "a deleted dataset";
  const files = [categories, ...Object.values(own ?? {})].map((each) => each?.ratings ?? each?.naming);
  const sources = [...new Set(files)].filter(Boolean);
  return h(
    "p",
    { class: "muted" },
    "Fitted to ",
    link(dataset),
    sources.map((id, index) => [index ? " and " : ", with categories from ", link(id)]),
    ".",
  );
}

export default async function fit(view) {
  const { signal } = view;
  const state = view.state({ ...BLANK, kept: {} });
  const results = pane(view);
  results.classList.add("fit-results");
  const [{ datasets }, { presets }, { titles }] = await Promise.all([
    api.get("/datasets", { limit: 1000 }, { signal }),
    api.cached("/presets"),
    api.cached("/models"),
  ]);
  const find = (id) => datasets.find((dataset) => dataset.id === id);
  const form = fitForm(view, state, { datasets, presets }, respond);
  const pending = notice("info");
  pending.classList.add("fit-pending");
  pending.hidden = true;
  // The spellings of the settings: as they are, as the address's job has them, and as last sent.
  let [present, ofJob, sent] = [null, null, null];
  let unmark = null;
  // Trials that are chosen while an earlier fit is still being fetched take its place.
  let picked = false;

  function say(...children) {
    unmark?.();
    pending.hidden = !children.length;
    setChildren(pending, children);
  }

  function markIfEdited() {
    state.set({ edited: present !== ofJob });
    results.outdate(present !== ofJob);
  }

  /** Shows a job: a request for the present settings, or the id of the address's job. */
  function follow(job, delay) {
    const spelled = typeof job === "string" ? null : present;
    sent = spelled ?? ofJob;
    function onSubmit({ id }) {
      ofJob = spelled ?? ofJob;
      if (state.values.job && state.values.job !== id) state.set({ shown: {} });
      state.set({ job: id });
      markIfEdited();
    }
    function draw(result, finished) {
      form.saw(result);
      return [
        fittedTo(result.provenance.request, find),
        fitResults(result, { job: finished, titles, shown: shownIn(state) }),
      ];
    }
    return results.job(job, draw, { delay, onSubmit });
  }

  /** A fit starts by itself once its settings are complete, but a posterior takes long, and waits to be asked for. */
  function respond(request, preview, delay = SETTLE_MS) {
    present = spelling(request, preview);
    const needed = missing(request, preview);
    function submit() {
      say();
      follow(toSubmit(request, preview), delay);
    }
    if (present === ofJob) {
      say();
      if (sent !== ofJob) follow(state.values.job);
    } else if (needed) {
      say(h("p", h("strong", "The settings are not complete. "), needed.message));
      unmark = markControls({ problems: [needed] }, view.root);
    } else if (request.across === "bayes")
      say(
        h("p", `To sample: ${preview.joint.join(", ")}. Each model takes from seconds to a minute or so.`),
        h("div", button("Sample the posterior", submit, { kind: "primary" })),
      );
    else return submit();
    markIfEdited();
  }

  function clear(values) {
    [present, ofJob, sent] = [null, null, null];
    say();
    results.show();
    state.set({ ...BLANK, ...values, kept: form.kept.toStore() });
  }

  /** The categories are those that a link has named, or else the last that were chosen in this space. */
  function start(trials, given) {
    const { ratings, naming } = state.values;
    const named = ratings ? { ratings } : naming ? { naming } : form.kept.last(trials, "");
    const settings = given ?? (named && trials.has_targets !== false ? { categories: named } : {});
    picker.setValue(trials.id);
    const opened = form.open(trials, settings, (request, preview) => respond(request, preview, 0));
    clear({ dataset: trials.id, settings });
    return opened;
  }

  function askForTrials({ dataset, ratings, naming }) {
    picker.setOptions([{ value: null, label: "Choose…", disabled: true }, ...trialOptions]);
    picker.setValue(null);
    const source = find(ratings || naming);
    const why = source
      ? `A fit needs reconstruction or 2AFC trials on the same stimuli as “${source.name}”.`
      : `The ${dataset ? "trials" : "categories"} that this link names are not on this server.`;
    results.show(
      emptyState(
        "Choose the trials to fit",
        `${why} Choose them under Trials, or upload some.`,
        uploadLink(),
      ),
    );
  }

  function showExample(shown = {}) {
    form.close();
    clear({ example: true, shown });
    results.load(
      () => api.cached("/fit-example"),
      (result) => [exampleNotice(), fitResults(result, { titles, shown: shownIn(state) })],
    );
  }

  /** The address's own settings, if it has any, may have gone on from the job's. */
  async function reopen(id) {
    const { dataset, settings, edited } = state.values;
    const job = await api.get(jobPath(id), {}, { signal }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (picked) return;
    if (!job && find(dataset)) return start(find(dataset), settings);
    if (!job) {
      picker.setValue(null);
      return results.show(emptyState("This fit has been deleted", "Choose trials to fit them again."));
    }
    // Replaced, or Back would only come here again.
    if (job.kind === "fit-pairs") return location.replace(href("/fit-pairs", { job: id }));
    const trials = JOB_KINDS.includes(job.kind) && find(job.request.dataset);
    if (!trials) return location.replace(href(`/jobs/${id}`));
    const own = dataset === trials.id;
    picker.setValue(trials.id);
    state.set({ job: id });
    const shown = follow(id);
    if (own && edited && job.status === "succeeded") await shown;
    if (picked) return;
    await form.open(trials, own ? settings : settingsOf(job), (request, preview) => {
      if (own && edited) respond(request, preview, 0);
      else present = ofJob = sent = spelling(request, preview);
    });
  }

  const usable = datasets.filter(({ kind }) => kind in TRIALS);
  const trialOptions = [
    { value: "", label: "Simulated example" },
    ...usable.map(({ id, name, kind }) => ({ value: id, label: name, group: TRIALS[kind] })),
  ];
  const picker = select({
    label: "Trials",
    field: "dataset",
    options: trialOptions,
    value: "",
    onChange(id) {
      picked = true;
      return id ? start(find(id)) : showExample();
    },
  });
  view.root.append(
    pageHeader(
      "Fit trials",
      "Whether bias depends on hue, follows categories and grows, in your reconstruction or 2AFC trials.",
      uploadLink(usable.length ? null : "primary"),
    ),
    workspace(
      [controlGroup("Data", picker, !usable.length && button("Try it on an example file", tryExample)), form],
      form.trouble,
      pending,
      results,
    ),
  );

  const { job, dataset, settings, example, shown, ratings, naming } = state.values;
  if (job) return reopen(job);
  if (usable.includes(find(dataset))) return start(find(dataset), ratings || naming ? null : settings);
  if (dataset || ratings || naming) return askForTrials(state.values);
  const latest = !example && (await latestFit(signal));
  if (!picked) return latest ? reopen(latest) : showExample(shown);
}
