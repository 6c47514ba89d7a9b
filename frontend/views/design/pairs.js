// The chosen pairs: what they need, where they lie, and the stimulus list.

import {
  button,
  card,
  columns,
  errorNotice,
  exportMenu,
  figure,
  fmt,
  h,
  href,
  linkButton,
  notice,
  stats,
  swatch,
  table,
} from "../../ui/index.js";
import { sourceNotes } from "../predict/source-notes.js";

// More subjects in each group than this is beyond most studies.
const FEASIBLE = 200;
const RANKING_ONLY =
  "Without single answers, these accuracies only rank the pairs: expect smaller differences.";

function groupNames({ a, b }) {
  return a.name === b.name ? { a: `${a.name} (first)`, b: `${b.name} (second)` } : { a: a.name, b: b.name };
}

const groupSize = (count) => (count === null ? "over a million" : fmt.integer(count));

const crossesOver = ({ sets: [forA, forB] }) => forA.p_a > forB.p_a && forB.p_b > forA.p_b;

function sampleSizeAdvice(result) {
  const { subjects_needed: needed, replicated } = result;
  return notice(
    "warning",
    h(
      "p",
      needed === null || needed > FEASIBLE
        ? "At these settings the effect of language is too small for a study of usual size to detect, so a null result would say little. A longer delay (more uncertainty), more trials or other hues may help."
        : [
            "Take that as the least you need. These are the most extreme predictions of a model that is ",
            h("a", { href: href("/predict", { show: "check" }) }, "weakly supported so far"),
            `. If the true effect is half as large, each group needs ${groupSize(result.subjects_if_half)}.`,
          ],
    ),
    h(
      "p",
      `Chosen on half of the naming data, such pairs keep ${fmt.percent(replicated)} of their effect in the other half. The figures above allow for that.`,
    ),
  );
}

