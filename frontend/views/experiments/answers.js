// An experiment's answers as they arrive, and the way to their fit.

import { api } from "../../api.js";
import {
  badge,
  button,
  card,
  columns,
  confirmAction,
  emptyState,
  exportMenu,
  figure,
  fmt,
  h,
  pane,
  select,
  setChildren,
  stats,
  swatch,
  table,
} from "../../ui/index.js";
import { analysisCard, filterOf, NO_FILTER } from "./analysis.js";
import { fetchInteraction, interactionCard } from "./interaction.js";
import { livePane } from "./polling.js";

export const COMPARED_TABLES = ["choices", "sets"];
export const ERASURE =
  "Their answers are erased for good. So are the group’s and the study’s datasets and fits made since they enrolled, which hold copies. Files that you exported, and backups, are not touched.";

export function progressStats({ participants }, { design, outline }, { skip_flagged, max_failed_checks }) {
  const total = (key) => participants.reduce((sum, row) => sum + row[key], 0);
  const count = (test) => participants.filter(test).length;
  const failing = (most) => count((row) => row.failed_checks > most);
  return stats([
    {
      label: "Participants",
      value: participants.length,
      note: total("lapsed") > 0 && `${total("lapsed")} lapsed`,
    },
    { label: "Finished", value: count((row) => row.answered === outline.trials) },
    design.attention_checks > 0 && {
      label: "Failed a check",
      value: failing(0),
      note: max_failed_checks === null ? "included" : `${failing(max_failed_checks)} left out`,
    },
    { label: "Trials answered", value: fmt.integer(total("answered")) },
    {
      label: "Flagged trials",
      value: fmt.integer(total("flagged")),
      note: `interrupted or mistimed: ${skip_flagged ? "left out" : "included"}`,
    },
  ]);
}

function participantTable({ design, outline }, remove) {
  return table({
    caption: "Participants",
    rows: [],
    pageSize: 25,
    columns: [
      { key: "participant", label: "Number" },
      { key: "started_at", label: "Started", format: (at) => h("span", { class: "nowrap" }, fmt.date(at)) },
      outline.orders > 1 && { key: "cell", label: "Order cell" },
      {
        key: "answered",
        label: "Answered",
        format: (answered, { lapsed }) =>
          h(
            "span",
            { class: "nowrap" },
            lapsed && [badge("lapsed"), " "],
            `${answered} of ${outline.trials}`,
          ),
      },
      { key: "flagged", label: "Flagged" },
      design.attention_checks > 0 && {
        key: "failed_checks",
        label: "Checks failed",
        format: (failed, { checks }) => `${failed} of ${checks}`,
      },
      { key: "gamut", label: "Display gamut" },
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

function bestExamples(result) {
  const color = ({ hex, color }) => h("span", { class: "nowrap" }, swatch(hex), ` ${color}`);
  return card(
    { title: "Best examples", actions: [exportMenu({ result, table: "best_examples" })] },
    table({
      caption: "Best examples",
      rows: result.best_examples,
      pageSize: 8,
      columns: [
        { key: "term", label: "Term", format: (term) => h("bdi", term) },
        { label: "Color", render: color },
        { key: "trials", label: "Chosen" },
        { key: "share", label: "Share", format: fmt.percent },
      ],
    }),
  );
}

/** Returns a function that draws each table with answers, from [{label, result}] for one or two groups. */
export function answerFigures(isWanted = () => true) {
  const frame = (title, caption) =>
    figure({ title, caption: `${caption} Bars are standard errors between participants.` });
  const figures = {
    bias: frame("Reconstruction bias", "Above zero, answers lean toward the hues on the right."),
    ratings: frame("Goodness ratings", "Each term is drawn in its best-rated color."),
    naming: figure({
      title: "Naming",
      caption:
        "The commonest terms, each in a color that it was given most. A word’s spellings are merged, as in the datasets and the fit.",
    }),
    choices: frame("2AFC accuracy by pair", "Both orders together; the pairs are listed under Design."),
    sets: frame("2AFC accuracy by set", "A language effect shows as groups that differ in opposite ways."),
  };
  const grid = columns();
  return (answers) => {
    const [{ result }, second] = answers;
    const answered = Object.keys(figures).filter((table) => isWanted(table) && result[table].length);
    function show(table) {
      const compared = second && COMPARED_TABLES.includes(table);
      const options = compared ? { other: second.result, names: answers.map(({ label }) => label) } : {};
      const sources = (compared ? answers : [{ result }]).map((each) => ({ ...each, table }));
      return figures[table].show({ result, name: table, options, sources });
    }
    const examples = isWanted("best_examples") && result.best_examples.length > 0;
    setChildren(grid, answered.map(show), examples && bestExamples(result));
    return grid.hasChildNodes() && grid;
  };
}

function comparisonControl(others, state) {
  const options = [
    { value: "", label: "nothing" },
    // The groups of one study share the start of their names.
    ...others.map(({ id, name, group }) => ({
      value: id,
      label: group === "all" ? name : `${group}, of ${name.replace(` (${group})`, "")}`,
    })),
  ];
  return (
    others.length > 0 && select({ label: "Compare the choices with", options, ...state.bind("compare") })
  );
}

export function answersPane(view, experiment, path) {
  const otherGroups = experiment.same_pairs.filter(({ group }) => group !== experiment.design.group);
  const compare = otherGroups.length === 1 ? otherGroups[0].id : "";
  const state = view.state({ ...NO_FILTER, compare });
  const results = pane(view);
  const drawFigures = answerFigures();
  const analysis = analysisCard(experiment, path, state, comparisonControl(experiment.same_pairs, state));
  const people = participantTable(experiment, erase);
  const peopleMenu = exportMenu(() => ({ result: shown.answers[0].result, table: "participants" }));
  const peopleCard = card({ title: "Participants", actions: [peopleMenu] }, people);
  let shown = null;

  async function erase(participant) {
    if (!(await confirmAction(`Erase participant ${participant}?`, ERASURE, "Erase"))) return;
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
    const { test, answers, filter } = (shown = fetched);
    const [{ result }] = answers;
    if (!result.participants.length) {
      return emptyState("No answers yet", "Open the link to take part. Answers appear here as they arrive.");
    }
    people.setRows(result.participants);
    return [
      progressStats(result, experiment, filter),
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

  const refresh = livePane(view, results, fetchAnswers, draw);
  state.watch(refresh);
  return Object.assign(results, { refresh, state });
}
