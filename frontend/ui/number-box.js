// A box for a number, which always ends up showing the number that is in use.

import { h } from "./dom.js";

// A narrower field is one of a row, and its message goes under the whole row.
const NARROW_PX = 150;

function wanted({ min, max }, whole) {
  const [low, high] = [min, max].map(Number.isFinite);
  const range = low && high ? ` from ${min} to ${max}` : low ? ` of ${min} or more` : high && ` up to ${max}`;
  return `Give a ${whole ? "whole " : ""}number${range || ""}.`;
}

/** If a press on a button or link is what left the box, its click would act on a number that was not meant. */
function dropPendingClick() {
  const controller = new AbortController();
  const options = { capture: true, signal: controller.signal };
  function drop(event) {
    controller.abort();
    if (!event.target.closest("button, a")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", drop, options);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => controller.abort(), options);
}

/** What is out of range gives way to the last value, with the reason. Any precision is fine unless `step` is whole. */
export function numberBox({ min, max, step, optional, placeholder, disabled }, onChange) {
  const whole = Number.isInteger(step);
  const box = h("input", {
    type: "number",
    min,
    max,
    step: step ?? "any",
    placeholder,
    disabled,
    required: !optional,
  });
  const note = h("p", { class: "unused", role: "alert" });
  let inUse = "";

  function refuse() {
    const refused = box.value ? `${box.value} was not used. ` : "";
    note.textContent = refused + wanted({ min, max }, whole);
    box.value = inUse;
    const field = box.closest(".field");
    if (field.offsetWidth < NARROW_PX) field.parentElement.after(note);
    else field.append(note);
    note.scrollIntoView({ block: "nearest" });
    dropPendingClick();
  }

  box.addEventListener("change", () => {
    const { badInput, valueMissing, rangeOverflow, rangeUnderflow } = box.validity;
    const value = box.value === "" ? null : box.valueAsNumber;
    if (badInput || valueMissing || rangeOverflow || rangeUnderflow || (whole && value % 1 !== 0))
      return refuse();
    note.remove();
    inUse = box.value;
    onChange?.(value);
  });
  box.setValue = (value) => {
    box.value = value ?? "";
    if (box.value !== inUse) note.remove();
    inUse = box.value;
  };
  return box;
}
