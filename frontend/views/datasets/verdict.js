// What the importer says above its preview: that it is ready, what is wrong, or what it must ask.

import { button, fmt, h, notice } from "../../ui/index.js";
import { reasons } from "../../ui/refusals.js";
import { KINDS } from "./kinds.js";

const row = (...children) => h("div", { class: "verdict" }, children);

export const asksForKind = ({ kind, problem }) => !kind && problem?.startsWith("kind:");

function kindQuestion({ kinds }, setKind) {
  const offered = kinds.length ? kinds : Object.keys(KINDS);
  const doubt = kinds.length ? "Its columns fit more than one kind." : "Its headers do not tell.";
  const choice = (kind) =>
    h(
      "li",
      button(KINDS[kind].label, () => setKind(kind)),
      h("span", KINDS[kind].about),
    );
  return notice(
    "info",
    h("p", h("strong", "What does this file hold? "), doubt),
    h("ul", { class: "kind-choices" }, offered.map(choice)),
  );
}

function refusal({ problems, kind, kinds }, setKind, root) {
  const others = kind && !kinds.includes(kind) ? kinds : [];
  const offer = (other) => button(`Read as ${KINDS[other].label.toLowerCase()}`, () => setKind(other));
  return notice(
    "warning",
    h("p", h("strong", "Not ready to import")),
    reasons({ problems }, root),
    others.length > 0 && row(h("p", "Its columns look like another kind of data."), others.map(offer)),
  );
}

function publicData({ public: sources, other_datasets: others, known_settings: known }, addPublic) {
  const line = ({ title, credit, missing }) =>
    h(
      "li",
      h("strong", title),
      `, by ${credit}.`,
      missing.length > 0 && ` Its other files: ${missing.join(", ")}.`,
    );
  return notice(
    "info",
    row(
      h("p", "An import also adds the published files to your public data:"),
      !known && button("Only add them to the public data", addPublic),
    ),
    h("ul", { class: "notes" }, sources.map(line)),
    others.length > 0 && h("p", `It also makes ${others.map((name) => `“${name}”`).join(" and ")}.`),
  );
}

export function verdict(answer, { recognized, setKind, addPublic, keep, root }) {
  const published = answer.public.length > 0 && publicData(answer, addPublic);
  if (asksForKind(answer)) return [published, kindQuestion(answer, setKind)];
  if (answer.problem) return [refusal(answer, setKind, root), published];
  const ready = recognized
    ? "Chromalex knows this published data, and has filled in its settings."
    : `Ready, as ${KINDS[answer.kind].label.toLowerCase()}. Check the matches below.`;
  const label = `Import ${fmt.count(answer.result.rows, "row")}`;
  return [notice("good", row(h("p", ready), button(label, keep, { kind: "primary" }))), published];
}
