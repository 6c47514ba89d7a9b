// Fit: the category adjustment model and its rivals, on the user's own trials.

import { api, jobPath } from "../../api.js";
import {
  button,
  controlGroup,
  emptyState,
  h,
  href,
  linkButton,
  navigate,
  notice,
  pageHeader,
  pane,
  select,
  setChildren,
  useStyles,
  workspace,
} from "../../ui/index.js";
import { companion } from "./categories.js";
import { fitResults } from "./results.js";
import { BOOTSTRAP, defaultRequest, isReady, settings } from "./settings.js";

useStyles(new URL("./fit.css", import.meta.url));

const TRIALS = { reconstruction: "Reconstruction", choices: "2AFC" };
const JOB_KINDS = ["fit", "fit-choices"];
const SETTLE_MS = 250;

async function latestFit(signal) {
  const lists = await Promise.all(
    JOB_KINDS.map((kind) => api.get("/jobs", { kind, status: "succeeded", limit: 1 }, { signal })),
  );
  const jobs = lists.flatMap((list) => list.jobs);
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

export default async function fit(view) {
  const { signal } = view;
  const state = view.state({ job: "", dataset: "", ratings: "", naming: "" });
  const results = pane(view);
  const form = h("div", { class: "fit-form" });
  const [{ datasets }, { presets }] = await Promise.all([
    api.get("/datasets", { limit: 1000 }, { signal }),
    api.cached("/presets"),
  ]);
  let request = null;
  let fitted = [];
  const catalog = { datasets, presets, fitted: () => fitted };
  const find = (id) => datasets.find((dataset) => dataset.id === id);

  function describe({ dataset, categories }) {
    const [trials, source] = [find(dataset), find(categories?.ratings ?? categories?.naming)];
    const link = ({ id, name }) => h("a", { href: href(`/datasets/${id}`) }, name);
    return h(
      "p",
      { class: "muted" },
      "Fitted to ",
      trials ? link(trials) : "a dataset that is no longer listed",
      source && [", with categories from ", link(source)],
      ".",
    );
  }

  function draw(result) {
    fitted = (result.groups?.[0] ?? result).categories;
    return [describe(result.provenance.request), fitResults(result, addIntervals)];
  }

  function addIntervals() {
    edit({ ...request, bootstrap: BOOTSTRAP });
    submit();
  }

  function submit(delay) {
    if (!isReady(request)) {
      return results.show(
        emptyState(
          "The settings are not complete",
          "Choose the categories, and fill in each of their boxes. The fit then starts by itself.",
        ),
      );
    }
    const onSubmit = (job) => state.set({ job: job.id, dataset: "", ratings: "", naming: "" });
    results.job(request, draw, { delay, onSubmit });
  }

  function edit(next) {
    request = next;
    const trials = find(request.dataset);
    picker.setValue(trials?.id ?? "");
    function change(changes) {
      request = { ...request, ...changes };
      submit(SETTLE_MS);
    }
    setChildren(form, trials && settings(request, { ...catalog, trials }, change));
  }

  function start(id, source) {
    fitted = [];
    edit(defaultRequest(find(id), catalog, source));
    submit();
  }

  function showExample() {
    edit({});
    state.set({ job: "" });
    results.load(
      () => api.cached("/fit-example"),
      (result) => [exampleNotice(), fitResults(result)],
    );
  }

  function reopen(id) {
    results.load(
      () => api.get(jobPath(id), {}, { signal }),
      (job) => {
        if (!JOB_KINDS.includes(job.kind)) return navigate(`/jobs/${job.id}`);
        edit({ ...job.request, kind: job.kind });
        state.set({ job: id });
        results.job(id, draw);
      },
    );
  }

  const usable = datasets.filter(({ kind }) => kind in TRIALS);
  const picker = select({
    label: "Trials",
    options: [
      { value: "", label: "Simulated example" },
      ...usable.map(({ id, name, kind }) => ({ value: id, label: name, group: TRIALS[kind] })),
    ],
    value: "",
    onChange: (id) => (id ? start(id) : showExample()),
  });
  view.root.append(
    pageHeader(
      "Fit your data",
      "The category adjustment model against its rivals, on your own reconstruction or 2AFC trials.",
      uploadLink(usable.length ? null : "primary"),
    ),
    workspace(
      [controlGroup("Data", picker, !usable.length && button("Try it on an example file", tryExample)), form],
      results,
    ),
  );

  const { job, dataset, ratings, naming } = state.values;
  if (job) return reopen(job);
  if (dataset || ratings || naming) {
    const source = find(ratings || naming);
    const trials = dataset ? find(dataset) : source && companion(source, usable);
    if (usable.includes(trials)) return start(trials.id, source && { [source.kind]: source.id });
    const text =
      "A fit needs reconstruction or 2AFC trials on the same stimuli as its categories. Upload some, or choose them under Settings.";
    return results.show(emptyState("There are no trials to fit", text, uploadLink()));
  }
  const latest = await latestFit(signal);
  return latest ? reopen(latest) : showExample();
}
