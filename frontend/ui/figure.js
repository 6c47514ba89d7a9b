// Puts a chart on the page at the width that it has, in a frame with a title, a caption and an export menu.

import { h, setChildren } from "./dom.js";
import { exportMenu } from "./export.js";
import { errorNotice } from "./feedback.js";
import { followPointer } from "./pointing.js";
import { drawSpec, fetchSpec } from "./vega.js";

// Charts out of sight wait this long for a moving control to come to rest.
const REST_MS = 60;
// The server draws no narrower or wider; the style sheet scales what does not fit.
const WIDTHS = [120, 4000];
const onResize = new WeakMap();
const retries = new EventTarget();
// This settles once every drawing that has been started is over.
let underWay = Promise.resolve();

// One observer for all, which measures every chart before it draws any: drawing makes each further measure slow.
const widths = new ResizeObserver((entries) => {
  const inSight = entries.map(({ target }) => target.getBoundingClientRect().top < innerHeight);
  entries.forEach(({ target, contentRect }, index) =>
    onResize.get(target)(Math.floor(contentRect.width), inSight[index]),
  );
});

/**
 * `chart` is {result, name, options, kind, onPick, onChip, onClick}: a figure that the server defines. `kind` is needed
 * only for a result with no provenance. What draws for itself gives a function from a width to an <svg> instead,
 * whose `rows()` are its CSV.
 * A `lazy` chart, one of many, is not drawn until it comes into sight. A `patient` one, while out of sight, waits
 * for the charts that were asked for before it.
 */
export function chartBox(chart, label) {
  const box = h("div", { class: "chart" });
  const attach = followPointer(box, () => chart);
  let width = 0;
  let onScreen = true;
  let resting = 0;
  let [stale, drawing] = [false, false];
  let pictured = null;

  function put(svg, description) {
    const control = svg.querySelector("[tabindex]");
    const hadFocus = box.contains(document.activeElement);
    svg.setAttribute("role", control ? "group" : "img");
    svg.ariaLabel = [label, description].filter(Boolean).join(". ") || "Chart";
    box.replaceChildren(svg);
    if (hadFocus) control?.focus({ preventScroll: true });
  }

  function fail(error) {
    pictured = null;
    retries.addEventListener("retry", () => box.isConnected && redraw(true), { once: true });
    box.replaceChildren(errorNotice(error, () => retries.dispatchEvent(new Event("retry"))));
  }

  /** One drawing at a time, and then only the newest of those asked for meanwhile. */
  async function draw() {
    clearTimeout(resting);
    resting = 0;
    if (drawing || !stale) return;
    stale = false;
    if (chart instanceof Function && width) {
      const svg = chart(width);
      put(svg, svg.ariaLabel);
    } else if (chart && width) {
      drawing = true;
      const [earlier, wanted] = [underWay, chart];
      let finish;
      underWay = Promise.all([earlier, new Promise((resolve) => (finish = resolve))]).then(() => {});
      if (wanted.patient && !onScreen) await earlier;
      try {
        const spec = await fetchSpec(wanted, Math.min(Math.max(width, WIDTHS[0]), WIDTHS[1]));
        const svg = await drawSpec(spec);
        attach(svg, spec);
        put(svg, spec.usermeta.description);
        pictured = wanted;
      } catch (error) {
        // If only the width has changed, the picture that is there is still right.
        if (pictured !== wanted) fail(error);
      }
      drawing = false;
      finish();
    }
    if (!stale || (chart?.lazy && !onScreen)) box.ariaBusy = null;
    else if (!resting) draw();
  }

  /** What the user can see answers a control first. */
  function redraw(atOnce) {
    stale = true;
    if (chart?.lazy && !atOnce) return;
    box.ariaBusy = "true";
    clearTimeout(resting);
    if (atOnce) draw();
    else resting = setTimeout(draw, REST_MS);
  }

  new IntersectionObserver((entries) => {
    onScreen = entries.at(-1).isIntersecting;
    if (onScreen && stale) redraw(true);
  }).observe(box);
  const frame = h("div", box);
  // The probe has no height, so drawing does not resize what is being observed.
  const probe = frame.appendChild(h("div"));
  onResize.set(probe, (measured, inSight) => {
    if (!measured || measured === width) return;
    const first = !width;
    width = measured;
    redraw(first ? inSight : chart?.lazy && onScreen);
  });
  widths.observe(probe);

  frame.show = (replacement, newLabel = label) => {
    [chart, label] = [replacement, newLabel];
    // A chart not yet measured is drawn as soon as it is.
    redraw(onScreen || !width);
    return frame;
  };
  return frame;
}

const chartOf = (shown) => shown.chart ?? (shown.name && shown.result ? shown : null);

/** Besides what `chartBox` takes: title, caption, actions, controls, and the `table` or `sources` to export. */
export function figure(initial = {}) {
  let shown = initial;
  const heading = h("h2");
  const caption = h("figcaption");
  const box = chartBox();
  const menu = exportMenu(() => ({ ...shown, name: heading.textContent, chart: chartOf(shown) }));
  const element = h(
    "figure",
    { class: "card" },
    h("div", { class: "card-head" }, heading, h("div", { class: "row" }, initial.actions, menu)),
    box,
    initial.controls,
    caption,
  );
  element.show = (update) => {
    shown = { ...shown, ...update };
    setChildren(heading, shown.title);
    setChildren(caption, shown.caption);
    box.show(chartOf(shown), heading.textContent);
    return element;
  };
  return element.show({});
}
