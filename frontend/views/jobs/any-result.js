// The figures, tables and request of a result of any kind. They need nothing else, so they outlast its data.

import { api } from "../../api.js";
import { card, codeBlock, figure, fmt, h, pane, select, setChildren, table } from "../../ui/index.js";

const ROWS_TO_A_PAGE = 12;

const inWords = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

// A request can hold thousands of points, so each field takes one line.
export const requestBlock = (request) =>
  codeBlock(
    `{\n${Object.entries(request)
      .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`)
      .join(",\n")}\n}`,
  );

/** A `remark` joins the figures' titles. `choice` is a state's binding, which keeps the chosen one in the address. */
export function figuresPane(view, kind, result, { remark, choice = {} } = {}) {
  const element = pane(view);
  element.load(
    (signal) => api.post("/figures", { kind, result, figures: [] }, { signal }),
    ({ names, titles }) => {
      if (!names.length) return [];
      const show = (name) =>
        shown.show({ kind, result, name, title: `${titles[name]}${remark ? ` (${remark})` : ""}` });
      const options = names.map((name) => ({ value: name, label: titles[name] }));
      const chooser = chooserOf("Figure", options, choice, show);
      const shown = figure({ controls: names.length > 1 ? chooser : null });
      return show(chooser.first);
    },
  );
  return element;
}

/** `actions` gives what stands beside the title, for the name of the table on show. `whole` says where all rows are. */
export function tablesCard(tables, { actions, whole, choice = {} }) {
  const [shown, beside] = [h("div", { class: "stack" }), h("div", { class: "row" })];
  function show(wanted) {
    const { name, columns, rows, total } = tables.find((each) => each.name === wanted);
    const plain = (value) => (value instanceof Object ? JSON.stringify(value) : value);
    setChildren(beside, actions(name));
    setChildren(
      shown,
      table({
        caption: inWords(name),
        columns: columns.map((label, index) => ({ label, value: (row) => plain(row[index]) })),
        rows,
        pageSize: ROWS_TO_A_PAGE,
        wide: true,
      }),
      total > rows.length &&
        h("p", { class: "hint" }, `The first ${rows.length} of ${fmt.integer(total)} rows. ${whole}`),
    );
  }
  const options = tables.map(({ name }) => ({ value: name, label: inWords(name) }));
  const chooser = chooserOf("Table", options, choice, show);
  show(chooser.first);
  return card({ title: "Tables", actions: beside }, h("div", { class: "toolbar" }, chooser), shown);
}

function chooserOf(label, options, choice, show) {
  const first = (options.find(({ value }) => value === choice.value) ?? options[0]).value;
  function onChange(value) {
    choice.onChange?.(value);
    show(value);
  }
  return Object.assign(select({ label, options, value: first, onChange }), { first });
}
