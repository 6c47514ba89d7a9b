// Every page. `load` imports its view on first use; `kinds` are the jobs that reopen there with ?job=ID.

export const HOME = "/memory";

export const ROUTES = [
  {
    group: "Memory",
    title: "Reconstruction",
    path: "/memory",
    load: () => import("./views/memory/index.js"),
  },
  {
    group: "Memory",
    title: "Discrimination",
    path: "/discrimination",
    load: () => import("./views/discrimination/index.js"),
  },
  {
    group: "Memory",
    title: "Fit to data",
    path: "/fit",
    load: () => import("./views/fit/index.js"),
    kinds: ["fit", "fit-choices"],
  },
  {
    group: "Naming",
    title: "Partitions",
    path: "/partitions",
    load: () => import("./views/partitions/index.js"),
    kinds: ["optimize"],
  },
  {
    group: "Naming",
    title: "Proved optima",
    path: "/optima",
    load: () => import("./views/optima/index.js"),
    kinds: ["certify"],
  },
  {
    group: "Naming",
    title: "Languages",
    path: "/languages",
    load: () => import("./views/languages/index.js"),
    kinds: ["resample", "language-optimum"],
  },
  { title: "Language", path: "/languages/:id", load: () => import("./views/languages/language.js") },
  { group: "Naming", title: "Compare", path: "/compare", load: () => import("./views/compare/index.js") },
  {
    group: "Naming",
    title: "Efficiency",
    path: "/efficiency",
    load: () => import("./views/efficiency/index.js"),
    kinds: ["frontier"],
  },
  {
    group: "Naming",
    title: "Sweeps",
    path: "/sweeps",
    load: () => import("./views/sweeps/index.js"),
    kinds: ["sweep"],
  },
  {
    group: "Experiments",
    title: "Predict",
    path: "/predict",
    load: () => import("./views/predict/index.js"),
  },
  {
    group: "Experiments",
    title: "Design",
    path: "/design",
    load: () => import("./views/design/index.js"),
    kinds: ["power"],
  },
  {
    group: "Experiments",
    title: "Run a study",
    path: "/experiments/:id?",
    load: () => import("./views/experiments/index.js"),
  },
  {
    group: "Papers",
    title: "Cibelli et al. 2016",
    path: "/papers/cibelli",
    load: () => import("./views/cibelli/index.js"),
  },
  {
    group: "Papers",
    title: "Jraissati & Douven 2017",
    path: "/papers/jraissati-douven",
    load: () => import("./views/jraissati-douven/index.js"),
  },
  {
    group: "Workspace",
    title: "Datasets",
    path: "/datasets/:id?",
    load: () => import("./views/datasets/index.js"),
  },
  { group: "Workspace", title: "Jobs", path: "/jobs/:id?", load: () => import("./views/jobs/index.js") },
];

/** A route's path without its parameter. */
export const basePath = (route) => route.path.split("/:")[0];
