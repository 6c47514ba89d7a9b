// Puts a chart on the page at the width that it has, in a frame with a title, a caption and an export menu.

import { h, setChildren } from "./dom.js";
import { exportMenu } from "./export.js";

// Charts out of sight wait this long for a moving control to come to rest.
const REST_MS = 60;
const onResize = new WeakMap();

// One observer for all, which measures every chart before it draws any: drawing makes each further measure slow.
const widths = new ResizeObserver((entries) => {
  const inSight = entries.map(({ target }) => target.getBoundingClientRect().top < innerHeight);
  entries.forEach(({ target, contentRect }, index) =>
    onResize.get(target)(Math.floor(contentRect.width), inSight[index]),
  );
});

export function chartBox(chart, label) {
  const box = h("div", { class: "chart" });
  let width = 0;
  let onScreen = true;
  let resting = 0;

  function draw() {
    clearTimeout(resting);
    box.ariaBusy = null;
    if (!chart || !width) return;
    const svg = chart(width);
    const control = svg.querySelector("[tabindex]");
    const hadFocus = box.contains(document.activeElement);
    svg.setAttribute("role", control ? "group" : "img");
    svg.ariaLabel = [label, svg.ariaLabel].filter(Boolean).join(". ") || "Chart";
    box.replaceChildren(svg);
    if (hadFocus) control?.focus({ preventScroll: true });
  }

  /** Once the next frame is painted, and once however often it is asked for. */
  function drawSoon() {
    if (box.ariaBusy) return;
    box.ariaBusy = "true";
    requestAnimationFrame(() => setTimeout(() => box.ariaBusy && draw()));
  }

  function drawAtRest() {
    clearTimeout(resting);
    box.ariaBusy = "true";
    resting = setTimeout(draw, REST_MS);
  }

  new IntersectionObserver((entries) => (onScreen = entries.at(-1).isIntersecting)).observe(box);
  const frame = h("div", box);
  // The probe has no height, so drawing does not resize what is being observed.
  const probe = frame.appendChild(h("div"));
  onResize.set(probe, (measured, inSight) => {
    if (!measured || measured === width) return;
    const first = !width;
    width = measured;
    if (first && inSight) draw();
    else drawSoon();
  });
  widths.observe(probe);

  frame.show = (replacement, newLabel = label) => {
    [chart, label] = [replacement, newLabel];
    // What the user can see answers a control first. A chart not yet measured is drawn as soon as it is.
    if (onScreen || !width) draw();
    else drawAtRest();
    return frame;
  };
  return frame;
}

export function figure(initial = {}) {
  let shown = initial;
  const heading = h("h2");
  const caption = h("figcaption");
  const box = chartBox();
  const menu = exportMenu(() => ({ name: heading.textContent, ...shown }));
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
    box.show(shown.chart, heading.textContent);
    return element;
  };
  return element.show({});
}
