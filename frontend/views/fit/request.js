// A fit's settings as the form holds them, and as a request. The server's preview says what applies.

import { api } from "../../api.js";
import { missingFrom } from "./categories.js";
import { designOf, OTHERS } from "./variation.js";

export const PAPER = "paper";

export const kindOf = (trials) => (trials.kind === "reconstruction" ? "fit" : "fit-choices");

export const withoutNulls = (value) => JSON.parse(JSON.stringify(value, (_, each) => each ?? undefined));

/**
 * A job's settings, with the form's own field `across`: the method of the one model, if there is one.
 * Version 0.1.0 did not name its models, and always fitted the paper's.
 */
export const settingsOf = ({ request, result }) =>
  withoutNulls({
    ...request,
    kind: null,
    dataset: null,
    across: request.method === "bayes" ? "bayes" : Object.keys(request.vary ?? {}).length ? "ml" : "",
    ...(result && !result.models?.length && { models: [PAPER] }),
  });

export const hasOwnCategories = (request) => Object.keys(request.group_categories ?? {}).length > 0;

/** A group follows the shared categories until it is given its own. */
export const sourceOf = (request, group) =>
  (Object.hasOwn(request.group_categories ?? {}, group)
    ? request.group_categories[group]
    : request.categories) ?? null;

const sourcesOf = (request) => [request.categories, ...Object.values(request.group_categories ?? {})];

const bare = (source) => source && { ...source, copied: undefined };

const asSent = (request) => ({
  ...request,
  categories: bare(request.categories),
  group_categories:
    request.group_categories &&
    Object.fromEntries(Object.entries(request.group_categories).map(([group, own]) => [group, bare(own)])),
  ...(request.kind === "fit" && { method: request.across || undefined }),
  across: undefined,
  predictors: undefined,
  // Categories that bring a spectrum take the place of the one that the request came with.
  ...(sourcesOf(request).some((source) => source?.preset || source?.spectrum) && { spectrum: undefined }),
});

export const previewOf = (request, signal) => api.post("/fit-preview", asSent(request), { signal });

/** The entries of `vary` or `priors` that are of the models' present parameters. */
export const ofParameters = (entries, { parameters }) =>
  Object.fromEntries(
    Object.entries(entries ?? {}).filter(
      ([key]) => key === OTHERS || parameters.some(({ name }) => name === key),
    ),
  );

export const varyOf = (request, preview) =>
  request.across ? { [OTHERS]: "free", ...ofParameters(request.vary, preview) } : undefined;

/** Undefined where growth is not asked about, and null where the order is left to the server. */
export const orderOf = ({ order }, { levels }) =>
  levels ? (order?.filter((name) => levels.includes(name)) ?? null) : undefined;

/** What keeps a request from being submitted, as a {field, message}, if anything. */
export function missing(request, preview) {
  const own = hasOwnCategories(request) ? preview.groups : [];
  const without = own.find((group) => !sourceOf(request, group));
  const sources = own.length ? own.map((group) => sourceOf(request, group)) : [request.categories];
  const needs = {
    conditions: request.conditions?.length === 0 && "Tick at least one condition.",
    categories:
      without === undefined
        ? sources.map((source) => source && missingFrom(source)).find(Boolean)
        : `Choose the categories of ${without}.`,
    order: orderOf(request, preview)?.length < 2 && "Tick at least two to put in order.",
    target_range: request.target_range?.includes("") && "Give both ends of the targets’ range.",
  };
  return Object.entries(needs)
    .map(([field, message]) => ({ field, message }))
    .find(({ message }) => message);
}

/** The request to submit, without the choices that the form keeps for when they apply again. */
export function toSubmit(request, preview) {
  const vary = varyOf(request, preview);
  const ifItApplies = (key) => (preview[key] === null ? undefined : request[key]);
  return withoutNulls({
    ...asSent(request),
    vary,
    priors: request.across === "bayes" ? ofParameters(request.priors, preview) : undefined,
    ess: request.across === "bayes" ? request.ess : undefined,
    // The conditions are those that the table of ticks shows.
    ...(vary && { factors: designOf(request, preview).factors }),
    ...(hasOwnCategories(request) && {
      group_categories: Object.fromEntries(
        preview.groups.map((group) => [group, bare(sourceOf(request, group))]),
      ),
    }),
    models: request.models && preview.models.filter(({ fitted }) => fitted).map(({ name }) => name),
    censoring: ifItApplies("censoring"),
    likelihood: ifItApplies("likelihood"),
    order: orderOf(request, preview),
  });
}

/** Text that is the same for two requests that would fit the same, however they spell out what varies. */
export function spelling(request, preview) {
  const { vary = {}, ...rest } = toSubmit(request, preview);
  const own = Object.entries(vary).filter(([key, varies]) => key === OTHERS || varies !== vary[OTHERS]);
  const { lapse, swaps, censoring, category_weight: weight } = preview;
  const all = { ...rest, lapse, swaps, censoring, category_weight: weight };
  return JSON.stringify([Object.entries(all).sort(), own.sort()]);
}
