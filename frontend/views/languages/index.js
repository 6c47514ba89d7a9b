// The gallery of mode maps.

import { api, jobPath } from "../../api.js";
import {
  emptyState,
  errorNotice,
  exportMenu,
  fmt,
  h,
  href,
  linkButton,
  numberInput,
  pageHeader,
  pane,
  select,
  setChildren,
  textInput,
  toolbar,
} from "../../ui/index.js";
import { languagePath, SOURCES } from "./ids.js";
import { mapCard } from "./maps.js";
import { changedFields, mapDefaults, W_DEFAULTS } from "./settings.js";

const byName = (a, b) => a.name.localeCompare(b.name);
const ORDERS = {
  name: (a, b) => (b.source === "upload") - (a.source === "upload") || byName(a, b),
  // W compares only between maps of as many terms and chips.
  terms: (a, b) => a.k - b.k || b.chips - a.chips || b.w - a.w,
  family: (a, b) => !a.family - !b.family || (a.family ?? "").localeCompare(b.family ?? "") || byName(a, b),
};

/** A job about a language reopens on that language's page, with its settings. */
async function forwardJob(id, signal) {
  const { kind, request } = await api.get(jobPath(id), {}, { signal });
  const { language, samples } = request;
  const given = changedFields(request, { ...mapDefaults(), ...W_DEFAULTS, step: 1, against: "" });
  const job = kind === "resample" ? { job: id } : { search: id, samples };
  location.replace(href(languagePath(language), { ...given, ...job }));
}

function nothingFound({ search, source, terms }) {
  if (search || terms)
    return emptyState("No language matches", "Try fewer words, another source or another number of terms.");
  return source === "upload"
    ? emptyState("No naming data yet", "The languages that you upload will be here.")
    : errorNotice({ source }, () => location.reload());
}

export default async function gallery(view) {
  const state = view.state({ search: "", source: "", terms: null, order: "name", job: "" });
  if (state.values.job) return forwardJob(state.values.job, view.signal);
  const grid = h("div", { class: "map-cards" });
  // Without the page's root, the pane shows no notes on imports: each language's own page has them.
  const results = pane({ signal: view.signal });
  const cards = new Map();
  view.root.append(
    pageHeader(
      "Languages",
      "Each language's mode map: the term that its speakers gave most often to each color.",
      linkButton("Upload naming data", href("/datasets", { kind: "naming" }), { kind: "primary" }),
    ),
    toolbar(
      textInput({
        label: "Search",
        placeholder: "Name, country, family or term",
        live: true,
        maxLength: 200,
        ...state.bind("search"),
      }),
      select({
        label: "Source",
        options: [
          { value: "", label: "All" },
          ...Object.entries(SOURCES).map(([value, label]) => ({ value, label })),
        ],
        ...state.bind("source"),
      }),
      numberInput({
        label: "Number of terms",
        placeholder: "Any",
        min: 1,
        max: 5000,
        step: 1,
        optional: true,
        ...state.bind("terms"),
      }),
      select({
        label: "Order",
        options: [
          { value: "name", label: "By name" },
          { value: "terms", label: "By number of terms, then W" },
          { value: "family", label: "By family" },
        ],
        ...state.bind("order"),
      }),
    ),
    results,
  );

  function card(result, language) {
    const { id, family, country, source } = language;
    const about = [family, country ?? SOURCES[source]].filter(Boolean).join(" · ");
    if (!cards.has(id)) cards.set(id, mapCard(result, language, href(languagePath(id)), about));
    return cards.get(id);
  }

  function draw(result, values) {
    const { languages } = result;
    if (!languages.length) return nothingFound(values);
    setChildren(
      grid,
      languages.toSorted(ORDERS[values.order] ?? ORDERS.name).map((language) => card(result, language)),
    );
    const count = h("p", { class: "muted", role: "status" }, fmt.count(languages.length, "language"));
    return [h("div", { class: "card-head" }, count, exportMenu({ result, table: "languages" })), grid];
  }

  state.watch((values) => {
    const query = { search: values.search || null, source: values.source || null, terms: values.terms };
    results.load(
      (signal) => api.get("/languages", query, { signal }),
      (result) => draw(result, values),
    );
  });
}
