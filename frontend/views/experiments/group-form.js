// One group's own settings: its name, language, words and places.

import { api } from "../../api.js";
import { card, h, toolbar } from "../../ui/index.js";
import { PRESETS } from "../design/settings.js";
import { languagePath } from "../languages/ids.js";
import { groupControls, textControls } from "./fields.js";
import { binder } from "./forms.js";

export const GROUP_FIELDS = ["group", "language", "terms", "naming_terms", "max_participants", "texts"];

/** The group can be renamed, but its fit keeps the language that its pairs were chosen for. */
function designedFor(id) {
  if (!id) return null;
  const hint = h("p", { class: "hint" });
  const say = (name) => hint.append("Its pairs were chosen for speakers of ", h("bdi", name), ".");
  const preset = PRESETS.find(({ value }) => value === id);
  if (preset) say(preset.label);
  else
    api.get(languagePath(id)).then(
      ({ name }) => say(name),
      () => say("a language that has been deleted"),
    );
  return hint;
}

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
  const heading = h("bdi", title());
  const form = card(
    { title: heading, actions },
    h(
      "div",
      { class: "stack" },
      designedFor(own().designed_for),
      toolbar(name, language, places),
      toolbar(terms),
      textControls(texts.bind),
    ),
  );
  function refresh() {
    heading.textContent = title();
    fields.refresh();
    texts.refresh();
  }
  return Object.assign(form, { refresh });
}