/** A stored job's reason may start with the request's fields. Sources are offered by their titles instead. */
export function whyNoSampleSize({ no_sample_size: reason }) {
  if (/^(basis: m|M)ode maps/.test(reason))
    return "Mode maps overstate the effect, so they give no sample size.";
  return reason
    .replace(/^(a, b|a|b): (.)/, (_, fields, first) => first.toUpperCase())
    .replace(/ For a sample size, add '.*/, "");
}

/** Why there is no sample size, and the ways to get one that apply. */
function whatIsMissing(result, state, onAdded) {
  const { a, b, provenance } = result;
  const sources = new Set([a, b].map((language) => language.missing_source).filter(Boolean));
  const byChoice = a.fitted_to !== "preset" && provenance.request.basis === "mode-map";
  return [
    notice(
      "warning",
      h("p", whyNoSampleSize(result)),
      h("p", "You can still choose pairs, and run them as a study."),
      byChoice &&
        h(
          "div",
          button("Use the single answers", () => state.set({ basis: "auto" })),
        ),
    ),
    [...sources].map((source) => errorNotice({ source }, onAdded)),
  ];
}

function summary(result, state, onAdded) {
  const { alpha, power, pairs } = result.provenance.request;
  const sized = !result.no_sample_size;
  return [
    stats([
      {
        label: "Subjects in each group",
        value: sized ? groupSize(result.subjects_needed) : "Not known",
        note: sized
          ? `for ${fmt.percent(power)} power to show a crossover at α = ${alpha}, if the model is right`
          : "it takes speakers’ single answers",
      },
      {
        label: "Trials for each",
        value: fmt.integer(result.trials),
        note: `${result.pairs.length} pairs, both orders; ${fmt.percent(result.accuracy)} correct`,
      },
      sized && {
        label: "Predicted interaction",
        value: `${fmt.fixed(100 * result.effect, 1)} points`,
        note: `of percent correct; d = ${fmt.fixed(result.effect_size)}`,
      },
      {
        label: "Mean ΔE of the two sets",
        value: result.sets.map((set) => fmt.fixed(set.delta_e, 1)).join(" and "),
        note: `chosen from ${fmt.count(result.candidates, "pair")} among ${result.colors < result.shared_colors ? `${fmt.integer(result.colors)} of ` : ""}the ${fmt.integer(result.shared_colors)} colors in common`,
      },
    ]),
    sized ? sampleSizeAdvice(result) : whatIsMissing(result, state, onAdded),
    result.study &&
      sized &&
      (result.subjects_needed ?? Infinity) > result.capacity &&
      notice(
        "warning",
        h(
          "p",
          `At ${fmt.integer(result.trials)} trials each, a group here can have ${fmt.integer(result.capacity)} participants. A study of these pairs admits that many, which is too few.`,
        ),
      ),
    !crossesOver(result) &&
      notice(
        "warning",
        h(
          "p",
          "The model does not predict that each group finds its own set easier, so these pairs cannot show a crossover. Try other languages, a wider range of hues or fewer pairs.",
        ),
      ),
    result.pairs.length < pairs &&
      notice(
        "info",
        h("p", `Only ${result.pairs.length} of the ${pairs} pairs asked for could be matched on ΔE.`),
      ),
  ];
}

function nextStep({ study, pairs }, state) {
  if (study)
    return linkButton("Run these pairs as a study", href("/experiments/new", study), { kind: "primary" });
  return (
    !pairs.every((pair) => pair.in_gamut) &&
    button("Keep to sRGB, to run on a screen", () => state.set({ srgb_only: true }))
  );
}

function stimulusList(result) {
  const names = groupNames(result);
  const color = (key) => ({
    label: key === "first" ? "One color" : "The other",
    render: (pair) =>
      h(
        "span",
        { class: "nowrap" },
        swatch(pair[key].hex),
        ` ${pair[key].munsell ?? pair[key].hex}${pair[key].in_gamut ? "" : " †"}`,
      ),
  });
  const showable = result.pairs.every((pair) => pair.in_gamut);
  // An experiment here takes Munsell colors.
  const notated = result.pairs[0].first.munsell !== null;
  return card(
    {
      title: "Stimulus list",
      actions: [exportMenu({ result, table: "pairs", name: "stimulus list" })],
    },
    table({
      caption: "Stimulus pairs",
      rows: result.pairs,
      columns: [
        { key: "rank", label: "Rank" },
        { key: "favors", label: "Favors", format: (side) => names[side] },
        color("first"),
        color("second"),
        { key: "delta_e", label: "ΔE", format: (value) => fmt.fixed(value, 1) },
        { key: "p_a", label: names.a, format: (value) => fmt.fixed(value, 3) },
        { key: "p_b", label: names.b, format: (value) => fmt.fixed(value, 3) },
        { key: "difference", label: "Difference", format: (value) => fmt.signed(value, 3) },
      ],
    }),
    h(
      "p",
      { class: "hint" },
      "The two pairs of a rank are matched on ΔE. ",
      result.study && "The study has a group for each language, and is fitted with these languages. ",
      !notated &&
        "Export the list to run these colors in your own software: experiments here take Munsell colors. ",
      !showable && "† Outside sRGB, so the swatch is only near it. ",
      result.no_sample_size ? RANKING_ONLY : "The accuracies are predictions.",
    ),
  );
}

/** A function that draws a result. Its figures last from one result to the next. */
export function pairResults(state, onSourceAdded) {
  const map = figure({
    title: "Where the pairs lie",
    name: "pairs",
    table: "pairs",
    caption: "Each link joins the two colors of a pair.",
  });
  const accuracy = figure({ title: "Predicted accuracy", name: "accuracy", table: "pairs" });
  const uncertainty = figure({
    title: "When the effect can be detected",
    name: "sample-size",
    table: "by_uncertainty",
    caption:
      "The same pairs, had memory been more or less certain. Where over a million are needed, nothing is drawn.",
  });
  return (result) => {
    const [caveats] = sourceNotes([result.a, result.b]);
    const caption = `The median speaker's, over both orders. ${result.no_sample_size ? RANKING_ONLY : "The study tests whether the two groups cross over."}`;
    const step = nextStep(result, state);
    const accuracies = accuracy.show({ result, caption });
    return [
      summary(result, state, onSourceAdded),
      step && h("div", step),
      result.a.fitted_to !== "preset" && map.show({ result }),
      result.by_uncertainty.some((point) => point.subjects_needed)
        ? columns(accuracies, uncertainty.show({ result }))
        : accuracies,
      stimulusList(result),
      caveats,
    ];
  };
}
