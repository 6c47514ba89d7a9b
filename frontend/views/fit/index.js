// Fit: what the user's own trials say about bias, and the models behind that.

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
import { defaultRequest, inEffect, isSameFit, missing, requestOf, toSubmit } from "./request.js";
import { fitResults } from "./results.js";
import { keptCategories, settings } from "./settings.js";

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
  results.classList.add("fit-results");
  const form = h("div", { class: "fit-form" });
  const [{ datasets }, { presets }, offered] = await Promise.all([
    api.get("/datasets", { limit: 1000 }, { signal }),
    api.cached("/presets"),
    api.cached("/models"),
  ]);
  let request = null;
  let context = null;
  let panel = null;
  let running = null;
  // The request behind what the results show or are waiting for.
  let asked = null;
  const pending = notice("info");
  pending.classList.add("fit-pending");
  pending.hidden = true;
  // By dataset, so that what was typed for some trials is still there after a look at others.
  const kept = new Map();
  const placements = new WeakMap();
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

  /** Shows a job, given as a request or an id, and notes where it put each source's categories. */
  function follow(job, hooks) {
    const { categories } = request;
    const own = request.group_categories ?? {};
    asked = request;
    pending.hidden = true;
    function draw(result, finished) {
      for (const each of result.groups ?? [result]) {
        const source = Object.hasOwn(own, each.group) ? own[each.group] : categories;
        if (source) placements.set(source, { ...each, axis: result.axis });
      }
      context.last = result;
      panel?.sync(request);
      return [
        describe(result.provenance.request),
        fitResults(result, { job: finished, titles: offered.titles }),
      ];
    }
    running = results.job(job, draw, hooks);
  }

  async function placed(source) {
    for (let awaited; !placements.has(source) && awaited !== running;) await (awaited = running);
    return placements.get(source);
  }

  /** A posterior takes too long to start at every tick, so it waits to be asked for. */
  function offerToSample() {
    const needed = missing(request);
    const titles = inEffect(request, context).joint.map(({ title }) => title);
    pending.hidden = asked !== null && isSameFit(asked, request, context);
    if (!asked) results.show();
    setChildren(
      pending,
      h(
        "p",
        asked && h("strong", "The results below are of earlier settings. "),
        needed || `To sample: ${titles.join(", ")}. Each model takes from seconds to a minute or so.`,
      ),
      h(
        "div",
        button("Sample the posterior", () => submit(), { kind: "primary", disabled: Boolean(needed) }),
      ),
    );
  }

  function submit(delay) {
    const needed = missing(request);
    if (needed) {
      asked = null;
      pending.hidden = true;
      return results.show(
        emptyState("The settings are not complete", `${needed} The fit then starts by itself.`),
      );
    }
    const onSubmit = (job) => state.set({ job: job.id, dataset: "", ratings: "", naming: "" });
    follow(toSubmit(request, context), { delay, onSubmit });
  }

  function edit(next) {
    request = next;
    pending.hidden = true;
    const trials = find(request.dataset);
    picker.setValue(trials?.id ?? "");
    function change(changes) {
      // Columns must keep their roles as the formulas that implied them are edited.
      const { factors, predictors } = inEffect(request, context).design;
      request = { ...request, ...(changes.vary && { factors, predictors }), ...changes };
      panel.sync(request);
      if (request.across === "bayes") offerToSample();
      else submit(SETTLE_MS);
    }
    context = { trials, datasets, presets, offered, placed, kept: kept.get(request.dataset) };
    panel = trials && settings(request, context, change);
    setChildren(form, panel?.controls);
  }

  /** A link may have named categories. They hold until a fit has taken them. */
  function start(id) {
    const { ratings, naming } = state.values;
    const next = defaultRequest(find(id), ratings ? { ratings } : naming ? { naming } : null);
    if (!kept.has(id)) kept.set(id, keptCategories(next));
    kept.get(id).shared.source = next.categories;
    state.set({ job: "", dataset: id });
    edit(next);
    submit();
  }

  function askForTrials(source) {
    picker.setOptions([{ value: null, label: "Choose…", disabled: true }, ...trialOptions]);
    picker.setValue(null);
    const of = source ? `“${source.name}”` : "its categories";
    const text = `A fit needs reconstruction or 2AFC trials on the same stimuli as ${of}. Choose them under Trials, or upload some.`;
    results.show(emptyState("Choose the trials to fit", text, uploadLink()));
  }

  function showExample() {
    edit({});
    state.set({ job: "", dataset: "", ratings: "", naming: "" });
    results.load(
      () => api.cached("/fit-example"),
      (result) => [exampleNotice(), fitResults(result)],
    );
  }

  function reopen(id) {
    results.load(
      () => api.get(jobPath(id), {}, { signal }),
      (job) => {
        // Replaced, or Back would only come here again.
        if (job.kind === "fit-pairs") return void location.replace(href("/fit-pairs", { job: job.id }));
        if (!JOB_KINDS.includes(job.kind)) return navigate(`/jobs/${job.id}`);
        kept.set(job.request.dataset, keptCategories(job.request));
        edit(requestOf(job));
        state.set({ job: id });
        follow(id);
      },
    );
  }

  const usable = datasets.filter(({ kind }) => kind in TRIALS);
  const trialOptions = [
    { value: "", label: "Simulated example" },
    ...usable.map(({ id, name, kind }) => ({ value: id, label: name, group: TRIALS[kind] })),
  ];
  const picker = select({
    label: "Trials",
    options: trialOptions,
    value: "",
    onChange: (id) => (id ? start(id) : showExample()),
  });
  view.root.append(
    pageHeader(
      "Fit your data",
      "Whether bias depends on hue, follows categories and grows, in your reconstruction or 2AFC trials.",
      uploadLink(usable.length ? null : "primary"),
    ),
    workspace(
      [controlGroup("Data", picker, !usable.length && button("Try it on an example file", tryExample)), form],
      pending,
      results,
    ),
  );

  const { job, dataset, ratings, naming } = state.values;
  if (job) return reopen(job);
  if (usable.includes(find(dataset))) return start(dataset);
  if (dataset || ratings || naming) return askForTrials(find(ratings || naming));
  const latest = await latestFit(signal);
  return latest ? reopen(latest) : showExample();
}
