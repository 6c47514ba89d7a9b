// One language: its mode map, how well formed it is, and which languages it is like.

import { api } from "../../api.js";
import {
  button,
  columns,
  errorNotice,
  figure,
  fmt,
  h,
  notice,
  pageHeader,
  pane,
  reveal,
  section,
  setChildren,
  workspace,
} from "../../ui/index.js";
import { agreementFigure, extentsFigure, hasManyVoices, modeMapFigure, termsCard } from "./answers.js";
import { languageChoice, languageControls } from "./controls.js";
import { idParts, languagePath, SOURCES } from "./ids.js";
import { jobPane } from "./job-pane.js";
import { likeness, nearestCard } from "./likeness.js";
import { pageLinks } from "./links.js";
import { hasWords, unitOf } from "./maps.js";
import { resamplingResults } from "./resampling.js";
import { rotationFigures } from "./rotation.js";
import { changedFields, mapControls, mapDefaults, SCORING, sourceOffer, W_DEFAULTS } from "./settings.js";
import { baselineFigure, headline, rankFigure } from "./standing.js";

const MAP = mapDefaults();
const SCORED = { ...MAP, ...W_DEFAULTS };
// Each part of the page: its path under the language, and the settings that it depends on.
const PARTS = {
  language: ["", SCORED],
  rotations: ["/rotations", { ...SCORED, step: 1 }],
  baseline: ["/baseline", { ...MAP, ...SCORING, against: "" }],
  rank: ["/rank", { ...MAP, ...SCORING, peers: "", terms: "" }],
  nearest: ["/nearest", { ...MAP, index: "ari", among: [] }],
};
const ON_ANY_COLORS = Object.keys(PARTS).filter((name) => name !== "rotations");
const SLOTS = [
  "headline",
  "map",
  "rotations",
  "baseline",
  "rank",
  "search",
  "nearest",
  "likeness",
  "terms",
  "resampling",
];
const FIGURES = ["map", "baseline", "rank", "agreement", "extents"];
const REQUESTED = Object.assign({}, ...Object.values(PARTS).map(([, defaults]) => defaults));

/** Fetches a part again only if its own settings have changed. */
function partFetcher(id, signal) {
  const latest = {};
  return (name, values) => {
    const [suffix, defaults] = PARTS[name];
    const query = changedFields(values, defaults);
    const key = JSON.stringify(query);
    if (latest[name]?.key !== key) {
      latest[name] = { key, answer: api.get(languagePath(id) + suffix, query, { signal }) };
      latest[name].answer.catch(() => delete latest[name]);
    }
    return latest[name].answer;
  };
}

function summary(language) {
  const { family, country, source, answers } = language;
  if (!hasWords(language)) return "A partition of the chips, measured as a language would be.";
  const speakers = answers?.speakers.length && fmt.count(answers.speakers.length, "speaker");
  const about = [family, country, source === "upload" ? "Uploaded" : SOURCES[source], speakers];
  return `${about.filter(Boolean).join(" · ")}. Its mode map, how well formed that is, and which languages it is like.`;
}

/** The first other language of an upload's dataset that names some of its colors. */
async function siblingOf(id, view) {
  const { whole } = idParts(id);
  const dataset = (key) => key.slice(0, key.lastIndexOf("-"));
  // Without the list, the page only lacks this one shortcut.
  const found = await api.get("/languages", { maps: false, overlapping: id }, view).catch(() => null);
  return found?.languages.find((each) => each.id !== whole && dataset(each.id) === dataset(whole));
}

