// One tooltip for the page. It shows the `data-tip` of whatever is under the pointer.

import { h } from "./dom.js";

const OFFSET = 14;
const tooltip = h("div", { class: "tooltip", hidden: true, "aria-hidden": "true" });

function follow({ target, clientX, clientY }) {
  const text = target.closest?.("[data-tip]")?.dataset.tip;
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left =
    clientX + OFFSET + width < document.documentElement.clientWidth
      ? clientX + OFFSET
      : clientX - OFFSET - width;
  const top = clientY + OFFSET + height < innerHeight ? clientY + OFFSET : clientY - OFFSET - height;
  tooltip.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

export function installTooltips() {
  document.body.append(tooltip);
  for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, follow);
  for (const type of ["hashchange", "scroll", "keydown"])
    window.addEventListener(type, () => (tooltip.hidden = true));
}
