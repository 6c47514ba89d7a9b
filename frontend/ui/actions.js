// Buttons, dialogs and passing messages.

import { h, uniqueId } from "./dom.js";
import { reasons } from "./refusals.js";

const TOAST_MS = { info: 3500, error: 9000 };

export function toast(text, tone = "info") {
  const message = h("div", { class: `toast ${tone}` }, text);
  document.querySelector("#toasts").append(message);
  setTimeout(() => message.remove(), TOAST_MS[tone] ?? TOAST_MS.info);
}

/** Shows an error in the page's words, where `message` is worded for a script. */
export const toastError = (error) => toast(reasons(error, document.querySelector("main")), "error");

/** While an async `onClick` runs, the button ignores clicks (and keeps focus). Its error is shown. */
export function button(label, onClick, { kind = "", ...props } = {}) {
  const element = h("button", { type: "button", class: `button ${kind}`, ...props }, label);
  element.addEventListener("click", async (event) => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    try {
      await onClick?.(event);
    } catch (error) {
      if (error.name !== "AbortError") toastError(error);
    } finally {
      element.ariaDisabled = null;
    }
  });
  return element;
}

export const linkButton = (label, href, { kind = "", ...props } = {}) =>
  h("a", { class: `button ${kind}`, href, ...props }, label);

/** Open a modal dialog. It goes away when it is closed or the page changes. */
export function dialog(title, ...children) {
  const id = uniqueId("dialog");
  const element = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => element.remove() },
    h(
      "div",
      { class: "card-head" },
      h("h2", { id }, title),
      button("Close", () => element.close(), { kind: "quiet" }),
    ),
    h("div", { class: "stack" }, children),
  );
  document.querySelector("main").append(element);
  element.showModal();
  return element;
}

export function confirmAction(title, text, verb) {
  const box = dialog(
    title,
    h("p", text),
    h(
      "div",
      { class: "row" },
      button(verb, () => box.close("yes"), { kind: "danger" }),
      button("Cancel", () => box.close()),
    ),
  );
  return new Promise((resolve) => box.addEventListener("close", () => resolve(box.returnValue === "yes")));
}

export function codeBlock(text) {
  const code = h("pre", { tabindex: 0 }, text);
  async function copy() {
    getSelection().selectAllChildren(code);
    // The clipboard is closed to pages served over plain HTTP from another machine.
    if (!navigator.clipboard) return toast("Selected. Press Ctrl+C or ⌘C to copy.");
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  }
  return h("div", { class: "code" }, code, button("Copy", copy));
}
