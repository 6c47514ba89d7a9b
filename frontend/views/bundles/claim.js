// What a bundle says: its result, methods, data and versions. All of it is shown as text, or drawn afresh.

import { badge, card, codeBlock, disclosure, facts, fmt, h, message, noteList } from "../../ui/index.js";
import { figuresPane, requestBlock, tablesCard } from "../jobs/any-result.js";

function dataCard({ imports, sources, versions, created_at: created, notes }, request) {
  const filesOf = ({ files, lookup }) =>
    [...files, lookup].filter(Boolean).map(({ name, source }) => (source ? `${name} (public)` : name));
  return card(
    "Data and settings",
    facts([
      ...imports.map((entry) => [
        `Data: ${entry.settings?.kind ?? "reconstruction"}`,
        `${entry.name}: ${fmt.count(entry.rows_read, "row")} in ${filesOf(entry).join(", ")}`,
      ]),
      ...sources.map(({ title, credit }) => ["Public data, not included", `${title}. ${credit}`]),
      ["Bundled", Number.isNaN(Date.parse(created)) ? created : fmt.date(created)],
      [
        "Computed with",
        Object.entries(versions)
          .map((pair) => pair.join(" "))
          .join(", "),
      ],
    ]),
    notes.length > 0 && noteList(notes),
    imports.map(({ name, settings, notes: onImport }) =>
      disclosure(
        `How “${name}” was imported as ${settings?.kind ?? "reconstruction"}`,
        requestBlock(settings ?? {}),
        onImport.length > 0 && noteList(onImport),
      ),
    ),
    disclosure("The request", requestBlock(request)),
  );
}

/** `standing` is the text and tone of the badge that says how far the result can be trusted. */
export function claimParts(view, { title, manifest, request, methods, headlines, tables, result }, standing) {
  const mark = () => badge(...standing);
  const claimed = () => badge("As the bundle states them", "info");
  return [
    card(
      { title, actions: mark() },
      headlines.map((line) => h("p", { class: "prose" }, message(line))),
    ),
    // Without its provenance, so that no menu offers a stranger's request as code to run.
    figuresPane(view, manifest.kind, { ...result, provenance: null }, { remark: standing[0].toLowerCase() }),
    card({ title: "Methods", actions: claimed() }, h("div", { class: "methods" }, codeBlock(methods.trim()))),
    tables.length > 0 && tablesCard(tables, { actions: mark, whole: "The zip has them all." }),
    dataCard(manifest, request),
  ];
}
