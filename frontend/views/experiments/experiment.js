// One experiment: its link, its answers and its design.

import { api } from "../../api.js";
import {
  button,
  confirmAction,
  fmt,
  h,
  href,
  linkButton,
  navigate,
  pageHeader,
  renameButton,
  section,
} from "../../ui/index.js";
import { withFilters } from "./analysis.js";
import { answersPane } from "./answers.js";
import { linkCard, loopbackNote } from "./link.js";
import { outlineCards, outlineNotes } from "./outline.js";
import { paymentPane } from "./payment.js";
import { fetchOrSayGone, keepPolling } from "./polling.js";
import { editCopy } from "./setup.js";

export default async function showExperiment(view, id) {
  const path = `/experiments/${encodeURIComponent(id)}`;
  const fetchGroup = () => fetchOrSayGone(view, path);
  const experiment = await fetchGroup();
  if (!experiment) return;
  const study = await api.get(`/studies/${experiment.study_id}`, {}, { signal: view.signal });
  const { design, outline } = experiment;
  const alone = study.groups.length === 1;
  const link = linkCard(experiment, "Participants’ link");
  const answers = answersPane(view, experiment, path);

  async function remove() {
    const joint = alone ? "" : ", the study’s joint ones too,";
    const warning = `Its link, every answer, and the datasets and fits made from them${joint} are erased. This cannot be undone.`;
    if (!(await confirmAction(`Delete this ${alone ? "study" : "group"}?`, warning, "Delete"))) return;
    await api.delete(path);
    navigate(alone ? "/experiments" : `/studies/${study.id}`);
  }

  // The answers' pane reports a failure.
  keepPolling(view, () =>
    fetchGroup().then(
      (now) => now && link.update(now),
      () => {},
    ),
  );
  view.root.append(
    pageHeader(
      experiment.name,
      `${fmt.count(outline.trials, "trial")} for each participant, in about ${Math.ceil(outline.minutes)} min.`,
      alone
        ? linkButton("Add a group", href("/experiments/new", { study: study.id }))
        : withFilters(linkButton("All groups", href(`/studies/${study.id}`)), answers.state),
      alone && renameButton("study", study.name, `/studies/${study.id}`, () => location.reload()),
      button("Edit a copy", async () => editCopy([await api.get(path)], study.designed_from)),
      button("Delete", remove, { kind: "danger" }),
    ),
    h(
      "div",
      { class: "stack" },
      link,
      loopbackNote(),
      answers,
      alone && paymentPane(view, study, answers.refresh),
      section("Design", `Seed ${design.seed}.`, outlineNotes(outline), outlineCards(experiment)),
    ),
  );
}
