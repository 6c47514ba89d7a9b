// The mode map, and what the single answers add to it: ties, foci, agreement and each term's extent.

import { facets, INK, munsellGrid, ramp, symbol, withRamp } from "../../charts/index.js";
import { card, exportMenu, fmt, table } from "../../ui/index.js";
import { extentNames, hasWords, swatched, termNames } from "./maps.js";

const MOST_EXTENTS = 24;
// A term outside the map gets a panel if it has this share of all the answers.
const NOTABLE_SHARE = 0.01;
const FOCUS_BASES = { picked: "picked most", agreement: "most agreement", centroid: "nearest the centroid" };

const percentRamp = ramp([0, 1]);

/** Agreement and resampling mean nothing with one answer to a chip. */
export const hasManyVoices = ({ answers, chips }) =>
  Boolean(answers) && answers.speakers.length !== 1 && answers.count > chips;

export function modeMapFigure(chips, result, options) {
  return {
    title: hasWords(result) ? `Mode map of ${result.name}` : result.name,
    result,
    table: "chips",
    name: "map",
    options,
    caption: [
      "Each category has the color of the chip nearest its centroid.",
      result.chips < chips.length && " Crossed chips are unnamed.",
    ],
  };
}

export function termsCard(chips, result) {
  const { categories } = result;
  return card(
    {
      title: hasWords(result) ? "Terms" : "Categories",
      actions: exportMenu({ result, table: "categories" }),
    },
    table({
      caption: "The map's categories",
      rows: categories,
      columns: [
        { key: "word", label: "Term", render: ({ hex, word }) => swatched(hex, word) },
        categories.some(({ term, word }) => term !== word) && { key: "term", label: "Code" },
        { key: "size", label: "Chips" },
        hasManyVoices(result) && {
          key: "agreement",
          label: "Agreement",
          format: (share) => fmt.percent(share),
        },
        {
          label: "Focal chip",
          render: ({ focus_chip }) =>
            swatched(chips[focus_chip - 1].hex, chips[focus_chip - 1].munsell.replace(" ", "\u00a0")),
        },
        { label: "Chosen as", render: ({ focus_basis }) => FOCUS_BASES[focus_basis] },
      ],
    }),
  );
}

/** A share for each chip, shaded under the outlines of `map`. */
export const shareChart = (chips, map, shares, label) =>
  withRamp(
    munsellGrid({
      chips,
      labels: map.labels,
      fills: shares.map(percentRamp),
      tips: (index) =>
        shares[index] === null
          ? "unnamed"
          : `${termNames(map)[map.labels[index]]}: ${fmt.percent(shares[index])}`,
      legend: false,
    }),
    { domain: [0, 1], label },
  );

export const agreementFigure = (chips, result) => ({
  title: "Agreement",
  result,
  table: "chips",
  chart: shareChart(chips, result, result.answers.agreement, "Share of answers that gave the chip its term"),
  caption: `The mean over the named chips is ${fmt.percent(result.answers.mean_agreement)}. Lines are the mode map's boundaries.`,
});

function extentPanel(chips, { label, ...extent }, word) {
  const shares = chips.map(() => 0);
  extent.chips.forEach((number, index) => (shares[number - 1] = extent.proportions[index]));
  const most = Math.max(...extent.focus_counts);
  const overlay = ({ center, size }) =>
    extent.focus_chips.map((number, index) =>
      symbol(
        "circle",
        ...center(number - 1),
        size * (0.1 + 0.32 * Math.sqrt(extent.focus_counts[index] / most)),
        {
          fill: "#fff",
          stroke: INK,
          "stroke-width": 0.7,
        },
      ),
    );
  return {
    title: label === null ? `${word} (not in the map)` : word,
    chart: munsellGrid({ chips, fills: shares.map(percentRamp), overlay, compact: true }),
  };
}

export function extentsFigure(chips, result) {
  const { extents, count, terms_used } = result.answers;
  const shown = extents
    .filter(({ label, answers }) => label !== null || answers >= NOTABLE_SHARE * count)
    .slice(0, MOST_EXTENTS);
  const names = extentNames(shown);
  return {
    title: "Each term's extent",
    result,
    table: "extents",
    chart: withRamp(
      facets(
        shown.map((extent, index) => extentPanel(chips, extent, names[index])),
        { minWidth: 260 },
      ),
      { domain: [0, 1], label: "Share of the chip's answers that went to the term" },
    ),
    caption: [
      `${shown.length} of the ${terms_used} terms used are shown.`,
      shown.some((extent) => extent.focus_chips.length) &&
        " Circles mark the chips picked as a term's best example; larger ones were picked more often.",
    ],
  };
}
