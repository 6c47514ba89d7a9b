// Taking a result away: the figure as SVG, PNG or PDF, its data as CSV, its request as code, or all as a bundle.

import { api, originOf, saveBlob } from "../api.js";
import { button, dialog, toast } from "./actions.js";
import { h, s } from "./dom.js";
import { requestBlocks } from "./repeating.js";
import { fetchSpec, subjectOf } from "./vega.js";

// 720 px is 7.5 inches, a full page's width; at four device pixels to each, a PNG has 384 to the inch.
const PRINT_WIDTH = 720;
const PNG_SCALE = 4;
const SLOW_MS = 1000;
// XML cannot hold these at all, even escaped.
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const fileStem = (name) =>
  `chromalex-${name}`
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    .join("-")
    .slice(0, 80);

function standaloneSvg(subject) {
  const svg = subject.chart(PRINT_WIDTH);
  const provenance = sourcesOf(subject).map(({ result }) => result.provenance);
  for (const node of svg.querySelectorAll("[data-screen-only]")) node.remove();
  for (const node of svg.querySelectorAll("[data-tip]")) node.removeAttribute("data-tip");
  svg.prepend(
    s("title", subject.name),
    s("metadata", JSON.stringify(provenance)),
    s("rect", { width: "100%", height: "100%", fill: "#fff" }),
  );
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, "\ufffd");
}

const svgBlob = (subject) =>
  new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', standaloneSvg(subject)], { type: "image/svg+xml" });

async function pngBlob(subject) {
  const image = h("img", { src: URL.createObjectURL(svgBlob(subject)) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob({ type: "image/png" });
}

/** The cells are numbers and our own codes, none of which needs quoting. */
const csvBlob = (rows) =>
  new Blob(
    rows.map((row) => `${row.join(",")}\r\n`),
    { type: "text/csv" },
  );

/** The server names a figure's files, after what it shows and the options that were changed. */
const figureStem = async (chart) => `chromalex-${(await fetchSpec(chart, PRINT_WIDTH)).usermeta.file}`;

const saveFigure = async (chart, format) =>
  api.download("/figures/export", {
    body: { ...subjectOf(chart), name: chart.name, options: chart.options, format },
    name: `${await figureStem(chart)}.${format}`,
  });

function saveCsv(result, table, name) {
  const { path, query, body } = originOf(result);
  return api.download(path, {
    query: { ...query, wait: null, format: "csv", table },
    body,
    name: `${fileStem(name)}.csv`,
  });
}

export function saveBundle(result, name) {
  const { path, query, body } = originOf(result);
  toast("Making the bundle. It holds the original files, with every row and column.");
  return api.download(path, {
    query: { ...query, wait: null, format: "bundle" },
    body,
    name: `${fileStem(name).replace(/^chromalex-/, "")}.chromalex.zip`,
  });
}

/** The results behind a figure: its one `result`, or each of its `sources`. */
const sourcesOf = ({ sources, result, table }) =>
  (sources ?? [{ result, table }]).filter((source) => source.result);

/** A figure that the server defines, unlike one that draws for itself. */
const served = ({ chart }) => (chart instanceof Function ? null : chart);

/** Each choice in the menu: its label, and what it does. */
function choices(subject) {
  const { chart, name } = subject;
  const sources = sourcesOf(subject);
  const found = new Map();
  if (served(subject)) {
    for (const format of ["svg", "png", "pdf"])
      found.set(`Figure as ${format.toUpperCase()}`, () => saveFigure(chart, format));
    found.set("Data as CSV", () => saveFigure(chart, "csv"));
  } else if (chart) {
    found.set("Figure as SVG", () => saveBlob(svgBlob(subject), `${fileStem(name)}.svg`));
    found.set("Figure as PNG", async () => saveBlob(await pngBlob(subject), `${fileStem(name)}.png`));
    found.set("Data as CSV", () => saveBlob(csvBlob(chart.rows()), `${fileStem(name)}.csv`));
  }
  for (const { label, result, table } of sources) {
    if (!originOf(result) || table === false || (chart && !table)) continue;
    const which = label ?? table?.replaceAll("_", " ");
    if (chart)
      found.set(`Result table: ${which}`, () =>
        saveCsv(
          result,
          table,
          `${result.provenance?.request.kind ?? name} ${label ?? ""} ${label === table ? "" : table}`,
        ),
      );
    else
      found.set(label ? `Data as CSV: ${label}` : "Data as CSV", () =>
        saveCsv(result, table, `${name} ${label ?? ""}`),
      );
  }
  const results = [...new Set(sources.map(({ result }) => result))];
  for (const result of results.filter((each) => originOf(each) && each.provenance)) {
    const which = (results.length > 1 && sources.find((source) => source.result === result).label) || "";
    found.set(which ? `Bundle: ${which}` : "Bundle, for others to repeat", () =>
      saveBundle(result, `${result.provenance.request.kind} ${which}`),
    );
  }
  if (results.some((result) => originOf(result) || result.provenance))
    found.set("Request as curl and Python", async () => {
      const stem = served(subject) && (await figureStem(chart));
      dialog("Repeat this analysis", requestBlocks(results, served(subject), stem));
    });
  return found;
}

/** Waits for the answer to what the controls now say, if that is still on its way. */
async function settled(menu) {
  const busy = () => menu.isConnected && menu.closest("[aria-busy]");
  const slow = setTimeout(() => toast("The export will follow once the new result is here."), SLOW_MS);
  await new Promise((resolve) => {
    const check = () => busy() || resolve(changes.disconnect());
    const changes = new MutationObserver(check);
    changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
    check();
  });
  clearTimeout(slow);
}

/**
 * `subject` is {name, chart, result, table}, or a function that gives it when the menu is used. What is drawn from
 * several results has `sources: [{label, result, table}]` instead. A chart's data are its own, and a `table` beside
 * one is offered as well.
 */
export function exportMenu(subject) {
  const current = () => {
    const given = subject instanceof Function ? subject() : subject;
    return choices({ ...given, name: given.name ?? (given.table || "result") });
  };
  const items = h("div", { class: "menu-items" });
  const summary = h("summary", { class: "button quiet" }, "Export");
  const menu = h("details", { class: "menu" }, summary, items);
  function close() {
    menu.open = false;
    summary.focus();
  }
  async function choose(label) {
    close();
    await settled(menu);
    const action = menu.isConnected && !menu.closest("[hidden]") && current().get(label);
    return action ? action() : toast("The result changed, so nothing was exported. Choose Export again.");
  }
  summary.addEventListener("click", () =>
    items.replaceChildren(...[...current().keys()].map((label) => button(label, () => choose(label)))),
  );
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  // Safari gives buttons no focus on a click, which would close the menu under the pointer.
  items.addEventListener("mousedown", (event) => event.preventDefault());
  menu.addEventListener("focusout", (event) => (menu.open &&= menu.contains(event.relatedTarget)));
  return menu;
}
