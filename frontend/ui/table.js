// A sortable table that scrolls inside itself and pages long lists.

import { button } from "./actions.js";
import { h, setChildren } from "./dom.js";
import { fmt } from "./format.js";

const collator = new Intl.Collator("en", { numeric: true });
const missing = (value) => value === null || value === undefined;
const valueOf = (column, row) => (column.value ? column.value(row) : row[column.key]);
const keyOf = (column) => column.key ?? column.label;

function cell(column, row) {
  if (column.render) return column.render(row);
  const value = valueOf(column, row);
  if (missing(value)) return "–";
  if (column.format) return column.format(value, row);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? fmt.number(value, 4) : value;
}

function sorted(rows, column, descending) {
  return rows.toSorted((first, second) => {
    const [a, b] = [valueOf(column, first), valueOf(column, second)];
    if (missing(a) || missing(b)) return missing(a) - missing(b);
    return (descending ? -1 : 1) * (typeof a === "string" ? collator.compare(a, b) : a - b);
  });
}

/** A table must fit a laptop's screen, unless it is `wide`: its columns are the user's, and may be any number. */
export function table({
  caption,
  columns: given,
  rows,
  sort,
  onSort,
  pageSize = 200,
  empty = "Nothing to show.",
  highlight,
  wide,
}) {
  const columns = given.filter(Boolean);
  const headers = columns.map(header);
  const body = h("tbody");
  const range = h("span", { class: "muted" });
  const previous = button("Previous", () => draw(page - 1));
  const next = button("Next", () => draw(page + 1));
  const pager = h("div", { class: "pager" }, range, previous, next);
  let page = 0;

  function header(column) {
    const key = keyOf(column);
    const sortable = column.sortable ?? Boolean(column.key ?? column.value);
    const resort = () => {
      sort = { key, descending: sort?.key === key && !sort.descending };
      draw(0);
      onSort?.(sort);
    };
    const label = column.label || h("span", { class: "visually-hidden" }, "Actions");
    return h(
      "th",
      { scope: "col" },
      sortable ? h("button", { type: "button", onclick: resort }, label) : label,
    );
  }

  function draw(wanted) {
    const by = columns.find((column) => keyOf(column) === sort?.key);
    const numeric = columns.map(
      (column) => column.numeric ?? rows.some((row) => typeof valueOf(column, row) === "number"),
    );
    page = Math.max(0, Math.min(wanted, Math.ceil(rows.length / pageSize) - 1));
    const first = page * pageSize;
    const shown = (by ? sorted(rows, by, sort.descending) : rows).slice(first, first + pageSize);
    headers.forEach((th, index) => {
      th.classList.toggle("numeric", numeric[index]);
      th.ariaSort = columns[index] === by ? (sort.descending ? "descending" : "ascending") : null;
    });
    const line = (row) =>
      h(
        "tr",
        { class: highlight?.(row) ? "highlight" : null },
        columns.map((column, index) =>
          h("td", { class: numeric[index] ? "numeric" : null }, cell(column, row)),
        ),
      );
    setChildren(
      body,
      shown.length ? shown.map(line) : h("tr", h("td", { colspan: columns.length, class: "muted" }, empty)),
    );
    range.textContent = `${fmt.integer(first + 1)} to ${fmt.integer(first + shown.length)} of ${fmt.integer(rows.length)}`;
    previous.disabled = page === 0;
    next.disabled = first + pageSize >= rows.length;
    pager.hidden = rows.length <= pageSize;
  }

  function setRows(replacement) {
    rows = replacement;
    draw(page);
  }

  draw(0);
  const grid = h(
    "table",
    caption && h("caption", { class: "visually-hidden" }, caption),
    h("thead", h("tr", headers)),
    body,
  );
  return Object.assign(
    h(
      "div",
      { class: wide ? "table wide" : "table" },
      h("div", { class: "table-scroll", tabindex: 0 }, grid),
      pager,
    ),
    { setRows },
  );
}
