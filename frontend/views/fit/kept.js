// Categories that were chosen or typed earlier, so that they come back. They serve any trials in the same space.

const SOURCES = ["ratings", "naming", "preset", "prototypes", "typed"];

/** The entry of the picker that stands for a source. */
export function choiceOf(source) {
  const key = SOURCES.find((name) => source?.[name]);
  return typeof source?.[key] === "string" ? `${key}:${source[key]}` : (key ?? "none");
}

function sourceFor(choice) {
  const [, key, id] = choice.match(/^(\w+):?(.*)$/);
  return key === "none" ? null : id ? { [key]: id } : undefined;
}

/** `stored` is what `toStore` gave. The shared categories are those of the group "". */
export function keptCategories(stored) {
  const slots = structuredClone(stored);
  const keyOf = ({ space, period }, group) => [space, period, group].filter(Boolean).join(" ");
  let inForce = new Set();

  /** What this choice last stood for, which is undefined for categories that have yet to be typed. */
  const recall = (trials, group, choice) => slots[keyOf(trials, group)]?.[choice] ?? sourceFor(choice);

  return {
    recall,
    last: (trials, group) => recall(trials, group, slots[keyOf(trials, group)]?.last ?? "none") ?? null,

    /** Notes the categories of a request. */
    note(trials, { categories, group_categories: own }) {
      const sources = Object.entries(own ?? {});
      if (categories || !sources.length) sources.push(["", categories]);
      inForce = new Set(sources.map(([group]) => keyOf(trials, group)));
      for (const [group, source] of sources) {
        const slot = (slots[keyOf(trials, group)] ??= {});
        slot.last = choiceOf(source);
        slot[slot.last] = source;
      }
    },

    /** For the address: all that the last request does not hold, and that a choice alone does not say. */
    toStore() {
      const each = Object.entries(slots).map(([key, { last, ...sources }]) => {
        const own = Object.entries(sources).filter(
          ([choice, source]) =>
            !(inForce.has(key) && choice === last) &&
            JSON.stringify(source ?? null) !== JSON.stringify(sourceFor(choice)),
        );
        if (!inForce.has(key) && last && last !== "none") own.push(["last", last]);
        return own.length > 0 && [key, Object.fromEntries(own)];
      });
      return Object.fromEntries(each.filter(Boolean));
    },
  };
}
