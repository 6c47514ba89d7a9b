// Jraissati and Douven (2017), recomputed.

import { api } from "../../api.js";
import {
  controlGroup,
  figure,
  fmt,
  h,
  href,
  linkButton,
  notice,
  pageHeader,
  pane,
  section,
  segmented,
  slider,
  stats,
  workspace,
} from "../../ui/index.js";
import { languagePicker } from "../languages/picker.js";
import { changedFields, mapControlsPane, mapDefaults, mapFields, seedInput } from "../languages/settings.js";
import { closerCard, elevenTermCard, methodsCard, sixTermCard, textCard } from "./tables.js";

const DEFAULTS = { french: "", solutions: "optimum", wcs_min_chips: 1, ...mapDefaults() };

const headline = ({ figure10, table2, trends: [trend] }) =>
  stats([
    figure10
      .filter(({ k }) => k === 6 || k === 11)
      .map(({ k, ari, languages }) => ({
        label: `Random closer at k = ${k}`,
        value: `${ari} of 1,000`,
        note: `than ${fmt.count(languages, "WCS language")}, by ARI`,
      })),
    {
      label: "Best unrotated",
      value: `${table2.filter(({ best_shift }) => best_shift === 0).length} of ${table2.length}`,
      note: "six-term languages; the paper has 13 of 15",
    },
    {
      label: "Page's L",
      value: fmt.number(trend.statistic, 4),
      note: `of at most ${trend.maximum}; p\u00a0=\u00a0${fmt.number(trend.p, 2)}`,
    },
  ]);

const trendCaption = ({ trends }) => [
  "The paper finds little change from 6 to 9 and a jump at 10. Maps with unnamed chips are left out. ",
  trends.map(
    ({ blocks, statistic, maximum, p }) =>
      `Page's test (blocks: ${blocks}): L = ${fmt.number(statistic, 4)} of at most ${maximum}, one-sided p = ${fmt.number(p, 2)}. `,
  ),
  "The indices measure the same partitions, so p counts every order of k with all six reordered together.",
];

/** `figures` holds the figures by number, from one result to the next. */
function content(result, figures, values) {
  const { seed, wcs_min_chips: min_chips } = values;
  const settings = { french: mapFields(values), wcs: mapFields({ seed, min_chips }) };
  const fig = (number, title, caption) =>
    (figures[number] ??= figure()).show({
      result,
      name: `figure${number}`,
      table: number > 2 ? `figure${number}` : "chips",
      title: `Fig ${number}. ${title}`,
      caption,
    });
  const { name } = result.french;
  const [{ note }] = result.figure6;
  return [
    headline(result),
    fig(10, "Random clusterings closer to the solution than the languages are", trendCaption(result)),
    notice(
      "info",
      `The French answers and the values in the paper's three tables are not available here, so the tables hold our values alone, and ${name} stands in French's place. `,
      h("a", { href: href("/datasets", { kind: "naming" }) }, "Upload a language"),
      " to put it there instead.",
    ),
    note && notice("warning", `${name}: ${note}`),
    textCard(result),
    section(
      "The stimuli",
      null,
      fig(1, "The 330 Munsell chips", "Chips outside sRGB are clipped to fit a screen."),
      fig(
        2,
        "The chips in CIELAB",
        "The solid is irregular: it reaches far out at yellow and red, and little at blue-green.",
      ),
    ),
    section(
      "Up to six categories",
      "Different optimizers find nearly the same partitions.",
      methodsCard(result),
      fig(
        3,
        "Solutions for k = 6",
        "The RKK panels are our run of their procedure, not their published partitions.",
      ),
      fig(4, "RKK and PSO solutions for k = 3, 4 and 5", [
        "The paper also met a rival for k = 3, with yellow-green in place of red. It is among the ",
        h("a", { href: href("/partitions", { k: 3 }) }, "runners-up for k = 3"),
        ".",
      ]),
      sixTermCard(result, settings),
    ),
    section(
      "Eleven categories",
      "The paper's claim: the optimum for eleven categories is no closer to a real language than to a random clustering.",
      fig(
        5,
        "The solution for k = 11",
        "The paper shows what its PSO found, which it describes as having no red. A partition of nearly the same W can differ by whole categories.",
      ),
      fig(6, `Mode map of ${name}, in French's place`),
      elevenTermCard(result, settings),
      closerCard(result),
      fig(7, `Four rotations of ${name}`),
      fig(
        8,
        "W at the 40 rotations",
        `${name}, then the six-term languages. The dot is the peak: filled if the map is best unrotated, hollow if not.`,
      ),
    ),
    section("From six to eleven", null, fig(9, "Solutions for k = 7 to 10")),
  ];
}

export default function paper(view) {
  const state = view.state(DEFAULTS);
  const results = pane(view);
  const figures = {};
  const mapSettings = mapControlsPane(view, state, "french");
  view.root.append(
    pageHeader(
      "Jraissati and Douven (2017), recomputed",
      "Does optimal partitioning of color space explain color naming beyond six categories?",
      linkButton("Read the paper", "https://doi.org/10.1371/journal.pone.0178083", { rel: "noreferrer" }),
    ),
    workspace(
      [
        controlGroup(
          "In French's place",
          languagePicker({
            label: "Language",
            optima: false,
            extra: [{ value: "", label: "None chosen (Chavacano)" }],
            ...state.bind("french"),
            onChange: (french) => state.set({ french, ...mapDefaults(), seed: state.values.seed }),
          }),
          mapSettings,
        ),
        controlGroup(
          "Analysis",
          segmented({
            label: "Compare languages with",
            options: [
              { value: "optimum", label: "The optimum" },
              { value: "pso", label: "PSO's solution" },
            ],
            ...state.bind("solutions"),
          }),
          slider({
            label: "Fewest chips for a WCS term",
            min: 1,
            max: 10,
            hint: "This decides how many terms each WCS language has.",
            ...state.bind("wcs_min_chips"),
            field: "wcs_min_chips wcs",
          }),
          seedInput(state),
        ),
      ],
      results,
    ),
  );
  state.watch((values) =>
    results.load(
      (signal) => api.get("/studies/jraissati-douven", changedFields(values, DEFAULTS), { signal }),
      (result) => {
        mapSettings.showTerms(result.figure6[0].terms);
        return content(result, figures, values);
      },
    ),
  );
}
