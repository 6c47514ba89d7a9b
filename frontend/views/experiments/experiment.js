// One experiment: its link, its answers as they arrive, and the way to their fit.

import { api } from "../../api.js";
import {
  button,
  card,
  checkbox,
  codeBlock,
  columns,
  confirmAction,
  emptyState,
  exportMenu,
  figure,
  fmt,
  h,
  linkButton,
  navigate,
  pageHeader,
  pane,
  section,
  select,
  setChildren,
  stats,
  table,
  toolbar,
} from "../../ui/index.js";
import { biasChart, choiceChart, ratingChart } from "./charts.js";
import { linkBadge } from "./list.js";
import { outlineCards, outlineNotes } from "./outline.js";
import { editCopy } from "./setup.js";

const NEEDS_SETTINGS = 422;
const REFRESH_MS = 4000;
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const SPREAD = "Bars are standard errors between participants.";

function linkCard(experiment, path) {
  // Behind a proxy, only the browser knows the address that participants must use.
  const address = `${location.origin}/participate/${experiment.link}`;
  const status = h("span");
  const toggle = button("", async () => show((await api.patch(path, { open: !experiment.open })).open));
  function show(open) {
    experiment.open = open;
    setChildren(status, linkBadge(open));
    toggle.textContent = open ? "Close the link" : "Open the link again";
  }
  show(experiment.open);
  return card(
    { title: "Participants’ link", actions: [status] },
    h(
      "div",
      { class: "stack" },
      codeBlock(address),
      h(
        "div",
        { class: "row" },
        linkButton("Take part in a new tab", address, { kind: "primary", target: "_blank" }),
        toggle,
      ),
      LOOPBACK.includes(location.hostname) &&
        h(
          "p",
          { class: "muted" },
          "This address works on this computer only. For others, start Chromalex with --host 0.0.0.0 " +
            "and open this page by the computer’s network name.",
        ),
    ),
  );
}

function progressStats({ participants }, { trials, capacity }) {
  const total = (key) => participants.reduce((sum, row) => sum + row[key], 0);
  return stats([
    { label: "Participants", value: participants.length, note: `of at most ${fmt.integer(capacity)}` },
    { label: "Finished", value: participants.filter((row) => row.answered === trials).length },
    { label: "Trials answered", value: fmt.integer(total("answered")) },
    { label: "Flagged trials", value: fmt.integer(total("flagged")), note: "interrupted or mistimed" },
  ]);
}

function participantTable({ outline }, remove) {
  return table({
    caption: "Participants",
    rows: [],
    pageSize: 25,
    columns: [
      { key: "participant", label: "Number" },
      { key: "started_at", label: "Started", format: fmt.date },
      outline.orders > 1 && { key: "cell", label: "Order cell" },
      { key: "answered", label: "Answered", format: (answered) => `${answered} of ${outline.trials}` },
      { key: "flagged", label: "Flagged" },
      outline.blocks.at(-1).task === "debriefing" && {
        key: "strategy",
        label: "Strategy",
        render: ({ strategy }) => h("bdi", strategy ?? "–"),
      },
      {
        label: "",
        render: ({ participant }) =>
          button("Erase", () => remove(participant), {
            kind: "quiet",
            "aria-label": `Erase participant ${participant}`,
          }),
      },
    ],
  });
}

function analysisCard({ design, outline }, path, state) {
  const chosen = () => ({
    finished_only: state.values.finished_only,
    skip_flagged: state.values.skip_flagged,
  });
  const makeDatasets = async () => (await api.post(`${path}/datasets`, chosen())).datasets;
  const openDatasets = async () => navigate(`/datasets/${Object.values(await makeDatasets())[0]}`);
  const fit = (task) => async () => {
    try {
      navigate("/fit", { job: (await api.post(`${path}/fit`, { ...chosen(), task })).job });
    } catch (error) {
      if (error.status !== NEEDS_SETTINGS) throw error;
      // The experiment supplies no categories, so the researcher chooses them.
      navigate("/fit", { dataset: (await makeDatasets())[task] });
    }
  };
  const tasks = outline.blocks.map((block) => block.task);
  const hasWheel = tasks.includes("reconstruction");
  return card(
    "Analysis",
    h(
      "div",
      { class: "stack" },
      h(
        "div",
        { class: "row" },
        hasWheel && button("Fit the model", fit("reconstruction"), { kind: "primary" }),
        design.pairs.length > 0 &&
          button("Fit the choices", fit("choices"), { kind: hasWheel ? "" : "primary" }),
        button("Open as datasets", openDatasets),
        linkButton("All trials as CSV", api.url(`${path}/trials`, { format: "csv" }), { download: "" }),
      ),
      toolbar(
        checkbox({ label: "Only participants who finished", ...state.bind("finished_only") }),
        checkbox({ label: "Leave out flagged trials", ...state.bind("skip_flagged") }),
      ),
    ),
  );
}

