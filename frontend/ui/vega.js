// From a result to an <svg>: the server writes the Vega-Lite, and Vega draws it here.

import { api, ApiError, NO_ANSWER } from "../api.js";
import { h, uniqueId } from "./dom.js";

const MOST_VIEWS = 40;
const SLICE_MS = 30;
const MOST_IN_BATCH = 200;
// With `ast`, Vega interprets its expressions: the page's security policy forbids eval.
const EMBEDDING = { ast: true, renderer: "svg", actions: false, defaultStyle: false, tooltip: false };
// Figures are laid out for Helvetica, in which this text is so many ems wide.
const SAMPLE = { text: "the quick brown fox jumps over the lazy dog", ems: 19.4 };
const views = new Map();
const pen = h("canvas").getContext("2d");
const batches = new Map();
let paused = 0;
let turn = Promise.resolve();

const loading = import("../vega.js").catch(() => Promise.reject(new ApiError(NO_ANSWER)));
loading.catch(() => {});

/** What tells the server which result this is. */
export const subjectOf = ({ result, kind }) => ({ kind: kind ?? result.provenance.request.kind, result });

/** A figure's Vega-Lite. All that are asked for together, from one result, travel in one request. */
export async function fetchSpec(drawing, width) {
  const { result, name, options } = drawing;
  let batch = batches.get(result);
  if (!batch || batch.figures.length === MOST_IN_BATCH) {
    const figures = [];
    const answer = Promise.resolve().then(() => {
      batches.delete(result);
      return api.post("/figures", { ...subjectOf(drawing), figures });
    });
    batches.set(result, (batch = { figures, answer }));
  }
  const place = batch.figures.push({ name, options: { ...options, width } }) - 1;
  const { spec, error } = (await batch.answer).figures[place];
  if (error) throw new ApiError(error);
  return spec;
}

/** A view that shows `spec`. It stays off the page, and is compiled once for all figures of the same form. */
async function viewOf(spec) {
  const { datasets, params } = spec;
  const form = JSON.stringify({ ...spec, datasets: null, params: null, usermeta: null });
  const values = [...params.map(({ name, value }) => [name, value]), ...Object.entries(datasets)];
  const texts = values.map(([, value]) => JSON.stringify(value));
  const known = views.get(form);
  const { view } = known ?? (await window.vegaEmbed(h("div"), spec, EMBEDDING));
  views.delete(form);
  if (known) {
    values.forEach(([name, value], index) => {
      if (texts[index] !== known.texts[index]) view[name in datasets ? "data" : "signal"](name, value);
    });
    await view.runAsync();
  }
  views.set(form, { view, texts });
  if (views.size > MOST_VIEWS) {
    const [[oldest, unused]] = views;
    unused.view.finalize();
    views.delete(oldest);
  }
  return view;
}

/** Where the system has only a wider font, its text is set smaller, or neighbors would overprint. */
function fitText(svg, font) {
  pen.font = `100px ${font}`;
  const wider = pen.measureText(SAMPLE.text).width / 100 / SAMPLE.ems;
  if (wider < 1.04) return;
  for (const text of svg.querySelectorAll("text[font-size]"))
    text.setAttribute("font-size", `${parseFloat(text.getAttribute("font-size")) / wider}px`);
}

async function render(spec) {
  const view = await viewOf(spec);
  const drawn = view.container().querySelector("svg");
  const svg = drawn.cloneNode(true);
  const [originals, copies] = [drawn, svg].map((root) => root.querySelectorAll(".role-mark > *"));
  originals.forEach(({ __data__: item }, index) => {
    const { tip, pick = null } = item?.datum ?? {};
    if (tip) copies[index].setAttribute("data-tip", tip);
    if (pick !== null) copies[index].setAttribute("data-pick", JSON.stringify(pick));
  });
  // Copies of one view would share their ids, and lose their clipping when the first is hidden.
  for (const clip of svg.querySelectorAll("clipPath")) {
    const users = svg.querySelectorAll(`[clip-path="url(#${clip.id})"]`);
    clip.id = uniqueId("frame");
    for (const user of users) user.setAttribute("clip-path", `url(#${clip.id})`);
  }
  // The figure is announced once, by its title, and not as Vega's unnamed groups.
  for (const part of svg.querySelectorAll("[role]")) {
    for (const name of ["role", "aria-roledescription"]) part.removeAttribute(name);
  }
  svg.removeAttribute("style");
  fitText(svg, spec.config.font);
  return svg;
}

async function pause() {
  if (performance.now() - paused < SLICE_MS) return;
  await new Promise((resolve) => setTimeout(resolve));
  paused = performance.now();
}

/** Draws figures one at a time, in the order asked, and lets the browser paint between them. */
export async function drawSpec(spec) {
  await loading;
  const drawing = turn.then(() => render(spec));
  turn = drawing.then(pause, pause);
  return drawing;
}
