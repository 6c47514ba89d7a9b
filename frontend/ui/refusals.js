// Why the server refused a request, in the page's own words and beside the control at fault.

import { h, uniqueId } from "./dom.js";
import { message } from "./import-notes.js";

const CAPTION = "legend, label, h2, h3, summary";

const controlOf = (root, field) =>
  [...(root?.querySelectorAll(`[data-field~="${CSS.escape(field)}"]`) ?? [])].find(
    (control) => !control.closest("[hidden]"),
  );

const labelOf = (control) => control?.querySelector(CAPTION)?.textContent;

const inWords = (field) => field.replaceAll("_", " ").replace(/^.(?=.)/, (first) => first.toUpperCase());

/** A problem's control and message: those of the part of its field that is at fault, if the page has it. */
function locate(root, { field, message: text, path, reason }) {
  const part = path && controlOf(root, path);
  return part ? [part, reason] : [controlOf(root, field), text];
}

/** The server names settings between backticks. Those that the page has a control for get its label. */
const inLabels = (root, text) =>
  message(
    text.replace(/`(\w+)`/g, (name, field) => {
      const label = labelOf(controlOf(root, field));
      return label ? `“${label}”` : name;
    }),
  );

/** A paragraph for each of the error's problems, led by its control's label where `root` has one. */
export const reasons = (error, root) =>
  (error.problems ?? [{ field: "", message: error.message }]).map((problem) => {
    const [control, text] = locate(root, problem);
    const label = labelOf(control) ?? (error.status === 422 && inWords(problem.field));
    return h("p", label && h("strong", `${label}: `), inLabels(root, text));
  });

/** Puts each of the error's problems under its control, and gives the function that takes them away. */
export function markControls(error, root) {
  const undo = (error.problems ?? []).map((problem) => {
    const [control, text] = locate(root, problem);
    // Several panes may be refused for one reason.
    if (!control || control.querySelector(":scope > .refusal")) return null;
    const note = h("p", { class: "refusal", id: uniqueId("refusal") }, inLabels(root, text));
    const inputs = control.querySelectorAll("input, select, textarea");
    const input = inputs.length === 1 ? inputs[0] : null;
    control.append(note);
    input?.setAttribute("aria-errormessage", note.id);
    input?.setAttribute("aria-invalid", "true");
    for (let fold = control; (fold = fold.parentElement.closest("details"));) fold.open = true;
    return () => {
      note.remove();
      for (const name of ["aria-errormessage", "aria-invalid"]) input?.removeAttribute(name);
    };
  });
  return () => undo.forEach((each) => each?.());
}
