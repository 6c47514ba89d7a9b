// Start here: the usual tasks, and what each page is for.

import { api } from "../../api.js";
import { basePath, MENU } from "../../routes.js";
import {
  button,
  card,
  columns,
  facts,
  h,
  href,
  linkButton,
  navigate,
  pageHeader,
  section,
} from "../../ui/index.js";

async function compareExample() {
  const [a, b] = (await api.post("/examples/naming-two-languages")).languages;
  navigate("/compare", { a, b });
}

const first = (label, path, query) => linkButton(label, href(path, query), { kind: "primary" });

// In a step, what is between asterisks is the label of a control.
const TASKS = [
  {
    title: "I have color-memory trials",
    text: "Learn whether bias depends on hue, follows color categories, and grows with delay or load. No naming data are needed to begin.",
    steps: [
      "Upload color-wheel or two-choice trials, and press *Fit the models*.",
      "Read the answers. To test categories, choose or type them under *Categories from*.",
      "Under any *Export*, take the figure, or a *Bundle* from which others can repeat the fit.",
    ],
    actions: () => [
      first("Upload trials", "/datasets", { kind: "reconstruction" }),
      linkButton("See an example", href("/fit", { example: true })),
    ],
  },
  {
    title: "I have color-naming data",
    text: "Map each language’s terms, on screen colors or Munsell chips, and see where two languages differ.",
    steps: [
      "Upload who called which color what. One file can hold several languages.",
      "Open a language to see its mode map, and how well it divides the colors.",
      "Under *Compare*, set it beside another language or the optimal partition.",
    ],
    actions: () => [
      first("Upload naming data", "/datasets", { kind: "naming" }),
      button("Import two simulated languages", compareExample),
    ],
  },
  {
    title: "I am planning a study of two groups",
    text: "Test whether speakers of two languages remember colors as their own terms predict.",
    steps: [
      "Find the color pairs on which the languages should differ most, and the sample size.",
      "Press *Run these pairs as a study*, and send each group its link.",
      "When the answers are in, press *Fit the groups together*.",
    ],
    actions: () => [
      first("Design a study", "/design"),
      linkButton("Try an experiment", href("/experiments")),
    ],
  },
  {
    title: "I want the optimal partition",
    text: "Divide the Munsell chips, or your own colors, into the best-formed categories.",
    steps: [
      "Choose the colors and the number of categories, k.",
      "Prove that no division is better formed, and take away the certificate.",
    ],
    actions: () => [
      first("Find a partition", "/partitions"),
      linkButton("See those already proved", href("/optima")),
    ],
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

const step = (text) =>
  h(
    "li",
    text.split("*").map((part, index) => (index % 2 ? h("strong", part) : part)),
  );

const taskCard = ({ title, text, steps, actions }) =>
  card(
    title,
    h("p", text),
    h("ol", { style: { flex: 1, margin: 0, paddingLeft: "20px" } }, steps.map(step)),
    h("div", { class: "row" }, actions()),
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
      "A page's address holds its settings, and each figure has an Export menu: SVG, PNG, PDF, CSV, a bundle, curl and Python.",
      columns(pagesCard(), card("Words used here", facts(TERMS))),
    ),
  );
}
