// A study: all its groups' links and answers, and their joint fit.

import { api } from "../../api.js";
import {
  button,
  checkboxes,
  columns,
  confirmAction,
  emptyState,
  fmt,
  h,
  href,
  linkButton,
  navigate,
  pageHeader,
  pane,
  renameButton,
  section,
} from "../../ui/index.js";
import { valuesOf } from "../design/settings.js";
import { analysisCard, filterOf, NO_FILTER, withFilters } from "./analysis.js";
import { answerFigures, COMPARED_TABLES, progressStats } from "./answers.js";
import { fetchInteraction, interactionCard } from "./interaction.js";
import { linkCard, loopbackNote } from "./link.js";
import { outlineCards, outlineNotes } from "./outline.js";
import { paymentPane } from "./payment.js";
import { fetchOrSayGone, keepPolling, livePane } from "./polling.js";
import { editCopy } from "./setup.js";

const groupLink = ({ id, design }, query) =>
  h("a", { href: href(`/experiments/${id}`, query) }, h("bdi", design.group));

function answersOfAll(view, { id, groups }) {
  const names = groups.map(({ design }) => design.group);
  const state = view.state({ ...NO_FILTER, groups: names });
  const results = pane(view);
  const fitted =
    groups.length > 2 && checkboxes({ label: "Groups to fit", options: names, ...state.bind("groups") });
  const analysis = analysisCard(groups[0], `/studies/${id}`, state, fitted);
  // The test and the joint figures are for two groups. Of more, any two are compared on a group's own page.
  const isPair = groups.length === 2 && groups[0].design.pairs.length > 0;
  const isShared = (table) => isPair && COMPARED_TABLES.includes(table);
  const drawShared = answerFigures(isShared);
  const drawOwn = groups.map(() => answerFigures((table) => !isShared(table) && table !== "best_examples"));

  async function fetchAnswers(signal) {
    const filter = filterOf(state);
    const [test, ...answers] = await Promise.all([
      isPair && fetchInteraction(`/experiments/${groups[0].id}`, { other: groups[1].id, ...filter }, signal),
      ...groups.map(async ({ id, design }) => ({
        label: design.group,
        result: await api.get(`/experiments/${id}/results`, filter, { signal }),
      })),
    ]);
    return { test, answers, filter };
  }

  function draw({ test, answers, filter }) {
    if (answers.every(({ result }) => !result.participants.length)) {
      return emptyState("No answers yet", "Share each group’s link. Answers appear here as they arrive.");
    }
    const labels = answers.map(({ label }) => label);
    const own = (group, place) =>
      section(
        groupLink(group, filter),
        null,
        progressStats(answers[place].result, group, filter),
        drawOwn[place]([answers[place]]),
      );
    return [analysis, test && interactionCard(test, labels), drawShared(answers), groups.map(own)];
  }

  const refresh = livePane(view, results, fetchAnswers, draw);
  state.watch(refresh, Object.keys(NO_FILTER));
  return Object.assign(results, { refresh, state });
}

export default async function showStudy(view) {
  const path = `/studies/${encodeURIComponent(view.params.id)}`;
  const fetchStudy = () => fetchOrSayGone(view, path);
  const study = await fetchStudy();
  // A dataset's link may have a group's id here. That page says so if there is no such group either.
  if (!study) return location.replace(href(`/experiments/${encodeURIComponent(view.params.id)}`));
  const { groups } = study;
  const answers = answersOfAll(view, study);
  const links = new Map(
    groups.map((group) => [group.id, linkCard(group, withFilters(groupLink(group), answers.state))]),
  );

  async function remove() {
    const warning =
      "Every group’s link and answers, and the datasets and fits made from them, are erased. This cannot be undone.";
    if (!(await confirmAction("Delete this study?", warning, "Delete"))) return;
    await api.delete(path);
    navigate("/experiments");
  }

  const update = (now) => now?.groups.forEach((group) => links.get(group.id)?.update(group));
  // The answers' pane reports a failure.
  keepPolling(view, () => fetchStudy().then(update, () => {}));
  view.root.append(
    pageHeader(
      study.name,
      `${fmt.count(groups.length, "group")} with one design. Open a group to see its participants.`,
      // After a pilot, the sample size is read again there.
      study.designed_from?.b && linkButton("Open in Design", href("/design", valuesOf(study.designed_from))),
      linkButton("Add a group", href("/experiments/new", { study: study.id })),
      renameButton("study", study.name, path, () => location.reload()),
      button("Edit a copy", async () => editCopy((await api.get(path)).groups, study.designed_from)),
      button("Delete", remove, { kind: "danger" }),
    ),
    h(
      "div",
      { class: "stack" },
      columns([...links.values()]),
      loopbackNote(),
      answers,
      paymentPane(view, study, answers.refresh),
      section("Design", null, outlineNotes(groups[0].outline), outlineCards(groups[0])),
    ),
  );
}
