// An experiment's answers as they arrive, and the way to their fit.

import { api } from "../../api.js";
import {
  button,
  card,
  checkbox,
  columns,
  confirmAction,
  emptyState,
  exportMenu,
  figure,
  fmt,
  h,
  linkButton,
  navigate,
  pane,
  select,
  setChildren,
  stats,
  table,
  toolbar,
} from "../../ui/index.js";
import { fetchInteraction, interactionCard } from "./interaction.js";

const NEEDS_SETTINGS = 422;
const REFRESH_MS = 4000;

const filterOf = ({ values: { finished_only, skip_flagged } }) => ({ finished_only, skip_flagged });

function progressStats({ participants }, { trials, capacity }, { skip_flagged }) {
  const total = (key) => participants.reduce((sum, row) => sum + row[key], 0);
  return stats([
    { label: "Participants", value: participants.length, note: `of at most ${fmt.integer(capacity)}` },
    { label: "Finished", value: participants.filter((row) => row.answered === trials).length },
    { label: "Trials answered", value: fmt.integer(total("answered")) },
    {
      label: "Flagged trials",
      value: fmt.integer(total("flagged")),
      note: `interrupted or mistimed: ${skip_flagged ? "left out" : "included"}`,
    },
  ]);
}

function participantTable({ outline }, remove) {
  return table({
    caption: "Participants",
    rows: [],
    pageSize: 25,
    columns: [
      { key: "participant", label: "Number" },
      { key: "started_at", label: "Started", format: (at) => h("span", { class: "nowrap" }, fmt.date(at)) },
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

function analysisCard({ design, outline, same_pairs }, path, state) {
  const chosen = () => filterOf(state);
  const makeDatasets = async () => (await api.post(`${path}/datasets`, chosen())).datasets;
  const openDatasets = async () => navigate(`/datasets/${Object.values(await makeDatasets())[0]}`);
  const fit = (task) => async () => {
    try {
      navigate("/fit", { job: (await api.post(`${path}/fit`, { ...chosen(), task })).job });
    } catch (error) {
      if (error.status !== NEEDS_SETTINGS) throw error;
      // The Fit view gives the reason, beside the settings that can mend it.
      const datasets = await makeDatasets();
      navigate("/fit", { dataset: datasets[task], ratings: datasets.ratings });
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
        design.pairs.length > 0 && button("Fit the choices", fit("choices")),
        button("Open as datasets", openDatasets),
        linkButton("All trials as CSV", api.url(`${path}/trials`, { format: "csv" }), { download: "" }),
      ),
      toolbar(
        comparisonControl(same_pairs, state),
        checkbox({ label: "Only participants who finished", ...state.bind("finished_only") }),
        checkbox({ label: "Leave out flagged trials", ...state.bind("skip_flagged") }),
      ),
    ),
  );
}

/** Returns a function that draws each table with answers, from [{label, result}] for one or two groups. */
function answerFigures() {
  const frame = (title, caption) =>
    figure({ title, caption: `${caption} Bars are standard errors between participants.` });
  const figures = {
    bias: frame("Reconstruction bias", "Above zero, answers lean toward the hues on the right."),
    ratings: frame("Goodness ratings", "Each term is drawn in its best-rated color."),
    choices: frame("2AFC accuracy by pair", "Both orders together; the pairs are listed under Design."),
    sets: frame("2AFC accuracy by set", "A language effect shows as groups that differ in opposite ways."),
  };
  const grid = columns();
  return (answers) => {
    const [{ result }, second] = answers;
    const answered = Object.keys(figures).filter((table) => result[table].length);
    function show(table) {
      const compared = second && ["choices", "sets"].includes(table);
      const options = compared ? { other: second.result, names: answers.map(({ label }) => label) } : {};
      const sources = (compared ? answers : [{ result }]).map((each) => ({ ...each, table }));
      return figures[table].show({ result, name: table, options, sources });
    }
    setChildren(grid, answered.map(show));
    return answered.length > 0 && grid;
  };
}

function comparisonControl(others, state) {
  const options = [
    { value: "", label: "nothing" },
    ...others.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return (
    others.length > 0 && select({ label: "Compare the choices with", options, ...state.bind("compare") })
  );
}

export function answersPane(view, experiment, path) {
  const otherGroups = experiment.same_pairs.filter(({ group }) => group !== experiment.design.group);
  const compare = otherGroups.length === 1 ? otherGroups[0].id : "";
  const state = view.state({ finished_only: false, skip_flagged: true, compare });
  const results = pane(view);
  const drawFigures = answerFigures();
  const analysis = analysisCard(experiment, path, state);
  const people = participantTable(experiment, erase);
  const peopleMenu = exportMenu(() => ({ result: shown.answers[0].result, table: "participants" }));
  const peopleCard = card({ title: "Participants", actions: [peopleMenu] }, people);
  let shown = null;

  async function erase(participant) {
    const warning =
      "Their answers are erased for good. So are this experiment’s datasets and fits made since they enrolled, which hold copies. Files that you exported, and backups, are not touched.";
    if (!(await confirmAction(`Erase participant ${participant}?`, warning, "Erase"))) return;
    await api.delete(`${path}/participants/${participant}`);
    refresh();
  }

  async function fetchAnswers(signal) {
    const other = experiment.same_pairs.find(({ id }) => id === state.values.compare);
    const sides = [{ ...experiment, group: experiment.design.group }, other].filter(Boolean);
    const labelOf = ({ name, group }) => (other?.group === experiment.design.group ? name : group);
    const resultOf = ({ id }) => api.get(`/experiments/${id}/results`, filterOf(state), { signal });
    const [test, ...answers] = await Promise.all([
      other && fetchInteraction(path, { other: other.id, ...filterOf(state) }, signal),
      ...sides.map(async (side) => ({ label: labelOf(side), result: await resultOf(side) })),
    ]);
    return { test, answers, filter: filterOf(state) };
  }

  function draw(fetched) {
    if (JSON.stringify(fetched) === JSON.stringify(shown)) return;
    const { test, answers, filter } = (shown = fetched);
    const [{ result }] = answers;
    if (!result.participants.length) {
      return emptyState("No answers yet", "Open the link to take part. Answers appear here as they arrive.");
    }
    people.setRows(result.participants);
    return [
      progressStats(result, experiment.outline, filter),
      analysis,
      test &&
        interactionCard(
          test,
          answers.map(({ label }) => label),
        ),
      drawFigures(answers),
      peopleCard,
    ];
  }

  const refresh = () => results.load(fetchAnswers, draw);
  // Fetched outside the pane, which would otherwise look busy every few seconds.
  const poll = () => fetchAnswers(view.signal).then((answers) => results.load(() => answers, draw), refresh);
  const timer = setInterval(() => document.hidden || poll(), REFRESH_MS);
  view.signal.addEventListener("abort", () => clearInterval(timer));
  state.watch(refresh, ["compare", "finished_only", "skip_flagged"]);
  return results;
}
