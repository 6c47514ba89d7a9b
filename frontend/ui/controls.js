// Labelled inputs. Each takes {label, value, onChange, hint, disabled} and has setValue(value).
// `field` names the request's fields that a control sets, apart by spaces, so that a refusal is shown beside it.

import { h, uniqueId } from "./dom.js";
import { numberBox } from "./number-box.js";

const LOG_STEPS = 200;

const asOption = (option) =>
  option?.constructor === Object ? option : { value: option, label: String(option) };

function control(element, { value, subscribe, hint, field: names }, setValue) {
  if (names) element.dataset.field = names;
  if (hint) {
    const id = uniqueId("hint");
    element.append(h("p", { class: "hint", id }, hint));
    (element.matches("fieldset") ? element : element.querySelector("input, select, textarea")).setAttribute(
      "aria-describedby",
      id,
    );
  }
  setValue(value);
  subscribe?.(setValue);
  return Object.assign(element, { setValue });
}

function field({ label, disabled = false }, input, beside) {
  Object.assign(input, { id: uniqueId("field"), disabled });
  return h(
    "div",
    { class: "field" },
    h("div", { class: "field-head" }, h("label", { for: input.id }, label), beside),
    input,
  );
}

export function numberInput(props) {
  const box = numberBox(props, props.onChange);
  return control(field(props, box), props, box.setValue);
}

/** A slider, with a box for typing an exact value. With `log`, equal moves are equal ratios; with `open`, the box may pass `max`. */
export function slider(props) {
  const { label, min, max, step = 1, log, open, unit, disabled, onChange } = props;
  const toValue = (position) =>
    log ? Number((min * (max / min) ** (position / LOG_STEPS)).toPrecision(3)) : position;
  const toPosition = (value) => (log ? (LOG_STEPS * Math.log(value / min)) / Math.log(max / min) : value);
  const range = h("input", { type: "range", ...(log ? { min: 0, max: LOG_STEPS } : { min, max, step }) });
  const box = numberBox({ min, max: open ? undefined : max, step: log ? undefined : step, disabled }, change);
  box.ariaLabel = `${label}, exact value`;
  range.addEventListener("input", () => change(toValue(range.valueAsNumber)));
  function setValue(value) {
    const exact = typeof value !== "number" || Number.isInteger(value) || value === box.valueAsNumber;
    box.setValue(exact ? value : Number(value.toPrecision(4)));
    if (toValue(range.valueAsNumber) !== value) range.value = toPosition(value);
    range.ariaValueText = `${value} ${unit ?? ""}`.trim();
  }
  function change(value) {
    setValue(value);
    onChange?.(value);
  }
  return control(field(props, range, h("span", { class: "readout" }, box, unit)), props, setValue);
}

/** Reports on Enter or on leaving the box; with `live`, on every key. */
export function textInput(props) {
  const { placeholder, multiline, rows = 4, live, maxLength, onChange } = props;
  const input = h(multiline ? "textarea" : "input", {
    placeholder,
    maxlength: maxLength,
    spellcheck: "false",
    ...(multiline ? { rows } : { type: "text" }),
  });
  input.addEventListener(live ? "input" : "change", () => onChange?.(input.value));
  return control(field(props, input), props, (value) => (input.value = value ?? ""));
}

export function fileInput(props) {
  const { accept, multiple, onChange } = props;
  const input = h("input", { type: "file", accept, multiple });
  input.addEventListener(
    "change",
    () => input.files.length && onChange?.(multiple ? [...input.files] : input.files[0]),
  );
  return control(field(props, input), props, () => (input.value = ""));
}

export function select(props) {
  const input = h("select");
  let options = [];
  let current = props.value;
  function setValue(value) {
    current = value;
    input.selectedIndex = value === undefined ? 0 : options.findIndex((option) => option.value === value);
  }
  function setOptions(given) {
    const groups = Map.groupBy(given.map(asOption), (option) => option.group);
    options = [...groups.values()].flat();
    input.replaceChildren();
    for (const [group, members] of groups) {
      const items = members.map(({ value, label, disabled }) =>
        h("option", { value: String(value), disabled }, label ?? value),
      );
      input.append(...(group ? [h("optgroup", { label: group }, items)] : items));
    }
    setValue(current);
  }
  input.addEventListener("change", () => {
    current = options[input.selectedIndex].value;
    props.onChange?.(current);
  });
  setOptions(props.options ?? []);
  return Object.assign(control(field(props, input), props, setValue), { setOptions });
}

function choices(props, type, className, report, isChosen) {
  const options = props.options.map(asOption);
  const name = uniqueId("choice");
  const inputs = options.map(({ disabled }) => h("input", { type, name, disabled }));
  const chosen = () => options.filter((_, index) => inputs[index].checked).map((option) => option.value);
  const element = h(
    "fieldset",
    { class: "field", disabled: props.disabled, onchange: () => props.onChange?.(report(chosen())) },
    h("legend", props.label),
    h(
      "div",
      { class: className },
      options.map((option, index) =>
        h("label", { class: "check" }, inputs[index], h("span", option.label ?? option.value)),
      ),
    ),
  );
  return control(element, props, (value) =>
    inputs.forEach((input, index) => (input.checked = isChosen(value, options[index].value))),
  );
}

export const segmented = (props) =>
  choices(
    props,
    "radio",
    "segmented",
    ([first]) => first,
    (value, option) => value === option,
  );

export const checkboxes = (props) =>
  choices(
    props,
    "checkbox",
    "checks",
    (all) => all,
    (value, option) => value?.includes(option) ?? false,
  );

export function checkbox(props) {
  const input = h("input", {
    type: "checkbox",
    disabled: props.disabled,
    onchange: () => props.onChange?.(input.checked),
  });
  const element = h("div", { class: "field" }, h("label", { class: "check" }, input, h("span", props.label)));
  return control(element, props, (value) => (input.checked = Boolean(value)));
}
