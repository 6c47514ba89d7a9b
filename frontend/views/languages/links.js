// The links from a language's page, which carry what its controls say.

import { h, href, linkButton, setChildren } from "../../ui/index.js";
import { languagePath } from "./ids.js";
import { changedFields, mapFields, prefixed, SCORING, sharedRules } from "./settings.js";

const COMPARISONS = { step: 1, against: "", peers: "", terms: "", index: "ari", among: [] };

export function pageLinks(state, id) {
  const shared = () => changedFields(state.values, { ...SCORING, ...COMPARISONS });
  const rulesFor = (other) => (other.same_rules === false ? {} : sharedRules(other.id, state.values));
  const row = h("div", { class: "row" });

  /** Without `b`, it is the optimum for the language's own colors and number of terms. */
  const compare = (b, rules = {}) =>
    href("/compare", {
      a: id,
      b: b || undefined,
      ...prefixed(mapFields(state.values), "a_"),
      ...prefixed(rules, "b_"),
      ...changedFields(state.values, SCORING),
    });
  const comparePeer = (peer) => compare(peer.id, rulesFor(peer));

  return {
    compare,
    comparePeer,

    /** Another language's page, under the same rules. */
    peer: (other) => href(languagePath(other.id), { ...rulesFor(other), ...shared() }),

    /** The same language on other colors. */
    part: (part) => href(languagePath(part), { ...mapFields(state.values), ...shared() }),

    /** The header's buttons. `neighbor` is a language to offer a comparison with. */
    buttons(neighbor) {
      const settings = mapFields(state.values);
      const { speaker, ...rules } = settings;
      setChildren(
        row,
        neighbor && linkButton(`Compare with ${neighbor.name}`, comparePeer(neighbor)),
        linkButton(
          neighbor && !state.values.against ? "Compare with its optimum" : "Compare",
          compare(state.values.against),
        ),
        linkButton("Predict memory bias", href("/predict", { language: id, ...settings })),
        // Efficiency is scored on the answers, so the rules of a mode map have no part in it.
        linkButton(
          Object.keys(rules).length ? "Efficiency of all its answers" : "Efficiency",
          href("/efficiency", { language: id, speaker }),
        ),
      );
      return row;
    },
  };
}
