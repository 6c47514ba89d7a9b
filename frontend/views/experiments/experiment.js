// One experiment: its link, its answers and its design.

import { api } from "../../api.js";
import {
  button,
  card,
  codeBlock,
  confirmAction,
  fmt,
  h,
  linkButton,
  navigate,
  pageHeader,
  section,
  setChildren,
} from "../../ui/index.js";
import { answersPane } from "./answers.js";
import { linkBadge } from "./list.js";
import { outlineCards, outlineNotes } from "./outline.js";
import { editCopy } from "./setup.js";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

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
        h("span", { class: "hint" }, "A closed link admits nobody new. Whoever has begun can finish."),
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

export default async function showExperiment(view, id) {
  const path = `/experiments/${encodeURIComponent(id)}`;
  const experiment = await api.get(path, {}, { signal: view.signal });
  const { design, outline } = experiment;

  async function remove() {
    const warning =
      "Its link, every answer, and the datasets and fits made from them are erased. This cannot be undone.";
    if (!(await confirmAction("Delete this experiment?", warning, "Delete"))) return;
    await api.delete(path);
    navigate("/experiments");
  }

  view.root.append(
    pageHeader(
      experiment.name,
      `${fmt.count(outline.trials, "trial")} for each participant, in about ${Math.ceil(outline.minutes)} min.`,
      button("Edit a copy", () => editCopy(design)),
      button("Delete", remove, { kind: "danger" }),
    ),
    h(
      "div",
      { class: "stack" },
      linkCard(experiment, path),
      answersPane(view, experiment, path),
      section("Design", `Seed ${design.seed}.`, outlineNotes(outline), outlineCards(experiment)),
    ),
  );
}
