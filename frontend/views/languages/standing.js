// A language against chance, against the optimum and among other languages.

import { fmt, stats } from "../../ui/index.js";
import { formatW } from "./indices.js";
import { isPartial, paletteSize, unitOf } from "./maps.js";

function bestRotation({ best_shift: shift, better, shifts, fragment }) {
  if (shift === null) return { value: "None", note: "too few rotations keep its chips" };
  return {
    value: shift ? `${shift > 0 ? "+" : "−"}${fmt.count(Math.abs(shift), "column")}` : "As it is",
    note: `${better} of ${fragment ? `the ${shifts.length - 1} that keep its chips` : shifts.length - 1} score higher`,
  };
}

const peersOf = ({ all_wcs, same_terms, k }) =>
  `${all_wcs ? "WCS " : ""}languages${same_terms ? ` with ${fmt.count(k, "term")}` : ""}`;

function rankNote(rank, language) {
  const where = language.palette || isPartial(language) ? ` on these ${rank.unit}s` : "";
  return `${rank.of === 1 ? "no other" : "among"} ${peersOf(rank)}${where}`;
}

/** Only `language` need have arrived. */
export const headline = ({ language, rotations, baseline, rank }) =>
  stats([
    {
      label: "Terms",
      value: language.k,
      note: `on ${isPartial(language) ? `${fmt.integer(language.chips)} of the` : "all"} ${fmt.count(paletteSize(language), unitOf(language))}`,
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
      note: rank && rankNote(rank, language),
    },
    !language.palette && { label: "Best rotation", value: "–", ...(rotations && bestRotation(rotations)) },
  ]);

export function baselineFigure(result) {
  const { language, w, optimum_w, optimum_proved, share, samples } = result;
  const optimum = optimum_proved ? "proved optimum" : "best partition known";
  return {
    title: "W against random clusterings",
    result,
    table: "histograms",
    caption: [
      `${fmt.integer(samples)} Voronoi clusterings of the same ${fmt.count(language.chips, unitOf(language))} around ${fmt.count(language.k, "random center")}.`,
      share !== null &&
        ` This map is ${fmt.percent(share)} of the way from their mean (${formatW(w.random_mean)}) to the ${optimum} (${formatW(optimum_w)}).`,
    ],
    name: "baseline",
  };
}

export function rankFigure(result, links) {
  const { languages, same_rules, same_terms, unit } = result;
  return {
    title: `Rank among ${peersOf(result)}`,
    result,
    table: "languages",
    name: "rank",
    onClick: (id) => (location.hash = links.peer({ id, same_rules })),
    caption: [
      languages.length > 1
        ? `Each language is scored on the ${unit}s that it shares with this one, against random clusterings of those with as many terms as it has there.${same_terms ? "" : " Tiny terms lower a score: compare the ranks with the least size of a term raised."}`
        : `No other language here names most of these ${unit}s${same_terms ? ` with as many terms. Raising “Fewest ${unit}s for a term” can bring this map to a size that others share` : ""}.`,
      !same_rules && " The others keep the default rules until their single answers are added.",
    ],
  };
}
