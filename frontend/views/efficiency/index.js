// Languages against the information bottleneck's frontier.

import { api } from "../../api.js";
import {
  button,
  checkbox,
  controlGroup,
  errorNotice,
  figure,
  h,
  href,
  notice,
  pageHeader,
  pane,
  segmented,
  select,
  slider,
  workspace,
} from "../../ui/index.js";
import { languagePicker } from "../languages/picker.js";
import { mapResults } from "./maps.js";
import { languageTable, summary } from "./scores.js";

const PRIORS = [
  { value: "wcs", label: "Inferred from the WCS" },
  { value: "uniform", label: "Uniform" },
];
const OPENING_BETA = 1.04;

function priorControls(state, onTrace) {
  const choice = select({ label: "Prior over the chips", options: PRIORS, ...state.bind("prior") });
  api
    .get("/datasets", { kind: "prior" })
    .then(({ datasets }) =>
      choice.setOptions([
        ...PRIORS,
        ...datasets.map(({ id, name }) => ({ value: id, label: name, group: "Yours" })),
      ]),
    )
    // The page's own request will say if the server is down.
    .catch(() => {});
  return controlGroup(
    "Another prior",
    choice,
    h("div", button("Trace its frontier", onTrace)),
    h(
      "p",
      { class: "hint" },
      "Takes some seconds. ",
      h("a", { href: href("/datasets", { kind: "prior" }) }, "Upload a prior"),
      ".",
    ),
  );
}

function betaControls(state) {
  // The optimal system changes fastest just above β = 1, so the slider runs over the logarithm of β − 1.
  const excess = slider({
    label: "Trade-off, β − 1",
    min: 0.001,
    max: 8191,
    log: true,
    hint: "A higher β buys accuracy with more words.",
    onChange: (value) => state.set({ beta: Number((1 + value).toPrecision(12)) }),
    value: OPENING_BETA - 1,
  });
  const fitted = button("Use the language's fitted β", () => state.set({ beta: null }));
  state.watch(({ beta, language }) => (fitted.hidden = beta === null || !language), ["beta", "language"]);
  const element = controlGroup(
    "Optimal system",
    languagePicker({
      label: "Beside a language",
      extra: [{ value: "", label: "None" }],
      ...state.bind("language"),
    }),
    excess,
    h("div", fitted),
  );
  return Object.assign(element, { showBeta: (beta) => excess.setValue(Number((beta - 1).toPrecision(3))) });
}

export default async function efficiency(view) {
  const state = view.state({
    language: "",
    beta: null,
    optima: true,
    range: "languages",
    prior: "wcs",
    job: "",
  });
  const frontier = figure({
    title: "Accuracy against complexity",
    name: "frontier",
    onClick: (language) => choose(language),
    caption: "The curve is the best trade-off found. Click a point to see its map beside the optimal one.",
  });
  const prior = figure({
    title: "The prior",
    name: "prior",
    table: "prior",
    caption: "How often each chip is assumed to be talked about.",
  });
  const results = pane(view);
  const maps = pane(view);
  const drawMaps = mapResults();
  const betas = betaControls(state);
  const choose = (language) => state.set({ language, beta: null });
  let [shown, current, traced] = [null, null, false];

  view.root.append(
    pageHeader(
      "Communicative efficiency",
      "How near each language comes to the best possible trade-off between a simple vocabulary and an accurate one (Zaslavsky et al. 2018).",
    ),
    workspace(
      [
        betas,
        controlGroup(
          "Figure",
          segmented({
            label: "Show",
            options: [
              { value: "languages", label: "The languages" },
              { value: "all", label: "Whole curve" },
            ],
            ...state.bind("range"),
          }),
          checkbox({ label: "The W-optimal partitions", ...state.bind("optima") }),
        ),
        priorControls(state, () => follow({ kind: "frontier", prior: state.values.prior, optima: true })),
      ],
      results,
    ),
  );

  function drawFrontier() {
    if (!shown) return;
    const { optima, range } = state.values;
    const { optimal: system, score: language } = current ?? {};
    const optimal = system && [system.beta, system.complexity, system.accuracy];
    const options = { optima, whole: range === "all", language, optimal };
    const sources = [
      { label: "Frontier", result: shown, table: "frontier" },
      shown.languages.length > 0 && { label: "Languages", result: shown, table: "languages" },
    ];
    frontier.show({ result: shown, options, sources: sources.filter(Boolean) });
  }

  function loadMaps() {
    if (!shown) return;
    const { language } = state.values;
    const beta = state.values.beta ?? (language ? null : OPENING_BETA);
    const fetchSystem = (signal) =>
      api.post("/efficiency/system", { beta, language: language || null }, { signal });
    // A traced frontier comes with its systems at a few values of β: take the nearest.
    function nearestSystem() {
      const score = shown.languages.find(({ id }) => id === language);
      const away = (system) =>
        Math.abs(Math.log((system.beta - 0.999) / ((beta ?? score?.beta ?? OPENING_BETA) - 0.999)));
      return { optimal: shown.systems.toSorted((a, b) => away(a) - away(b))[0], score, job: shown };
    }
    if (traced && !shown.systems.length) return maps.show();
    return maps.load(
      (signal) => (traced ? nearestSystem() : fetchSystem(signal)),
      (system) => {
        current = system;
        if (state.values.beta === null) betas.showBeta(system.optimal.beta);
        drawFrontier();
        return drawMaps(system);
      },
    );
  }

  function draw(result, job) {
    [shown, current, traced] = [result, null, Boolean(job)];
    if (typeof job?.request.prior === "string") state.set({ prior: job.request.prior });
    drawFrontier();
    loadMaps();
    return [
      traced &&
        notice(
          result.stops.iteration_limit ? "warning" : "info",
          h(
            "p",
            `This frontier was traced for the prior shown at the foot of the page. ${result.stops.message} Its optimal systems were kept at ${result.systems.length} values of β, and the nearest is shown.`,
          ),
          h("div", button("Back to the shipped frontier", loadShipped)),
        ),
      result.missing_sources.includes("wcs") && offerSource("wcs"),
      summary(result),
      frontier,
      maps,
      languageTable(result, (language) => {
        choose(language);
        maps.scrollIntoView();
      }),
      result.missing_sources.length === 1 &&
        result.missing_sources[0] !== "wcs" &&
        offerSource(result.missing_sources[0]),
      prior.show({ result }),
    ];
  }

  function offerSource(source) {
    const offer = errorNotice({ source }, loadShipped);
    const whose = source === "wcs" ? "the 110 WCS languages" : "English and Russian";
    offer.prepend(
      h("p", `To plot ${whose}, efficiency needs every speaker's answers, not just the mode maps.`),
    );
    return offer;
  }

  function loadShipped() {
    state.set({ job: "" });
    async function fetchScores(signal) {
      // Scoring solves for an optimal system at each language's β. The bare curve stands in meanwhile.
      const [bare, scored] = [{ languages: [] }, { optima: true }].map((body) =>
        api.post("/efficiency", body, { signal }),
      );
      shown = await Promise.race([scored, bare]);
      drawFrontier();
      results.update(frontier);
      return scored;
    }
    return results.load(fetchScores, draw);
  }

  const follow = (job) => results.job(job, draw, { onSubmit: ({ id }) => state.set({ job: id }) });

  if (state.values.beta !== null) betas.showBeta(state.values.beta);
  state.watch(drawFrontier, ["optima", "range"]);
  state.watch(loadMaps, ["language", "beta"]);
  await (state.values.job ? follow(state.values.job) : loadShipped());
}
