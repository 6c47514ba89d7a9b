// The button that renames something stored.

import { api } from "../api.js";
import { button, dialog } from "./actions.js";
import { textInput } from "./controls.js";
import { h } from "./dom.js";

function rename(what, name, path, onRenamed) {
  const field = textInput({ label: "Name", value: name, maxLength: 200 });
  const input = Object.assign(field.querySelector("input"), { required: true, pattern: ".*\\S.*" });
  async function save(event) {
    event.preventDefault();
    if (!input.reportValidity()) return;
    await api.patch(path, { name: input.value });
    box.close();
    await onRenamed();
  }
  const submit = button("Rename", save, { kind: "primary", type: "submit" });
  const box = dialog(`Rename this ${what}`, h("form", { class: "stack" }, field, h("div", submit)));
  input.focus();
  input.select();
}

/** `what` is its noun, and `path` takes the new `name` by PATCH. */
export const renameButton = (what, name, path, onRenamed) =>
  button("Rename", () => rename(what, name, path, onRenamed));
