// Start here: the usual tasks, and what each page is for.

import { basePath, MENU } from "../../routes.js";
import { card, columns, facts, h, href, linkButton, pageHeader, section } from "../../ui/index.js";

const TASKS = [
  {
    title: "I have color-naming data",
    text: "Upload a spreadsheet of who called which chip what. You get its mode map, its rotation curve and its rank among the languages of the World Color Survey.",
    start: ["Upload naming data", href("/datasets", { kind: "naming" })],
    example: ["See an example", href("/languages/wcs-16")],
  },
  {
    title: "I have color-memory trials",
    text: "Upload color-wheel or two-choice trials. You learn whether bias depends on hue, whether your categories explain it, and whether it grows with delay or load.",
    start: ["Upload trials", href("/datasets", { kind: "reconstruction" })],
    example: ["See an example", href("/fit")],
  },
  {
    title: "I want the optimal partition",
    text: "Divide the Munsell chips, or your own colors, into k categories. Prove that no division is better formed, and take away a certificate.",
    start: ["Find a partition", href("/partitions")],
    example: ["See those already proved", href("/optima")],
  },
  {
    title: "I am planning a study",
    text: "Find the color pairs on which two languages should differ most, and the sample size to show it. Then run them in participants' browsers.",
    start: ["Design a study", href("/design")],
    example: ["Try an experiment", href("/experiments")],
  },
];

const TERMS = [
  [
    "The chips",
    "The 330 Munsell colors that the World Color Survey (WCS) asked speakers of 110 languages to name.",
  ],
  ["Mode map", "Each chip with the term that most speakers gave it."],
  [
    "Well-formedness, W",
    "The similarity of colors within categories, S, plus their dissimilarity across categories, D.",
  ],
  [
    "Rotation",
    "A map shifted around the hue circle. One that fits color space has its highest W where it is.",
  ],
  ["Held out", "Scored by a fit to the other subjects, so that a model gains nothing from its flexibility."],
  ["2AFC", "Two-alternative forced choice: which of two colors was the one shown?"],
];

const taskCard = ({ title, text, start, example }) =>
  card(
    title,
    h("p", text),
    h("div", { class: "row" }, linkButton(...start, { kind: "primary" }), linkButton(...example)),
  );

const pagesCard = () =>
  card(
    "The menu",
    facts(
      MENU.slice(1).map(({ title, about, pages }) => [
        h("a", { href: href(basePath(pages[0])) }, title),
        about,
      ]),
    ),
  );

export default function start(view) {
  view.root.append(
    pageHeader(
      "Start here",
      "Chromalex models how color terms bias memory, and measures how well a language divides color space.",
    ),
    columns(TASKS.slice(0, 2).map(taskCard)),
    columns(TASKS.slice(2).map(taskCard)),
    section(
      "The pages",
      "A page's address holds its settings, and each figure has an Export menu: SVG, PNG, CSV, curl and Python.",
      columns(pagesCard(), card("Words used here", facts(TERMS))),
    ),
  );
}
