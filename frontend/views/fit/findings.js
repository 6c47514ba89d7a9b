// The questions of a fit: their answers at a glance, and a card for each with its evidence.

import { button, card, exportMenu, figure, h, notice, setChildren } from "../../ui/index.js";
import { levelOf, sameTrials, titleOf } from "./conditions.js";

const MOST_NAMED = 4;
const ANSWERS = { yes: ["✓", "Yes"], no: ["✕", "No"], unclear: ["?", "Unclear"] };

const isChoices = (result) => "predicted" in result;

function hueBiasCaption(result) {
  const { period } = result.axis;
  return [
    isChoices(result)
      ? `The bias of the remembered hue that the choices imply, as a smooth curve with its ${levelOf(result)} interval.`
      : `Response minus target: the observed means with their standard errors, and a smooth curve with its ${levelOf(result)} interval.`,
    `The dashed drift is ${period ? "a rotation and a pull toward one hue" : "a shift and a pull toward the middle"}, which needs no categories.`,
    result.attractors.length > 0 && "An attractor draws responses from both sides.",
    !isChoices(result) &&
      (period
        ? "The means include any guesses and swaps, and the curve does not."
        : "The means include guesses and responses clipped at the ends, and the curve does not, so the two can part."),
  ];
}

const QUESTIONS = [
  {
    name: "language",
    title: "Does each group follow its own language?",
    applies: ({ verdicts }) => new Set(verdicts.map(({ group }) => group)).size === 2,
    unasked: () => "Give the two groups different categories to ask this.",
    figures: [
      {
        name: "language",
        table: "language",
        title: "Own categories against the other group’s",
        caption: (result) => [
          `The RMS bias that follows a group’s own categories, less that which follows the other’s, with its ${levelOf(result)} interval.`,
          "A bias that the groups share would favor the same categories in both, so a yes needs both above 0.",
        ],
      },
    ],
  },
  {
    name: "hue-bias",
    title: "Does bias depend on hue?",
    figures: [{ name: "hue-bias", table: "smooth_bias", title: "Bias by hue", caption: hueBiasCaption }],
  },
  {
    name: "categories",
    title: "Do these categories explain it?",
    unasked: () => "Choose categories to ask this.",
    figures: [
      {
        name: "category-bias",
        table: "category_bias",
        title: "The bias beside the categories’ pattern",
        caption: (result) => [
          `The smooth curve less its drift, with its ${levelOf(result)} interval, and the pattern that the categories predict, scaled to the size of the effect.`,
          "Dotted lines mark the prototypes.",
        ],
      },
      {
        name: "placements",
        table: "placements",
        title: "The categories, moved",
        caption: () => [
          "The RMS bias that follows the categories when all are moved together.",
          "Any smooth bias follows them somewhere, so they explain it only if the peak is where they are, at 0.",
        ],
      },
    ],
  },
  {
    name: "growth",
    title: "Does the bias grow?",
    unasked: () => "Fit two or more conditions apart, such as delays or set sizes, to ask this.",
    figures: [
      {
        name: "growth",
        table: "growth",
        title: "Bias by condition",
        caption: (result) => [
          `The RMS bias beyond the drift in each condition, with its ${levelOf(result)} interval.`,
          "Noise alone does not raise it. The answer rests on the interval of the change, so it can be yes where these overlap.",
        ],
      },
    ],
  },
];

function whyNoneWasAsked(result) {
  if (!result.models?.length)
    return "An earlier version made this fit. Tick another model to fit it again, with findings.";
  if (result.method === "range-matched")
    return "Range matching gives no findings. They need a binomial fit, and so the number of trials.";
  if (!result.observed.length)
    return "These trials have errors only. Import them with each trial’s target to ask.";
  return "Only models of the errors’ shape were fitted. Tick a model of bias to ask.";
}

export const mark = (answer) =>
  h(
    "span",
    { class: `fit-answer ${answer}` },
    h("span", { "aria-hidden": "true" }, ANSWERS[answer][0]),
    ANSWERS[answer][1],
  );

