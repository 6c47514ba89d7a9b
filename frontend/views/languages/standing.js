// A language against chance, against the optimum and among other languages.

import {
  card,
  columns,
  disclosure,
  exportMenu,
  figure,
  fmt,
  h,
  navigate,
  notice,
  setChildren,
  stats,
  table,
} from "../../ui/index.js";
import { languagePath } from "./ids.js";
import { formatIndex, formatW, indexColumns, INDICES, standingsCard, standingsFigure } from "./indices.js";
import { languageLink, mapCard } from "./maps.js";

const NEAREST_MAPS = 6;

const bestRotation = ({ best_shift: shift }) =>
  shift ? `${shift > 0 ? "+" : "−"}${fmt.count(Math.abs(shift), "column")}` : "Unrotated";

/** Only `language` need have arrived. */
export const headline = ({ language, rotations, baseline, rank }) =>
  stats([
    {
      label: "Terms",
      value: language.k,
      note: language.chips < 330 ? `on ${language.chips} of the 330 chips` : "on all 330 chips",
    },
    {
      label: "Well-formedness, W",
      value: formatW(language.w),
      note: `S ${formatW(language.s)} · D ${formatW(language.d)}`,
    },
    {
      label: "From random to optimal",
      value: fmt.percent(baseline?.share),
      note: baseline && `beats ${fmt.integer(baseline.w.worse)} of ${fmt.integer(baseline.samples)} random`,
    },
    {
      label: "Rank",
      value: rank?.of > 1 ? `${rank.rank} of ${rank.of}` : "–",
      note: `${rank?.of === 1 ? "no other WCS language has" : "among WCS languages with"} ${fmt.count(language.k, "term")}${language.chips < 330 ? " on these chips" : ""}`,
    },
    {
      label: "Best rotation",
      value: rotations ? bestRotation(rotations) : "–",
      note: rotations && `${rotations.better} of ${rotations.shifts.length - 1} score higher`,
    },
  ]);

export function baselineFigure(result) {
  const { language, w, optimum_w, optimum_proved, share, samples } = result;
  const optimum = optimum_proved ? "proved optimum" : "best partition known";
  return {
    title: "W against random clusterings",
    result,
    table: "histograms",
    caption: [
      `${fmt.integer(samples)} Voronoi clusterings of the same ${language.chips} chips around ${fmt.count(language.k, "random center")}.`,
      share !== null &&
        ` This map is ${fmt.percent(share)} of the way from their mean (${formatW(w.random_mean)}) to the ${optimum} (${formatW(optimum_w)}).`,
    ],
    name: "baseline",
  };
}

export function rankFigure(result) {
  const { k, languages, same_rules } = result;
  return {
    title: `Rank among WCS languages with ${fmt.count(k, "term")}`,
    result,
    table: "languages",
    name: "rank",
    onClick: (id) => navigate(languagePath(id)),
    caption: [
      languages.length === 1
        ? "No other WCS language has as many terms. Raising “Fewest chips for a term” can bring this map to a size that others share."
        : "Each language has as many terms on the chips that it shares with this one, and is scored there against random clusterings of those chips.",
      !same_rules && " The others keep the default rules until the public data set wcs is added.",
    ],
  };
}

/** A function from each new baseline to the section's contents. */
export function likeness(compareWith) {
  const [other, standings] = [figure({ table: false }), figure()];
  const pair = columns();
  return (result) => {
    const { against, indices, language } = result;
    if (!against) return null;
    if (!indices.length)
      return notice("info", `${language.name} and ${against.name} share fewer than two chips.`);
    const link = h(
      "a",
      { href: compareWith(against.id) },
      "See the two side by side, with their differences marked",
    );
    other.show({ title: against.name, result, name: "other-map", caption: link });
    setChildren(pair, other, standingsCard(result));
    return [pair, standings.show(standingsFigure(result, against.name))];
  };
}

export function nearestCard(result, compareWith) {
  const { languages, index, compared } = result;
  const about = (row) =>
    `${INDICES[index].short} ${formatIndex(index, row[index])} on ${row.shared_chips} shared chips`;
  return card(
    {
      title: `The nearest of ${fmt.count(compared, "language")}, by ${INDICES[index].short}`,
      actions: exportMenu({ result, table: "languages", name: "nearest languages" }),
    },
    h(
      "div",
      { class: "map-cards" },
      languages.slice(0, NEAREST_MAPS).map((row) => mapCard(result, row, compareWith(row.id), about(row))),
    ),
    disclosure(
      `All six indices, for the nearest ${languages.length}`,
      table({
        caption: "Nearest languages",
        rows: languages,
        columns: [
          { key: "name", label: "Language", render: languageLink },
          { key: "family", label: "Family" },
          { key: "k", label: "Terms" },
          { key: "shared_chips", label: "Shared chips" },
          ...indexColumns(),
        ],
      }),
    ),
  );
}
