// Every page, by its entry in the menu. The pages of one entry are its tabs.
// `load` imports a page's view on first use; `kinds` are the jobs that reopen there with ?job=ID.

export const HOME = "/memory";

export const MENU = [
  {
    title: "Start here",
    about: "What you can do, and on which page.",
    pages: [{ path: "/start", load: () => import("./views/start/index.js") }],
  },
  {
    title: "Datasets",
    about: "Your uploads, and the public data sets.",
    pages: [{ path: "/datasets/:id?", load: () => import("./views/datasets/index.js") }],
  },
  {
    group: "Memory",
    title: "Fit trials",
    about: "What your trials say about bias, and which model of memory explains them.",
    pages: [
      { path: "/fit", load: () => import("./views/fit/index.js"), kinds: ["fit", "fit-choices"] },
      { path: "/fit-pairs", under: "/fit", load: () => import("./views/fit/pairs.js"), kinds: ["fit-pairs"] },
    ],
  },
  {
    group: "Memory",
    title: "Memory model",
    about: "How categories bias memory and discrimination, and the bias that a language's terms imply.",
    pages: [
      { title: "Reconstruction", path: "/memory", load: () => import("./views/memory/index.js") },
      {
        title: "Discrimination",
        path: "/discrimination",
        load: () => import("./views/discrimination/index.js"),
      },
      { title: "Predict", path: "/predict", load: () => import("./views/predict/index.js") },
    ],
  },
  {
    group: "Naming",
    title: "Languages",
    about: "Each language's mode map, rank and efficiency, and any two side by side.",
    pages: [
      {
        title: "All languages",
        path: "/languages",
        load: () => import("./views/languages/index.js"),
        kinds: ["resample", "language-optimum"],
      },
      { path: "/languages/:id", under: "/languages", load: () => import("./views/languages/language.js") },
      { title: "Compare", path: "/compare", load: () => import("./views/compare/index.js") },
      {
        title: "Efficiency",
        path: "/efficiency",
        load: () => import("./views/efficiency/index.js"),
        kinds: ["frontier"],
      },
    ],
  },
  {
    group: "Naming",
    title: "Partitions",
    about: "The best-formed division of any colors, its proof, and how it depends on W's assumptions.",
    pages: [
      {
        title: "Search",
        path: "/partitions",
        load: () => import("./views/partitions/index.js"),
        kinds: ["optimize"],
      },
      {
        title: "Proved optima",
        path: "/optima",
        load: () => import("./views/optima/index.js"),
        kinds: ["certify"],
      },
      { title: "Sweeps", path: "/sweeps", load: () => import("./views/sweeps/index.js"), kinds: ["sweep"] },
    ],
  },
  {
    group: "Studies",
    title: "Design a study",
    about: "The colors that best tell two languages apart, and how many subjects that takes.",
    pages: [
      {
        title: "Color pairs",
        path: "/design",
        load: () => import("./views/design/index.js"),
        kinds: ["power"],
      },
      {
        title: "Color wheel",
        path: "/design-wheel",
        load: () => import("./views/design/wheel.js"),
        kinds: ["wheel-power"],
      },
    ],
  },
  {
    group: "Studies",
    title: "Run a study",
    about: "Experiments that participants take in their own browser.",
    pages: [
      { path: "/experiments/:id?", load: () => import("./views/experiments/index.js") },
      { path: "/studies/:id", under: "/experiments", load: () => import("./views/experiments/study.js") },
    ],
  },
  {
    group: "More",
    title: "Papers",
    about: "The figures of the two papers behind Chromalex, computed again.",
    pages: [
      {
        title: "Cibelli et al. 2016",
        path: "/papers/cibelli",
        load: () => import("./views/cibelli/index.js"),
      },
      {
        title: "Jraissati & Douven 2017",
        path: "/papers/jraissati-douven",
        load: () => import("./views/jraissati-douven/index.js"),
      },
    ],
  },
  {
    group: "More",
    title: "Jobs",
    about: "Past and running searches, proofs and fits, and results that others have sent.",
    pages: [
      { title: "All jobs", path: "/jobs/:id?", load: () => import("./views/jobs/index.js") },
      {
        title: "Bundles",
        path: "/bundles",
        load: () => import("./views/bundles/index.js"),
        kinds: ["repeat"],
      },
    ],
  },
];

export const ROUTES = MENU.flatMap((entry) => entry.pages.map((page) => ({ ...page, entry })));

/** A page's path without its parameter, or that of the page which it is `under`. */
export const basePath = (route) => route.under ?? route.path.split("/:")[0];