/** Whose finding this is. One on growth is of a group's conditions together. */
function subjectOf(result, finding) {
  if (finding.question !== "growth") return titleOf(result, finding);
  const run = finding.span ?? (finding.condition !== "all" && finding.condition);
  return [finding.group !== "all" && finding.group, run].filter(Boolean).join(", ") || "All conditions";
}

function glance(result, findings) {
  // The answer over all conditions is the study's, and the others are its parts.
  if (findings[0].question === "language" && findings[0].condition === "all") findings = findings.slice(0, 1);
  const names = (some) => some.map((each) => subjectOf(result, each)).join("; ");
  const line = (answer, text, title) => h("li", mark(answer), h("span", { title }, text));
  if (findings.length <= MOST_NAMED) return findings.map((each) => line(each.answer, names([each])));
  return Object.keys(ANSWERS).map((answer) => {
    const some = findings.filter((finding) => finding.answer === answer);
    const count = h("strong", `${some.length} of ${findings.length}`);
    return (
      some.length > 0 &&
      line(answer, [count, some.length < findings.length && `: ${names(some)}`], names(some))
    );
  });
}

function questionCard(question, findings, result, pager, first) {
  const isPaged = !["growth", "language"].includes(question.name);
  const sentences = h("ul", { class: "fit-sentences" });
  const figures = question.figures
    .filter(({ table }) => result[table].length)
    .map(({ caption, ...rest }, index) => ({
      table: rest.table,
      element: figure({
        ...rest,
        result,
        caption: caption(result).filter(Boolean).join(" "),
        patient: !first || index > 0,
      }),
    }));
  const sentence = (finding) =>
    h(
      "li",
      mark(finding.answer),
      h("p", findings.length > 1 && h("strong", `${subjectOf(result, finding)}. `), finding.text),
    );
  if (isPaged)
    pager.watch((verdicts, options) => {
      const shown = (rows) => rows.filter((row) => verdicts.some(sameTrials(row)));
      setChildren(sentences, shown(findings).map(sentence));
      for (const { table, element } of figures) {
        element.hidden = !shown(result[table]).length;
        if (!element.hidden) element.show({ options });
      }
    });
  else setChildren(sentences, findings.map(sentence));
  const element = card(
    { title: question.title, actions: [exportMenu({ result, table: "findings", name: "Findings" })] },
    isPaged && pager.control(),
    sentences,
    figures.map((each) => each.element),
  );
  element.classList.add("fit-card", "fit-question");
  return element;
}

/** With `leading`, the first figure is the page's own first, and waits for no other. */
export function findingCards(result, pager, { leading = true } = {}) {
  if (!result.findings?.length)
    return notice(
      "info",
      h("p", h("strong", "The questions about bias were not asked. "), whyNoneWasAsked(result)),
    );
  const findingsOf = ({ name }) => result.findings.filter(({ question }) => question === name);
  // The question of language leads if it could be tested, and otherwise comes last.
  const [language, ...others] = QUESTIONS;
  const applies = findingsOf(language).length > 0 || language.applies(result);
  const questions = result.language?.length ? QUESTIONS : [...others, ...(applies ? [language] : [])];
  const parts = questions.map((question, index) => {
    const findings = findingsOf(question);
    const evidence =
      findings.length > 0 && questionCard(question, findings, result, pager, leading && !index);
    const tile = evidence
      ? [
          h(
            "h2",
            button(question.title, () => evidence.scrollIntoView(), { kind: "link" }),
          ),
          h("ul", glance(result, findings)),
        ]
      : [h("h2", question.title), h("p", { class: "muted" }, `Not asked. ${question.unasked()}`)];
    return { tile: h("div", tile), evidence };
  });
  return [
    h(
      "section",
      { class: "fit-glance", "aria-label": "The answers" },
      parts.map(({ tile }) => tile),
    ),
    parts.map(({ evidence }) => evidence),
  ];
}
