// The conditions of a fit: their names, and which of them the page shows when there are many.

import { fmt, select, toolbar } from "../../ui/index.js";

const MOST_SHOWN = 6;

// A bare number, such as a set size, does not say what it is.
const named = (what, label) => (/^[\d.,-]+$/.test(label) ? `${what} ${label}` : label);

const factorOf = ({ factor }) =>
  factor ? factor[0].toUpperCase() + factor.slice(1).replaceAll("_", " ") : "Condition";

export const titleOf = (result, { group, condition }) =>
  [named("Group", group), named(factorOf(result), condition)]
    .filter((part) => part && part !== "all")
    .join(", ") || "All trials";

export const levelOf = ({ provenance }) =>
  fmt.percent(provenance.request.confidence ?? 0.95, 1).replace(".0", "");

export const sameTrials = (one) => (other) =>
  one.condition === other.condition && (one.group ?? null) === (other.group ?? null);

/**
 * One run of the conditions at a time, the same in every card. `watch` calls back now and on each change, with
 * those verdicts and the options that draw their panels.
 */
export function conditionPager(result, shown, key = "page", verdicts = result.verdicts) {
  const size = Math.ceil(verdicts.length / Math.ceil(verdicts.length / MOST_SHOWN));
  const pages = [...Map.groupBy(verdicts, (_, index) => Math.floor(index / size)).values()];
  const watchers = [];
  const choice = shown?.(key, 0, (page) => page in pages);
  let page = choice?.value ?? 0;

  function call(watcher) {
    const conditions = pages[page].map(({ group, condition }) =>
      group ? `${group}, ${condition}` : condition,
    );
    watcher(pages[page], pages.length > 1 ? { conditions } : {});
  }
  function watch(watcher) {
    watchers.push(watcher);
    call(watcher);
  }
  function control() {
    if (pages.length === 1) return null;
    const box = select({
      label: `Conditions shown, of ${verdicts.length}`,
      options: pages.map((each, value) => ({
        value,
        label: [...new Set([each[0], each.at(-1)])].map((end) => titleOf(result, end)).join(" to "),
      })),
      onChange(value) {
        page = value;
        choice?.set(value);
        watchers.forEach(call);
      },
    });
    box.classList.add("fit-pager");
    watch(() => box.setValue(page));
    return toolbar(box);
  }
  return { watch, control };
}
