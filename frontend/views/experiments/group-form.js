// One group's own settings: its name, language, words and places.

import { card, h, toolbar } from "../../ui/index.js";
import { groupControls, textControls } from "./fields.js";
import { binder } from "./forms.js";

export const GROUP_FIELDS = ["group", "language", "terms", "naming_terms", "max_participants", "texts"];

/** `own()` is what was set for this group, over `usual()`. Call `refresh()` when either has changed.
 * `place` is the group's among those of a new study. */
export function groupForm({ title, actions, place, usual, own, onChange }) {
  const prefixes = ["", "design.", `groups.${place}.`];
  const change = (key, value) => onChange({ ...own(), [key]: value });
  const fields = binder(() => ({ ...usual(), ...own() }), change, prefixes);
  const texts = binder(
    () => ({ ...usual().texts, ...own().texts }),
    (key, text) => change("texts", { ...own().texts, [key]: text }),
    prefixes.map((prefix) => `${prefix}texts.`),
  );
  const [name, language, places, ...terms] = groupControls(fields.bind);
  const form = card(
    { title, actions },
    h("div", { class: "stack" }, toolbar(name, language, places), toolbar(terms), textControls(texts.bind)),
  );
  function refresh() {
    fields.refresh();
    texts.refresh();
  }
  return Object.assign(form, { refresh });
}
