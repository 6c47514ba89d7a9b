// The form of a fit: its settings, which the address holds, and the server's preview of them.

import { errorNotice, h, setChildren } from "../../ui/index.js";
import { keptCategories } from "./kept.js";
import { kindOf, previewOf } from "./request.js";
import { settings } from "./settings.js";

/** `offered` is {datasets, presets}. `onChange(request, preview)` follows each of the user's changes. */
export function fitForm(view, state, offered, onChange) {
  const element = h("div", { class: "fit-form" });
  const trouble = h("div", { class: "fit-trouble" });
  const kept = keptCategories(state.values.kept);
  let open = null;
  // A change may build on the preview of the one before, so they take turns.
  let queue = Promise.resolve();
  let waiting = 0;

  function inTurn(task) {
    waiting++;
    element.ariaBusy = "true";
    queue = queue.then(async () => {
      try {
        await task();
        setChildren(trouble);
      } catch (error) {
        if (view.signal.aborted) return;
        const retry = () => inTurn(task);
        setChildren(trouble, errorNotice(error, retry, view.root));
      } finally {
        if (!--waiting) element.ariaBusy = null;
      }
    });
    return queue;
  }

  /** Puts the settings in the address, as a step that Back undoes. */
  function store({ context, chosen }) {
    state.set(
      {
        dataset: context.trials.id,
        settings: chosen,
        kept: kept.toStore(),
        edited: true,
        ratings: "",
        naming: "",
      },
      { step: true },
    );
  }

  async function preview(own) {
    const { trials } = own.context;
    own.request = { ...own.chosen, kind: kindOf(trials), dataset: trials.id };
    own.preview = await previewOf(own.request, view.signal);
  }

  /** `changes` are fields of the request, or a function that gives them from the request and its preview. */
  const change = (own) => (changes) =>
    inTurn(async () => {
      if (own !== open) return;
      const made = changes instanceof Function ? changes(own.request, own.preview) : changes;
      own.chosen = JSON.parse(JSON.stringify({ ...own.chosen, ...made }));
      kept.note(own.context.trials, own.chosen);
      store(own);
      await preview(own);
      // The controls already show a later change, which this preview would undo.
      if (own !== open || waiting > 1) return;
      own.panel.sync(own.request, own.preview);
      onChange(own.request, own.preview);
    });

  return Object.assign(element, {
    trouble,
    kept,

    /** Shows the controls for those trials and settings, and then calls `onOpen(request, preview)`. */
    open(trials, chosen, onOpen) {
      const own = (open = { context: { ...offered, trials, kept }, chosen });
      kept.note(trials, chosen);
      setChildren(element);
      return inTurn(async () => {
        await preview(own);
        if (own !== open) return;
        own.panel = settings(own.request, own.preview, own.context, change(own));
        setChildren(element, own.panel.controls);
        onOpen(own.request, own.preview);
      });
    },

    close() {
      open = null;
      kept.note({}, {});
      setChildren(element);
      setChildren(trouble);
    },

    /** Some controls start from what the latest result found. */
    saw(result) {
      if (open) open.context.last = result;
    },
  });
}
