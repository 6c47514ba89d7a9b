// The mode map, and what the single answers add to it: ties, foci, agreement and each term's extent.

import { card, exportMenu, fmt, table } from "../../ui/index.js";
import { hasWords, paletteSize, swatched, unitOf } from "./maps.js";

const FOCUS_BASES = { picked: "picked most", agreement: "most agreement", centroid: "nearest the centroid" };

/** Agreement and resampling mean nothing with one answer to a chip. */
export const hasManyVoices = ({ answers, chips }) =>
  Boolean(answers) && answers.speakers.length !== 1 && answers.count > chips;

export function modeMapFigure(result, options) {
  const unit = unitOf(result);
  return {
    title: hasWords(result) ? `Mode map of ${result.name}` : result.name,
    result,
    table: "chips",
    name: "map",
    options,
    caption: [
      `Each category is painted as the ${unit} nearest its centroid, or a lighter or darker one where two would look alike.`,
      result.unseen.length > 0 && ` Blank ${unit}s were not shown.`,
      result.chips + result.unseen.length < paletteSize(result) && ` Crossed ${unit}s are unnamed.`,
      result.palette && ` CIELAB is under ${result.palette.white}.`,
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
        { key: "size", label: result.palette ? "Colors" : "Chips" },
        hasManyVoices(result) && {
          key: "agreement",
          label: "Agreement",
          format: (share) => fmt.percent(share),
        },
        {
          label: `Focal ${unitOf(result)}`,
          render: ({ focus_chip, focus_hex }) =>
            swatched(
              focus_hex,
              result.palette ? focus_hex : chips[focus_chip - 1].munsell.replace(" ", "\u00a0"),
            ),
        },
        { label: "Chosen as", render: ({ focus_basis }) => FOCUS_BASES[focus_basis] },
      ],
    }),
  );
}

export const agreementFigure = (result) => ({
  title: "Agreement",
  result,
  table: "chips",
  name: "agreement",
  caption: `The mean over the named ${unitOf(result)}s is ${fmt.percent(result.answers.mean_agreement)}. Lines are the mode map's boundaries.`,
});

export const extentsFigure = (result) => ({
  title: "Each term's extent",
  result,
  table: "extents",
  name: "extents",
  caption: [
    `Speakers used ${result.answers.terms_used} terms. Up to 24 are shown: those in the map, and those with at least 1% of the answers.`,
    result.answers.extents.some((extent) => extent.focus_chips.length) &&
      " Circles mark the chips picked as a term's best example; larger ones were picked more often.",
  ],
});
