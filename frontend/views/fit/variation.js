// The columns of reconstruction trials in a fit, and which of them each parameter varies with.

export const OTHERS = "*";
export const CONDITION = "condition";

const levelsOf = (trials, name) =>
  trials.factors?.find((column) => column.name === name)?.levels?.map(String) ?? [];

/** The `group`, the `factors`, both together as `crossed`, and the numeric `predictors`, ticked or not. */
export function designOf(request, { group, factors, predictors }) {
  const crossed = [group ?? [], factors].flat();
  const numbers = new Set([...(request.predictors ?? []), ...predictors]);
  return { group, factors, crossed, predictors: [...numbers].filter((name) => !crossed.includes(name)) };
}

/** Ticks as an entry of `vary`. The factors are crossed, and each predictor adds a slope. */
export function variesOf(ticked, { crossed, predictors }) {
  const [factors, slopes] = [crossed, predictors].map((all) => all.filter((name) => ticked.includes(name)));
  if (!slopes.length)
    return !factors.length ? "shared" : factors.length === crossed.length ? "free" : factors;
  const cells = factors.map((name) => `C(\`${name}\`)`).join(" * ");
  return [cells, ...slopes.map((name) => `\`${name}\``)].filter(Boolean).join(" + ");
}

/** The ticks that say the same as an entry of `vary` that `names` those columns, or null if no ticks do. */
export function ticksOf(varies, names, design) {
  if (varies === "free") return design.crossed;
  if (Array.isArray(varies) || varies === "shared") return names;
  const inOrder = (all) => names.filter((name) => all.includes(name));
  const same = variesOf(names, { crossed: inOrder(design.crossed), predictors: inOrder(design.predictors) });
  return same === varies ? names : null;
}

/** The changes to a request that give a column another role: "", "factor", "group" or "predictor". */
export function withRole(request, preview, { trials, kept }, name, role) {
  const before = designOf(request, preview);
  const others = (names) => names.filter((other) => other !== name);
  // An import copies the set size to `condition`, and the two cannot be crossed.
  const isCopy = (other) => role && other === CONDITION && name === preview.usual_factor;
  const factors = others(before.factors).filter((other) => !isCopy(other));
  if (role === "factor") factors.push(name);
  const group = role === "group" ? name : before.group === name ? null : before.group;
  const predictors = [...others(before.predictors), ...(role === "predictor" ? [name] : [])];
  const after = { crossed: [group ?? [], factors].flat(), predictors };
  const vary = Object.entries(request.vary ?? {}).map(([key, varies]) => {
    const ticks = varies !== "free" && ticksOf(varies, preview.columns[key], before);
    const renamed = ticks && ticks.map((each) => (isCopy(each) ? name : each));
    return [key, renamed ? variesOf(renamed, after) : varies];
  });
  return {
    factors,
    group,
    predictors,
    vary: Object.fromEntries(vary),
    ...(group !== before.group && keptFor(levelsOf(trials, group), trials, kept)),
  };
}

/** The categories that these groups had, if each had its own, or else the shared ones. */
function keptFor(groups, trials, kept) {
  const each = groups.map((group) => [group, kept.last(trials, group)]);
  return groups.length > 0 && each.every(([, source]) => source)
    ? { group_categories: Object.fromEntries(each), categories: undefined }
    : { group_categories: undefined, categories: kept.last(trials, "") };
}

/** The columns that a typed formula uses, whose roles are therefore its own to say. */
export const inFormulas = (vary, { columns }, design) =>
  Object.entries(vary ?? {}).flatMap(([key, varies]) =>
    ticksOf(varies, columns[key] ?? [], design) ? [] : columns[key],
  );
