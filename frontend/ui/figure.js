// Puts a chart on the page at the width that it has, in a frame with a title, a caption and an export menu.

import { h, setChildren } from "./dom.js";
import { exportMenu } from "./export.js";

export function chartBox(chart, label) {
  const box = h("div", { class: "chart" });
  let width = 0;
  let onScreen = true;

  function draw() {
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

  new IntersectionObserver((entries) => (onScreen = entries.at(-1).isIntersecting)).observe(box);
  const frame = h("div", box);
  // The probe has no height, so drawing does not resize what is being observed.
  const probe = frame.appendChild(h("div"));
  new ResizeObserver(([{ contentRect }]) => {
    const measured = Math.floor(contentRect.width);
    if (!measured || measured === width) return;
    const first = !width;
    width = measured;

    if (first && box.getBoundingClientRect().top < innerHeight) draw();
    else drawSoon();
  }).observe(probe);

  frame.show = (replacement, newLabel = label) => {
    [chart, label] = [replacement, newLabel];
    // What the user can see answers a control first.
    if (onScreen) draw();
    else drawSoon();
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
