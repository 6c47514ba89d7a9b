// The fit of a 2AFC study of two languages, in the space of its colors.

import { api } from "../../api.js";
import {
  card,
  columns,
  emptyState,
  exportMenu,
  figure,
  fmt,
  h,
  href,
  linkButton,
  noteList,
  notice,
  pageHeader,
  pane,
  stats,
  table,
  useStyles,
} from "../../ui/index.js";
import { studyLink } from "../datasets/kinds.js";
import { levelOf } from "./conditions.js";
import { mark } from "./findings.js";

useStyles(new URL("./fit.css", import.meta.url));

const MODELS = {
  null: "ΔE alone",
  baseline: "Baseline: ΔE, lightness and drift",
  named: "Baseline and its own language",
  swapped: "Baseline and the other language",
  saturated: "An accuracy for each pair",
};

function findingCard(result) {
  const [finding] = result.findings;
  const element = card(
    {
      title: "Does each group follow its own language?",
      actions: [exportMenu({ result, table: "findings", name: "Findings" })],
    },
    h("ul", { class: "fit-sentences" }, h("li", mark(finding.answer), h("p", finding.text))),
    columns(
      result.language.length > 0 &&
        figure({
          result,
          name: "language",
          table: "language",
          title: "Own language against the other",
          caption: `The RMS accuracy that follows a group’s own language, less that which follows the other’s, with its ${levelOf(result)} interval. Whatever the groups share would favor the same language in both, so a yes needs both above 0.`,
        }),
      figure({
        result,
        name: "differences",
        table: "differences",
        title: "The groups’ difference, pair by pair",
        caption:
          "Each point is a pair in one order, with its standard error between subjects, beyond what ΔE and lightness explain. If language matters, the points rise to the right.",
      }),
    ),
  );
  element.classList.add("fit-card", "fit-question");
  return element;
}

const modelsCard = (result) =>
  card(
    { title: "Models", actions: [exportMenu({ result, table: "fits", name: "Models" })] },
    table({
      caption: "Models",
      rows: result.fits,
      columns: [
        { key: "group", label: "Group" },
        { key: "model", label: "Model", format: (name) => MODELS[name] },
        {
          key: "cv_gain",
          label: "Held-out gain",
          format: (gain, { model }) => (model === "baseline" ? "–" : fmt.signed(gain, 1)),
        },
        {
          key: "cv_gain_se",
          label: "SE",
          format: (se, { model }) => (model === "baseline" ? "–" : fmt.fixed(se, 1)),
        },
        { key: "memory_sd", label: "Memory SD (ΔE)", format: (sd) => fmt.fixed(sd, 1) },
      ],
    }),
    h(
      "p",
      { class: "hint" },
      "The gain is in log likelihood over the baseline, which needs no categories, with each subject scored by a fit to the others. Memory SDs are tried from 1, where the categories do nothing, to 64, so either end is only a limit.",
    ),
  );

/** The study's name and the way back to it, unless the trials were uploaded. */
async function source({ provenance: { request } }) {
  const { name } = await api.get(`/datasets/${encodeURIComponent(request.dataset)}`).catch(() => ({}));
  const study = studyLink(request.dataset);
  return (
    name &&
    h(
      "p",
      { class: "muted" },
      "Fitted to ",
      h("bdi", name),
      ". ",
      study && [
        h("a", { href: study }, "Open its study"),
        " for the crossover test, which Design plans for.",
      ],
    )
  );
}

async function draw(result) {
  return [
    await source(result),
    findingCard(result),
    result.notes.length > 0 && notice("warning", noteList(result.notes)),
    stats(
      result.groups.map(({ group, language, subjects, trials, accuracy }) => ({
        label: group === language.name ? group : `${group}, fitted with ${language.name}`,
        value: fmt.count(subjects, "subject"),
        note: `${fmt.count(trials, "trial")}, ${fmt.percent(accuracy)} correct`,
      })),
    ),
    modelsCard(result),
    figure({
      result,
      name: "accuracy",
      table: "pairs",
      title: "Fit check",
      caption:
        "Each point is a pair in one order, in its target’s color, with its standard error between subjects.",
      patient: true,
    }),
  ];
}

export default async function pairFit(view) {
  const state = view.state({ job: "" });
  const { job } = state.values;
  const results = pane(view);
  view.root.append(
    pageHeader(
      "Fit of a 2AFC study",
      "Whether each group’s answers follow the language that its pairs were designed from, with the model that chose them.",
    ),
    results,
  );
  if (job) return results.job(job, draw, { onSubmit: ({ id }) => state.set({ job: id }) });
  results.show(
    emptyState(
      "No study has been chosen",
      "Open a study of color pairs under Run a study, and press Fit the groups together.",
      linkButton("Go to the studies", href("/experiments")),
    ),
  );
}
