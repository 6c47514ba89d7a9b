// A language against chance, against the optimum and among other languages.

import { histogram, INK, plot, ruleX } from "../../charts/index.js";
import {
  card,
  columns,
  disclosure,
  exportMenu,
  figure,
  fmt,
  h,
  notice,
  stats,
  table,
} from "../../ui/index.js";
import { formatIndex, formatW, indexColumns, INDICES, standingsCard, standingsFigure } from "./indices.js";
import { languageLink, mapCard, mapChart } from "./maps.js";
import { describeShift } from "./rotation.js";

const NEAREST_MAPS = 6;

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
      value: fmt.percent(baseline.share),
      note: `beats ${fmt.integer(baseline.w.worse)} of ${fmt.integer(baseline.samples)} random`,
    },
    {
      label: "Rank",
      value: rank.of > 1 ? `${rank.rank} of ${rank.of}` : "–",
      note: `${rank.of > 1 ? "among WCS languages with" : "no other WCS language has"} ${fmt.count(rank.k, "term")}`,
    },
    {
      label: "Best rotation",
      value: describeShift(rotations.best_shift),
      note: `${rotations.better} of ${rotations.shifts.length - 1} rotations score higher`,
    },
  ]);

export function baselineFigure(result) {
  const { language, w, optimum_w, optimum_proved, share, samples } = result;
  const optimum = optimum_proved ? "proved optimum" : "best partition known";
  return figure().show({
    title: "W against random clusterings",
    result,
    table: "histograms",
    caption: [
      `${fmt.integer(samples)} Voronoi clusterings of the same ${language.chips} chips around ${fmt.count(language.k, "random center")}.`,
      share !== null &&
        ` This map is ${fmt.percent(share)} of the way from their mean (${formatW(w.random_mean)}) to the ${optimum} (${formatW(optimum_w)}).`,
    ],
    chart: plot({
      height: 260,
      x: { label: "Well-formedness, W" },
      y: { label: "Random clusterings" },
      marks: [
        histogram({ edges: w.edges, counts: w.counts }),
        ruleX({ x: w.random_mean, dash: "2 3", label: "Random mean" }),
        ruleX({ x: w.value, color: INK, width: 2, label: language.name }),
        optimum_w !== null && ruleX({ x: optimum_w, color: INK, dash: true, label: "Optimum" }),
      ],
    }),
  });
}

export function rankCard(result) {
  const { k, languages, samples, same_rules } = result;
  const ranking = table({
    caption: "Rank by W",
    rows: languages,
    highlight: (row) => row.subject,
    columns: [
      { key: "rank", label: "Rank" },
      { key: "name", label: "Language", render: (row) => (row.subject ? row.name : languageLink(row)) },
      languages.some((row) => row.shared_chips < 330) && { key: "shared_chips", label: "Chips" },
      { key: "w", label: "W", format: formatW },
      { key: "z", label: "z", format: (z) => fmt.signed(z, 2), numeric: true },
      { key: "beats", label: "Beats" },
    ],
  });
  ranking.classList.add("ranking");
  requestAnimationFrame(() => {
    const row = ranking.querySelector(".highlight");
    if (row) ranking.firstChild.scrollTop = row.offsetTop - ranking.offsetHeight / 2;
  });
  return card(
    {
      title: `Rank among WCS languages with ${fmt.count(k, "term")}`,
      actions: exportMenu({ result, table: "languages", name: "rank" }),
    },
    ranking,
    h(
      "p",
      { class: "hint" },
      `Ranked by z: how many standard deviations W lies above ${fmt.integer(samples)} random clusterings of the same chips. Beats counts those with a lower W.`,
      languages.length === 1 &&
        " Raising “Fewest chips for a term” may bring this map to a size that others share.",
      !same_rules && " The others keep the default rules until the public data set wcs is added.",
    ),
  );
}

export function likeness(chips, result, compareWith) {
  const { against, indices, language } = result;
  if (!against) return null;
  if (!indices.length)
    return notice("info", `${language.name} and ${against.name} share fewer than two chips.`);
  return [
    columns(
      figure().show({
        title: against.name,
        result,
        table: false,
        chart: mapChart(chips, against),
        caption: h(
          "a",
          { href: compareWith(against.id) },
          "See the two side by side, with their differences marked",
        ),
      }),
      standingsCard(result),
    ),
    standingsFigure(result, against.name),
  ];
}

export function nearestCard(chips, result, compareWith) {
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
      languages.slice(0, NEAREST_MAPS).map((row) => mapCard(chips, row, compareWith(row.id), about(row))),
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