export default async function languagePage(view) {
  const { id } = view.params;
  const state = view.state({
    ...REQUESTED,
    shift: 0,
    layout: "auto",
    mark_foci: true,
    mark_ties: false,
    job: "",
    search: "",
  });
  const links = pageLinks(state, id);
  const fetchPart = partFetcher(id, view.signal);
  const asDefined = fetchPart("language", {});
  // Started now, so that the server works while the page is built. The pane reports any error.
  for (const name of ON_ANY_COLORS) fetchPart(name, state.values);
  const [{ chips }, base] = await Promise.all([
    api.cached("/chips"),
    asDefined.catch((error) => {
      if (!error.refused) throw error;
      // The language, or the colors to keep to, can then be chosen again.
      view.root.append(pageHeader("Language"), workspace(languageChoice(id, links), errorNotice(error)));
    }),
  ]);
  if (!base) return;
  document.title = `${base.name} · Chromalex`;
  // A link from a language on another sort of colors may spell out what is the default here.
  const { peers, terms } = state.values;
  state.set({
    peers: peers === (base.palette ? "upload" : "wcs") ? "" : peers,
    terms: terms === (base.palette ? "any" : "same") ? "" : terms,
    ...(base.palette && { palette: "chips" }),
  });

  const mapSettings = mapControls(state, base);
  const rotation = rotationFigures(state);
  const slots = Object.fromEntries(SLOTS.map((name) => [name, h("div", { class: "slot" })]));
  const fill = (name, ...children) => setChildren(slots[name], children);
  // Figures last from one answer to the next, so that those out of sight can wait for a control to rest.
  const figures = Object.fromEntries(FIGURES.map((name) => [name, figure()]));
  const drawLikeness = likeness();
  const drawNearest = nearestCard(links, unitOf(base));
  const parts = {};
  // The baseline with an optimum that was searched for, which then stands in for the plain one.
  let searched = null;

  const searchPane = jobPane(view, state, {
    key: "search",
    kind: "language-optimum",
    fields: PARTS.baseline[1],
    offer: (start) =>
      notice(
        "info",
        h("p", `No optimum is stored for these ${unitOf(base)}s, this many terms and this form of W.`),
        h("div", button("Search for it", start, { kind: "primary" })),
      ),
    draw: () => [],
    onCurrent(result) {
      searched = result;
      if (result) show("baseline", result);
    },
  });
  const unit = base.answers?.speakers.length ? "speakers" : "answers";
  const resampling =
    hasManyVoices(base) &&
    section(
      "How sure is this map?",
      `Draw the ${unit} again, with replacement, and see how far the map and its measures move.`,
      jobPane(view, state, {
        key: "job",
        kind: "resample",
        fields: PARTS.rotations[1],
        offer: (start) => button(`Resample the ${unit}`, start, { kind: "primary" }),
        draw: resamplingResults,
      }),
    );
  const formedness = section(
    "How well formed is it?",
    "W rewards similar colors within a category and different colors across.",
    slots.rotations,
    slots.search,
    columns(slots.baseline, slots.rank),
  );
  const offer = sourceOffer(base);
  const results = pane(
    view,
    slots.headline,
    slots.map,
    formedness,
    section(
      "What is it like?",
      "Indices of likeness ignore what the categories are called.",
      slots.nearest,
      slots.likeness,
    ),
    section(
      hasWords(base) ? "Its terms" : "Its categories",
      null,
      slots.terms,
      offer && [h("p", "For agreement, each term's extent, best examples and resampling:"), offer],
    ),
    slots.resampling,
  );

  function drawMap() {
    const { mark_ties: ties, mark_foci: foci, layout } = state.values;
    if (parts.language) fill("map", figures.map.show(modeMapFigure(parts.language, { ties, foci, layout })));
  }

  const draw = {
    language(language) {
      mapSettings.showTerms(language.terms);
      drawMap();
      fill(
        "terms",
        termsCard(chips, language),
        hasManyVoices(language) && figures.agreement.show(agreementFigure(language)),
        language.answers && figures.extents.show(extentsFigure(language)),
      );
      fill("resampling", hasManyVoices(language) && resampling);
    },
    rotations: (rotations) => fill("rotations", rotation.show(rotations)),
    baseline(baseline) {
      fill("baseline", figures.baseline.show(baselineFigure(baseline)));
      fill("search", baseline.optimum_w === null && searchPane);
    },
    rank: (rank) => fill("rank", figures.rank.show(rankFigure(rank, links))),
  };

  /** These hold links, so they follow every setting, and not only their own. */
  let sibling = null;
  if (base.source === "upload")
    siblingOf(id, view).then((found) => {
      sibling = found;
      drawLinked();
    });

  function drawLinked() {
    const { baseline, nearest } = parts;
    // Until its own optimum is found, a language is set against that of all the chips, and Compare must be told.
    const other = state.values.against || (baseline?.optimum_w === null && baseline.against?.id);
    if (baseline) fill("likeness", drawLikeness(baseline, links.compare(other)));
    if (nearest) fill("nearest", drawNearest(nearest));
    links.buttons(sibling ?? (base.palette && nearest?.languages[0]));
  }

  function show(name, answer) {
    if (parts[name] === answer) return;
    parts[name] = answer;
    draw[name]?.(answer);
    drawLinked();
    if (parts.language) fill("headline", headline(parts));
  }

  /** The map first, and the other parts as they arrive, unless a control has moved on meanwhile. */
  async function loadParts(values) {
    async function loadPart(name) {
      const answer = await fetchPart(name, values);
      show(name, (name === "baseline" && searched) || answer);
    }
    await loadPart("language");
    if (Object.keys(REQUESTED).some((key) => values[key] !== state.values[key])) return;
    const outcomes = await Promise.allSettled(
      (base.palette ? ON_ANY_COLORS : Object.keys(PARTS)).map(loadPart),
    );
    const failed = outcomes.find(({ status }) => status === "rejected");
    if (failed) throw failed.reason;
  }

  view.root.append(
    pageHeader(base.name, summary(base), links.buttons()),
    workspace(
      languageControls(state, languageChoice(id, links), mapSettings, base),
      base.note && notice("warning", base.note),
      results,
    ),
  );
  state.watch(drawLinked, Object.keys(REQUESTED));
  state.watch(drawMap, ["mark_foci", "mark_ties", "layout"]);
  state.watch(
    (values) =>
      results.load(
        () => loadParts(values).then(() => base),
        () => {},
      ),
    Object.keys(REQUESTED),
  );
  const reopened = state.values.job ? resampling : state.values.search && formedness;
  if (reopened) reveal(reopened, view);
}
