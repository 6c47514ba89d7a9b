// What a language is like: one other partition, and the nearest languages.

import {
  card,
  columns,
  disclosure,
  exportMenu,
  figure,
  fmt,
  h,
  notice,
  setChildren,
  table,
} from "../../ui/index.js";
import { formatIndex, indexColumns, INDICES, standingsCard, standingsFigure } from "./indices.js";
import { mapCard } from "./maps.js";

const NEAREST_MAPS = 6;

/** A function from a baseline, and the address of its comparison, to the section's contents. */
export function likeness() {
  const [other, standings] = [figure(), figure()];
  const pair = columns();
  const link = h("a", "See the two side by side, with their differences marked");
  let [shown, contents] = [null, null];
  function draw(result) {
    const { against, indices, language } = result;
    if (!against) return null;
    if (!indices.length)
      return notice(
        "info",
        `${language.name} and ${against.name} have ${fmt.count(result.shared_chips, "color")} in common, too few to compare them.`,
      );
    other.show({ title: against.name, result, name: "other-map", caption: link });
    // Slices of lightness need the whole width.
    setChildren(pair, !against.palette && other, standingsCard(result));
    return [against.palette && other, pair, standings.show(standingsFigure(result, against.name))];
  }
  return (result, address) => {
    link.href = address;
    if (result !== shown) contents = draw((shown = result));
    return contents;
  };
}

/** A function from the nearest languages to their card. Given the same again, it only renews the links. */
export function nearestCard(links, unit) {
  let [shown, contents, linked] = [null, null, []];
  function draw(result) {
    const { languages, index, compared } = result;
    linked = [];
    if (!compared)
      return notice(
        "info",
        `No other language in the chosen sources names enough of these ${unit}s to be compared.`,
      );
    const about = (row) =>
      `${INDICES[index].short} ${formatIndex(index, row[index])} on ${fmt.integer(row.shared_chips)} shared ${unit}s`;
    function linking(anchor, address) {
      linked.push(() => (anchor.href = address()));
      anchor.href = address();
      return anchor;
    }
    const map = (row) => linking(mapCard(result, row, null, about(row)), () => links.comparePeer(row));
    const indices = indexColumns();
    return card(
      {
        title:
          compared > 1
            ? `The nearest of ${fmt.integer(compared)} languages, by ${INDICES[index].short}`
            : "The one language to compare with",
        actions: exportMenu({ result, table: "languages", name: "nearest languages" }),
      },
      h("div", { class: "map-cards" }, languages.slice(0, NEAREST_MAPS).map(map)),
      disclosure(
        compared > 1 ? `All six indices, for the nearest ${languages.length}` : "All six indices",
        table({
          caption: "Nearest languages",
          rows: languages,
          columns: [
            {
              key: "name",
              label: "Language",
              render: (row) => linking(h("a", { title: row.family }, row.name), () => links.peer(row)),
            },
            ...indices.filter(({ key }) => key === index),
            ...indices.filter(({ key }) => key !== index),
            { key: "k", label: "Terms" },
            { key: "shared_chips", label: "Shared" },
          ],
        }),
      ),
    );
  }
  return (result) => {
    if (result !== shown) contents = draw((shown = result));
    for (const renew of linked) renew();
    return contents;
  };
}
