export { button, codeBlock, confirmAction, dialog, linkButton, toast, toastError } from "./actions.js";
export {
  checkbox,
  checkboxes,
  fileInput,
  numberInput,
  segmented,
  select,
  slider,
  textInput,
} from "./controls.js";
export { h, reveal, s, setChildren, useStyles } from "./dom.js";
export { exportMenu, saveBundle } from "./export.js";
export { pythonLiteral, shellQuoted } from "./repeating.js";
export { errorNotice, spinner } from "./feedback.js";
export { chartBox, figure } from "./figure.js";
export { fmt } from "./format.js";
export { message, noteList } from "./import-notes.js";
export * from "./layout.js";
export { pane } from "./pane.js";
export { markControls } from "./refusals.js";
export { renameButton } from "./renaming.js";
export { href, navigate } from "./state.js";
export { table } from "./table.js";
