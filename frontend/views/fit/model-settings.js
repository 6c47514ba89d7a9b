// The controls whose defaults depend on one another. Each has sync(request, preview), to show what the server will do.

import { button, checkbox, h, select, setChildren } from "../../ui/index.js";
import { orderOf, PAPER } from "./request.js";

const SWITCHES = {
  lapse: "Fit lapses (random guesses)",
  swaps: "Fit swaps to non-targets",
  censoring: "Censor responses at the ends",
  category_weight: "Fit a category weight",
};

export function modelTicks({ models }, change) {
  const tick = (name, on) =>
    change((_, { wanted }) => {
      const others = wanted.filter((other) => other !== name);
      // Without the paper's models, its likelihood would bring them back.
      const likelihood = name === PAPER && !on && { likelihood: undefined };
      return { models: on ? [...others, name] : [...new Set(["null", ...others])], ...likelihood };
    });
  const rows = models.map(({ name }) => {
    const input = h("input", { type: "checkbox", onchange: () => tick(name, input.checked) });
    const reason = h("span", { class: "hint" });
    const text = h("span");
    const label = h("label", { class: "check" }, input, text);
    return { input, text, reason, element: h("div", { class: "fit-model" }, label, reason) };
  });
  const element = h(
    "fieldset",
    { class: "field", "data-field": "models" },
    h("legend", { class: "visually-hidden" }, "Models fitted"),
    rows.map((row) => row.element),
  );
  element.sync = (_, preview) => {
    preview.models.forEach(({ title, about, fitted, lacks, fixed }, index) => {
      Object.assign(rows[index].text, { textContent: title, title: about });
      Object.assign(rows[index].input, { checked: fitted, disabled: Boolean(lacks) || fixed });
      rows[index].reason.textContent = lacks ?? (fixed ? "always fitted" : "");
    });
  };
  return element;
}

const whileItApplies = (key, control) =>
  Object.assign(control, {
    sync(_, preview) {
      control.hidden = preview[key] === null;
      control.setValue(preview[key]);
      control.querySelector("input, select").indeterminate = preview[key] === "some";
    },
  });

export const likelihoodControls = (change) => [
  ...Object.entries(SWITCHES).map(([key, label]) =>
    whileItApplies(key, checkbox({ label, field: key, onChange: (value) => change({ [key]: value }) })),
  ),
  whileItApplies(
    "likelihood",
    select({
      label: "The paper’s likelihood",
      field: "likelihood",
      options: [
        { value: "mixture", label: "Mixture (Eq 11)" },
        { value: PAPER, label: "One Gaussian (its Table 1)" },
      ],
      onChange: (likelihood) => change({ likelihood }),
    }),
  ),
];

/** `context.last` gives the order that the server chose, which the user's own starts from. */
export function orderControl(context, change) {
  const list = h("ol", { class: "fit-order" });
  const hint = h("p", { class: "hint" });
  const rows = new Map();
  const found = (conditions) =>
    [...new Set([...(context.last?.growth ?? []).map((row) => row.condition), ...conditions])].filter(
      (name) => conditions.includes(name),
    );
  const mode = select({
    label: "Order for growth",
    options: [
      { value: false, label: "Automatic" },
      { value: true, label: "Your own" },
    ],
    onChange: (own) => change((_, { levels }) => ({ order: own ? found(levels) : null })),
  });

  function row(name) {
    const reorder = (arrange) =>
      change((request, preview) => {
        const order = orderOf(request, preview);
        return {
          order: arrange(
            order.filter((other) => other !== name),
            order.indexOf(name),
          ),
        };
      });
    const tested = checkbox({
      label: name,
      onChange: (on) => reorder((others) => (on ? [...others, name] : others)),
    });
    const earlier = () => reorder((others, at) => others.toSpliced(Math.max(at - 1, 0), 0, name));
    const up = button("↑", earlier, { kind: "quiet", "aria-label": `Move ${name} earlier` });
    return { tested, up, element: h("li", tested, up) };
  }

  const element = h("div", { class: "field", "data-field": "order" }, mode, hint, list);
  element.sync = (request, preview) => {
    const order = orderOf(request, preview);
    element.hidden = order === undefined;
    mode.setValue(Boolean(order));
    hint.textContent = order
      ? "From the shortest delay or least load to the most. Only those ticked are tested."
      : "By the numbers in the conditions’ names, or else by their memory SD.";
    const names = order ? [...new Set([...order, ...preview.levels])] : [];
    for (const name of names) {
      if (!rows.has(name)) rows.set(name, row(name));
      rows.get(name).tested.setValue(order.includes(name));
      rows.get(name).up.hidden = order.indexOf(name) < 1;
    }
    setChildren(
      list,
      names.map((name) => rows.get(name).element),
    );
  };
  return element;
}