function answersPane(view, experiment, path, state) {
  const results = pane(view);
  const bias = figure({
    title: "Reconstruction bias",
    caption: `Above zero, answers lean to the right. ${SPREAD}`,
  });
  const ratings = figure({ title: "Goodness ratings", caption: `The mean rating of each hue. ${SPREAD}` });
  const choices = figure({ title: "2AFC accuracy", caption: `Both orders of each pair together. ${SPREAD}` });
  const people = participantTable(experiment, remove);
  const analysis = analysisCard(experiment, path, state);
  let latest = null;
  const peopleCard = card(
    { title: "Participants", actions: [exportMenu(() => ({ result: latest, table: "participants" }))] },
    people,
  );
  const curves = columns();
  const comparison =
    experiment.same_pairs.length > 0 &&
    toolbar(
      select({
        label: "Compare the choices with",
        options: [
          { value: "", label: "nothing" },
          ...experiment.same_pairs.map(({ id, name, group }) => ({ value: id, label: `${name} (${group})` })),
        ],
        ...state.bind("compare"),
      }),
    );

  async function remove(participant) {
    const warning =
      "Their answers are erased for good. This experiment’s datasets go too, until you next fit it.";
    if (!(await confirmAction(`Erase participant ${participant}?`, warning, "Erase"))) return;
    await api.delete(`${path}/participants/${participant}`);
    refresh();
  }

  async function fetchAnswers(signal) {
    const other = experiment.same_pairs.find(({ id }) => id === state.values.compare);
    return Promise.all([
      api.get(`${path}/results`, {}, { signal }),
      other &&
        api
          .get(`/experiments/${other.id}/results`, {}, { signal })
          .then(({ choices }) => ({ label: `${other.name} (${other.group})`, choices })),
    ]);
  }

  let drawn = null;
  function draw([result, other]) {
    const content = JSON.stringify([result, other]);
    if (content === drawn) return;
    [drawn, latest] = [content, result];
    if (!result.participants.length) {
      return emptyState("No answers yet", "Open the link to take part. Answers appear here as they arrive.");
    }
    people.setRows(result.participants);
    setChildren(
      curves,
      result.bias.length > 0 && bias.show({ result, table: "bias", chart: biasChart(result) }),
      result.ratings.length > 0 && ratings.show({ result, table: "ratings", chart: ratingChart(result) }),
    );
    const { name, group } = experiment.design;
    const groups = [
      { label: other ? `${name} (${group})` : undefined, choices: result.choices },
      ...(other ? [other] : []),
    ];
    return [
      progressStats(result, experiment.outline),
      analysis,
      curves.childElementCount > 0 && curves,
      result.choices.length > 0 && [
        comparison,
        choices.show({ result, table: "choices", chart: choiceChart(groups) }),
      ],
      peopleCard,
    ];
  }

  const refresh = () => results.load(fetchAnswers, draw);
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
  view.signal.addEventListener("abort", () => clearInterval(timer));
  state.watch(refresh, ["compare"]);
  return results;
}

export default async function showExperiment(view, id) {
  const state = view.state({ finished_only: false, skip_flagged: false, compare: "" });
  const path = `/experiments/${encodeURIComponent(id)}`;
  const experiment = await api.get(path, {}, { signal: view.signal });
  const { design, outline } = experiment;

  async function remove() {
    const warning =
      "Its link, every answer and the datasets made from them are erased. This cannot be undone.";
    if (!(await confirmAction("Delete this experiment?", warning, "Delete"))) return;
    await api.delete(path);
    navigate("/experiments");
  }

  view.root.append(
    pageHeader(
      design.name,
      `${fmt.count(outline.trials, "trial")} for each participant, in about ${Math.ceil(outline.minutes)} min.`,
      button("Edit a copy", () => editCopy(design)),
      button("Delete", remove, { kind: "danger" }),
    ),
    h(
      "div",
      { class: "stack" },
      linkCard(experiment, path),
      answersPane(view, experiment, path, state),
      section("Design", `Seed ${design.seed}.`, outlineNotes(outline), outlineCards(experiment)),
    ),
  );
}
