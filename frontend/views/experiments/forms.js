// What the forms of a study share. Each holds only the fields that were changed; the server's template gives the rest.

import { api } from "../../api.js";
import { markControls } from "../../ui/index.js";

const AS_IS = { show: (value) => value, read: (value) => value };

export async function templateFor({ preset, language }) {
  const query = new URLSearchParams(Object.entries({ preset, language }).filter(([, value]) => value));
  // Each study draws its own seed.
  return { ...(await api.cached(`/experiments/template?${query}`)), seed: null };
}

export const differing = (fields, usual) =>
  Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(usual[key])),
  );

const marks = new WeakMap();

/** Runs `send`, and puts a refusal beside the form's control at fault. Its error still reaches the button. */
export async function submit(form, send) {
  marks.get(form)?.();
  try {
    return await send();
  } catch (error) {
    marks.set(form, markControls(error, form));
    form.querySelector(".refusal")?.scrollIntoView({ block: "center" });
    throw error;
  }
}

/**
 * `bind(key, convert)` ties a control to one of `current()`'s fields, which a refusal knows by any of the `prefixes`.
 * `refresh()` shows those that have changed. Text is `live`, so that a reload in mid-sentence loses none of it.
 */
export function binder(current, change, prefixes) {
  const refreshers = [];
  function bind(key, { show, read } = AS_IS) {
    const value = () => show(current()[key]);
    let shown = value();
    function subscribe(setValue) {
      // Only on another's change: what is being typed must not be overwritten.
      refreshers.push(() => value() !== shown && setValue((shown = value())));
    }
    function onChange(typed) {
      change(key, read(typed));
      shown = value();
    }
    const field = prefixes.map((prefix) => prefix + key).join(" ");
    return { value: shown, live: true, field, onChange, subscribe };
  }
  return { bind, refresh: () => refreshers.forEach((refresh) => refresh()) };
}
