// The parts that give every page the same shape.

import { h, nodes } from "./dom.js";

export const pageHeader = (title, sentence, ...actions) =>
  h(
    "header",
    { class: "page-header" },
    h("div", h("h1", title), h("p", sentence)),
    nodes(actions).length > 0 && h("div", { class: "row" }, actions),
  );

/** Settings beside the results. On a narrow screen they fold away, so the page still opens on a result. */
export function workspace(controls, ...results) {
  const open = matchMedia("(min-width: 1000px)").matches;
  return h(
    "div",
    { class: "workspace" },
    h("details", { class: "settings", open }, h("summary", "Settings"), controls),
    h("div", { class: "stack" }, results),
  );
}

export const controlGroup = (title, ...controls) =>
  h("section", { class: "control-group" }, title && h("h2", title), controls);

export const toolbar = (...controls) => h("div", { class: "toolbar" }, controls);

export const columns = (...children) => h("div", { class: "columns" }, children);

/** `heading` is a title, or `{title, actions}`. */
export function card(heading, ...children) {
  const { title, actions } = heading?.constructor === Object ? heading : { title: heading };
  return h(
    "section",
    { class: "card" },
    (title || actions) &&
      h(
        "div",
        { class: "card-head" },
        title && h("h2", title),
        actions && h("div", { class: "row" }, actions),
      ),
    children,
  );
}

export const section = (title, sentence, ...children) =>
  h(
    "section",
    { class: "section stack" },
    h("div", h("h2", title), sentence && h("p", { class: "muted prose" }, sentence)),
    children,
  );

export const disclosure = (summary, ...children) =>
  h("details", { class: "disclosure" }, h("summary", summary), h("div", { class: "stack" }, children));

export const stats = (tiles) =>
  h(
    "dl",
    { class: "stats" },
    nodes(tiles).map(({ label, value, note }) =>
      h("div", h("dt", label), h("dd", value), note && h("dd", { class: "note" }, note)),
    ),
  );

export const facts = (pairs) =>
  h(
    "dl",
    { class: "facts" },
    pairs.filter(Boolean).map(([term, value]) => [h("dt", term), h("dd", value)]),
  );

export const badge = (text, tone = "info") => h("span", { class: `badge ${tone}` }, text);

export const notice = (tone, ...children) =>
  h("div", { class: `notice ${tone}`, role: tone === "error" ? "alert" : null }, children);

export const emptyState = (title, text, ...actions) =>
  h(
    "div",
    { class: "empty" },
    h("h2", title),
    text && h("p", text),
    nodes(actions).length > 0 && h("div", { class: "row" }, actions),
  );

export const swatch = (hex) => h("span", { class: "swatch", style: { background: hex } });
