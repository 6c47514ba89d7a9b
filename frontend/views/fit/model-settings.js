// The controls whose defaults depend on one another. Each has sync(effect), to show what the server will do.

import { button, checkbox, h, select, setChildren } from "../../ui/index.js";
import { PAPER } from "./request.js";

const SWITCHES = {
  lapse: "Fit lapses (random guesses)",
  swaps: "Fit swaps to non-targets",
  censoring: "Censor responses at the ends",
  category_weight: "Fit a category weight",
};

export function modelTicks({ models }, change) {
  let wanted = [];
  function tick(name, on) {
    // Without the paper's models, its likelihood would bring them back.
    const likelihood = name === PAPER && !on && { likelihood: undefined };
    change({ models: [...wanted.filter((other) => other !== name), ...(on ? [name] : [])], ...likelihood });
  }
  const rows = models.map(({ name }) => {
    const input = h("input", { type: "checkbox", onchange: () => tick(name, input.checked) });
    const reason = h("span", { class: "hint" });
    const text = h("span");
    const label = h("label", { class: "check" }, input, text);
    return { input, text, reason, element: h("div", { class: "fit-model" }, label, reason) };
  });
  const element = h(
    "fieldset",
    { class: "field" },
    h("legend", { class: "visually-hidden" }, "Models fitted"),
    rows.map((row) => row.element),
  );
  element.sync = (effect) => {
    wanted = effect.wanted;
    effect.models.forEach(({ title, about, ticked, lacks, fixed }, index) => {
      Object.assign(rows[index].text, { textContent: title, title: about ?? "" });
      Object.assign(rows[index].input, { checked: ticked, disabled: Boolean(lacks) || fixed });
      rows[index].reason.textContent = lacks ?? (fixed ? "always fitted" : "");
    });
  };
  return element;
}

const whileItApplies = (key, control) =>
  Object.assign(control, {
    sync(effect) {
      control.hidden = effect[key] === undefined;
      control.setValue(effect[key]);
    },
  });

export const likelihoodControls = (change) => [
  ...Object.entries(SWITCHES).map(([key, label]) =>
    whileItApplies(key, checkbox({ label, onChange: (value) => change({ [key]: value }) })),
  ),
  whileItApplies(
    "likelihood",
    select({
      label: "The paper’s likelihood",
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
  let [order, conditions] = [null, []];
  const list = h("ol", { class: "fit-order" });
  const hint = h("p", { class: "hint" });
  const rows = new Map();
  const found = () =>
    [...new Set([...(context.last?.growth ?? []).map((row) => row.condition), ...conditions])].filter(
      (name) => conditions.includes(name),
    );
  const mode = select({
    label: "Order for growth",
    options: [
      { value: false, label: "Automatic" },
      { value: true, label: "Your own" },
    ],
    onChange: (own) => change({ order: own ? found() : null }),
  });

  function row(name) {
    const others = () => order.filter((other) => other !== name);
    const tested = checkbox({
      label: name,
      onChange: (on) => change({ order: on ? [...order, name] : others() }),
    });
    const earlier = () =>
      change({ order: others().toSpliced(Math.max(order.indexOf(name) - 1, 0), 0, name) });
    const up = button("↑", earlier, { kind: "quiet", "aria-label": `Move ${name} earlier` });
    return { tested, up, element: h("li", tested, up) };
  }

  const element = h("div", { class: "field" }, mode, hint, list);
  element.sync = (effect) => {
    ({ order, conditions } = effect);
    element.hidden = order === undefined;
    mode.setValue(Boolean(order));
    hint.textContent = order
      ? "From the shortest delay or least load to the most. Only those ticked are tested."
      : "By the numbers in the conditions’ names, or else by their memory SD.";
    const names = order ? [...new Set([...order, ...conditions])] : [];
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
