// Languages against the information bottleneck's frontier.

import { api } from "../../api.js";
import { h, notice, pageHeader, pane, setChildren, workspace } from "../../ui/index.js";
import { idParts, isBare } from "../languages/ids.js";
import { betaControls, figureControls, footingControls, OPENING_BETA } from "./controls.js";
import { comparisonFigures } from "./figures.js";
import { mapResults } from "./maps.js";
import { leftOutOffers, sourceOffer, storedNotice } from "./notices.js";
import { languageTable, summary } from "./scores.js";

/** A job that was stored before these fields existed lacks them. */
const completed = (result) =>
  Object.assign(result, {
    languages: result.languages.map((row) => ({ equated: {}, surprisal: null, ...row })),
    ...Object.fromEntries(["notes", "left_out", "surprisal"].map((key) => [key, result[key] ?? []])),
  });

export default async function efficiency(view) {
  const state = view.state({
    language: "",
    speaker: "",
    beta: null,
    colors: "",
    prior: "",
    speakers: null,
    equated: true,
    uniform: true,
    optima: true,
    range: "languages",
    sort: null,
    job: "",
  });
  // A part of a language is its whole, scored on the part's colors.
  const { whole, other } = idParts(state.values.language);
  if (other) state.set({ language: whole, colors: state.values.language });
  const choose = (language) => state.set({ language, speaker: "", beta: null });
  const [results, maps] = [pane(view), pane(view)];
  const [tiles, scores, byColor] = [1, 2, 3].map(() => h("div", { class: "stack" }));
  const [figures, drawMaps, betas] = [comparisonFigures(choose), mapResults(), betaControls(view, state)];
  const [footing, display] = [footingControls(state, chooseColors), figureControls(state)];
  // `job` is set while a stored job is shown, in place of what the controls ask for.
  let [shown, current, job] = [null, null, null];
  // What to do if the language is not among those of the next result.
  let ifUnscored = null;

  view.root.append(
    pageHeader(
      "Communicative efficiency",
      "How near each language comes to the best possible trade-off between a simple vocabulary and an accurate one (Zaslavsky et al. 2018).",
    ),
    workspace([betas, footing, display], results),
  );

  function request() {
    const { prior, colors, speakers } = state.values;
    return { prior: prior || null, colors: colors || null, speakers };
  }

  /** The language stays beside the optimum if it names the new colors. */
  function chooseColors(colors) {
    const owner = idParts(colors).whole;
    ifUnscored = () => choose(owner);
    state.set({ colors, ...(!state.values.language && { language: owner, beta: null }) });
  }

  const isScored = (language) => shown.languages.some(({ id }) => id === language);

  function drawFrontier() {
    if (!shown) return;
    const { optima, range, equated } = state.values;
    // A speaker who skipped some colors has another frontier.
    const onIt = !current?.colors || current.colors.numbers.length === shown.prior.length;
    const { optimal: system, score: language } = (onIt && current) || {};
    const optimal = system && [system.beta, system.complexity, system.accuracy];
    figures.drawFrontier({ optima, whole: range === "all", equated, language, optimal });
  }

  const labeled = () => (isScored(state.values.language) ? state.values.language : null);

  function drawScores() {
    if (!shown) return;
    const equated = state.values.equated && shown.languages.some((row) => row.rank);
    setChildren(tiles, summary(shown, equated));
    setChildren(
      scores,
      languageTable(shown, equated, state, (language) => {
        choose(language);
        maps.scrollIntoView();
      }),
    );
  }

  function drawByColor() {
    if (shown)
      setChildren(byColor, figures.losses(labeled()), figures.surprisal(labeled(), state.values.uniform));
  }

  function loadMaps() {
    if (!shown || results.ariaBusy) return;
    const { language } = state.values;
    const speaker = (language && state.values.speaker) || null;
    const otherwise = ifUnscored ?? include;
    ifUnscored = null;
    if (language && !isScored(language)) return otherwise(language);
    const comparison = shown;
    const score = shown.languages.find(({ id }) => id === language);
    // A coarsened frontier fits no β to a very complex language.
    const beta = state.values.beta ?? (score?.beta ? null : OPENING_BETA);
    const { languages = [], numbers, palette } = shown.colors ?? {};
    const colors = palette ? (languages.length ? languages : null) : numbers;
    const { prior, level, speakers } = { ...shown.provenance.request, speakers: shown.speakers };
    const asked = { prior, colors, speakers, level, beta, language: language || null, speaker };
    // A frontier that only its job has comes with its systems at a few values of β: take the nearest.
    function nearestSystem() {
      const away = (system) => Math.abs(Math.log((system.beta - 0.999) / ((beta ?? score.beta) - 0.999)));
      return { optimal: comparison.systems.toSorted((a, b) => away(a) - away(b))[0], score, job: comparison };
    }
    const kept = job && !shown.standard;
    betas.offerSpeaker(!kept);
    if (kept && !shown.systems.length) return maps.show();
    return maps.load(
      (signal) => (kept ? nearestSystem() : api.post("/efficiency/system", asked, { signal })),
      (system) => {
        if (comparison !== shown) return [];
        // Among the others, a language with a namesake has a longer name.
        if (system.score && !speaker) system.score.name = score.name;
        current = system;
        if (state.values.beta === null) betas.showBeta(system.optimal.beta);
        drawFrontier();
        return drawMaps(system, shown);
      },
    );
  }

  /** Scores a language that is not among those shown, such as one that was uploaded since. */
  function include(language) {
    maps.show();
    current = null;
    drawFrontier();
    if (shown.left_out.some(({ id }) => id === language)) return scoreOnItsColors(language);
    if (!job) return load();
    // A job of all the languages at hand finds the new ones by itself.
    const { languages: listed } = job.request;
    const languages = listed || isBare(language) ? [...shown.languages.map(({ id }) => id), language] : null;
    ifUnscored = scoreOnItsColors;
    follow({ ...job.request, kind: "frontier", languages });
  }

  function scoreOnItsColors(language) {
    const { prior_applies: applies = true, source } = shown.left_out.find(({ id }) => id === language) ?? {};
    // The surveys' colors are the usual ones.
    const usual = ["wcs", "marjieh"].includes(source) && (job || state.values.colors);
    const own = { language, colors: usual ? "" : language, beta: null, ...(!applies && { prior: "" }) };
    if (job) leaveJob(own);
    else state.set(own);
  }

  function draw(result) {
    [shown, current] = [completed(result), null];
    figures.use(shown);
    footing.showColors(shown);
    display.offerOptima(shown);
    maps.show();
    for (const part of [drawFrontier, drawScores, drawByColor]) part();
    // The maps come last, once the pane is at rest, as they may ask for other colors.
    if (!job) ifUnscored ??= scoreOnItsColors;
    setTimeout(loadMaps);
    const { missing_sources: missing } = result;
    return [
      job && storedNotice(job, () => leaveJob()),
      !job && missing.includes("wcs") && sourceOffer("wcs", load),
      result.notes.length > 0 &&
        notice(
          "info",
          result.notes.map((note) => h("p", note)),
          !job &&
            leftOutOffers(result.left_out, scoreOnItsColors, state.values.colors && (() => chooseColors(""))),
        ),
      tiles,
      figures.frontier,
      maps,
      scores,
      !job && missing.length === 1 && missing[0] !== "wcs" && sourceOffer(missing[0], load),
      byColor,
      figures.prior(),
    ];
  }

  function load() {
    [job, footing.hidden] = [null, false];
    state.set({ job: "" });
    const asked = { ...request(), optima: true };
    // As a job, tracing shows its progress and can be cancelled. The same settings and data give the same job.
    if (asked.prior || asked.colors)
      return results.job({ kind: "frontier", ...asked, betas: [OPENING_BETA] }, draw);
    async function fetchScores(signal) {
      const scored = api.post("/efficiency", asked, { signal });
      if (shown) return scored;
      // Scoring solves for an optimal system at each language's β. The bare curve stands in meanwhile.
      figures.use(await Promise.race([scored, api.post("/efficiency", { languages: [] }, { signal })]));
      figures.drawFrontier({});
      results.update(figures.frontier);
      return scored;
    }
    return results.load(fetchScores, draw);
  }

  function follow(wanted) {
    footing.hidden = true;
    const drawJob = (result, finished) => ((job = finished), draw(result));
    return results.job(wanted, drawJob, { onSubmit: ({ id }) => state.set({ job: id }) });
  }

  /** The controls take over those of the job's settings that they can hold. */
  function leaveJob(changes) {
    const named = (key) => (typeof job.request[key] === "string" ? job.request[key] : "");
    state.set({
      job: "",
      prior: named("prior"),
      colors: named("colors"),
      speakers: job.request.speakers ?? null,
      ...changes,
    });
    if (job) load();
  }

  if (state.values.beta !== null) betas.showBeta(state.values.beta);
  let opening;
  state.watch(
    () => (opening = state.values.job ? follow(state.values.job) : load()),
    ["prior", "colors", "speakers"],
  );
  state.watch(drawFrontier, ["optima", "range", "equated"]);
  state.watch(drawScores, ["equated"]);
  state.watch(drawByColor, ["language", "uniform"]);
  state.watch(loadMaps, ["language", "speaker", "beta"]);
  await opening;
}
