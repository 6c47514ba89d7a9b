// The words that go with a naming map, and its card.

import { chartBox, fmt, h, href, swatch, useStyles } from "../../ui/index.js";
import { languagePath } from "./ids.js";

useStyles(new URL("./languages.css", import.meta.url));

/** Each term's word, in its first spelling. Two terms that share one are told apart by their abbreviations. */
export function termNames({ terms, words }) {
  const names = words.map((word, label) => (word === terms[label] ? word : word.split("/")[0].trim()));
  return names.map((name, label) =>
    names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (${terms[label]})`,
  );
}

/** The same for every term that the speakers used. */
export const extentNames = (extents) =>
  termNames({ terms: extents.map(({ term }) => term), words: extents.map(({ word }) => word) });

export const hasWords = ({ source }) => !["optimum", "partition"].includes(source);

export const swatched = (hex, text) => h("span", { class: "swatched" }, swatch(hex), text);

export const languageLink = ({ id, name }, settings) =>
  h("a", { href: href(languagePath(id), settings) }, name);

/** The word for one color of a map or a prediction, which has a `palette` unless it is of the chips. */
export const unitOf = ({ palette }) => (palette ? "color" : "chip");

export const paletteSize = ({ palette }) => palette?.size ?? 330;

export const isPartial = (map) => map.chips < paletteSize(map);

export const sizeOf = (map) =>
  fmt.count(map.k, "term") + (map.palette || isPartial(map) ? `, ${fmt.count(map.chips, unitOf(map))}` : "");

/** A thumbnail of one of the languages of `result`, which links to `target`. It is drawn when it scrolls into view. */
export const mapCard = (result, map, target, about) =>
  h(
    "a",
    { class: "map-card", href: target },
    h(
      "div",
      { "aria-hidden": "true" },
      chartBox({ result, name: "thumbnail", options: { language: map.id }, lazy: true }),
    ),
    h("span", { class: "map-card-name" }, h("strong", map.name), h("span", { class: "muted" }, sizeOf(map))),
    h("span", { class: "muted" }, about),
    // A partial map's note would only repeat its size.
    map.note && !isPartial(map) && h("span", { class: "hint" }, map.note),
  );
