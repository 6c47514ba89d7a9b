// Any two partitions side by side, with their differences marked.

import { api } from "../../api.js";
import {
  card,
  columns,
  controlGroup,
  disclosure,
  exportMenu,
  figure,
  fmt,
  h,
  notice,
  pageHeader,
  pane,
  stats,
  table,
  workspace,
} from "../../ui/index.js";
import { languagePath, partitionId } from "../languages/ids.js";
import {
  formatIndex,
  formatW,
  INDICES,
  indicesCard,
  standingsCard,
  standingsFigure,
} from "../languages/indices.js";
import { hasWords, languageLink, swatched, termNames, unitOf } from "../languages/maps.js";
import {
  changedFields,
  coordinatesChoice,
  mapDefaults,
  mapFields,
  mappedLanguage,
  samplesSlider,
  SCORING,
  W_DEFAULTS,
} from "../languages/settings.js";
import { variantControls } from "../partitions/variant.js";

const SEARCH_DELAY_MS = 300;
const SIDES = ["a", "b"];

const sideBySide = (result) => ({
  result,
  name: "differences",
  table: "chips",
  title: `${result.a.name} and ${result.b.name}`,
  caption: [
    `Categories are paired one to one so as to agree on the most ${unitOf(result.a)}s. A ${unitOf(result.a)} differs if its two categories are not a pair.`,
    result.shared_chips < Math.max(result.a.chips, result.b.chips) &&
      ` Faded ${unitOf(result.a)}s that are named on one side only are left out.`,
  ],
});

const capitalUnit = ({ a }) => (a.palette ? "Colors" : "Chips");

function matchesCard(result, name, title, hint) {
  const category = (side) => {
    const [map, names] = [result[side], termNames(result[side])];
    return {
      label: map.name,
      render(row) {
        const label = map.terms.indexOf(row[side]);
        const text = `${names[label]} (${row[`size_${side}`]})`;
        return swatched(map.colors[label], row.side === side ? h("strong", text) : text);
      },
    };
  };
  return card(
    { title, actions: exportMenu({ result, table: name }) },
    table({
      caption: `${title}, with their sizes`,
      rows: result[name],
      columns: [...SIDES.map(category), { key: "shared_chips", label: `${capitalUnit(result)} in both` }],
    }),
    hint && h("p", { class: "hint" }, hint),
  );
}

function headline(result, values) {
  // An optimum that was searched for has no page, unless it is of the chips.
  const link = (side) =>
    result[side].id === "partition"
      ? result[side].name
      : languageLink(result[side], { ...mapFields(values, `${side}_`), ...changedFields(values, SCORING) });
  const index = (key) => ({
    label: INDICES[key].name,
    value: formatIndex(key, result[key]),
    note: "1 if identical, 0 by chance",
  });
  return stats([
    {
      label: `${capitalUnit(result)} that differ`,
      value: fmt.integer(result.differing.length),
      note: `of ${fmt.integer(result.shared_chips)} that both name`,
    },
    index("ari"),
    ...SIDES.map((side) => ({
      label: ["W of ", link(side)],
      value: formatW(result[side].w),
      note: `${fmt.count(result[side].k, ...(hasWords(result[side]) ? ["term"] : ["category", "categories"]))}, on the shared ${unitOf(result.a)}s`,
    })),
  ]);
}

const baselineFields = (values) => ({ ...mapFields(values, "a_"), ...changedFields(values, SCORING) });

const fetchBaseline = (values, more, signal) =>
  api.get(`${languagePath(values.a)}/baseline`, { ...baselineFields(values), ...more }, { signal });

function sideOf(values, side) {
  const settings = mapFields(values, `${side}_`);
  return Object.keys(settings).length ? { id: values[side], ...settings } : values[side];
}

const fetchComparison = (values, b, signal) =>
  api.post("/compare", { a: sideOf(values, "a"), b, ...changedFields(values, W_DEFAULTS) }, { signal });

/** The comparison and its baseline, or null if it is with an optimum that has to be searched for. */
async function fetchBoth(values, signal) {
  let b = values.b && sideOf(values, "b");
  if (!b) {
    // The fewest samples tell which optimum the server has for it.
    const { optimum_w, against } = await fetchBaseline(values, { samples: 10 }, signal);
    if (optimum_w === null) return null;
    b = against.id;
  }
  const result = await fetchComparison(values, b, signal);
  const against = b.id ? !result.b.palette && partitionId(result.b.labels) : b;
  return [result, against && (await fetchBaseline(values, { against }, signal))];
}

export default function compare(view) {
  const state = view.state({ a: "wcs-16", b: "", ...mapDefaults("a_"), ...mapDefaults("b_"), ...SCORING });
  const [maps, standings] = [figure(), figure()];
  const results = pane(view);
  const sides = {
    // A baseline knows the two as `language` and `against`.
    a: mappedLanguage(view, state, "a", {
      label: "First",
      prefix: "a_",
      field: "a language",
    }),
    b: mappedLanguage(view, state, "b", {
      label: "Second",
      prefix: "b_",
      extra: [{ value: "", label: "The first's optimum" }],
      hint: "A language's optimum is the best partition of its own colors into as many categories.",
      field: "b against",
    }),
  };
  const coordinates = coordinatesChoice(state);
  const scoring = disclosure(
    "W and random clusterings",
    variantControls(state),
    coordinates,
    samplesSlider(state),
  );
  scoring.open = Object.keys(changedFields(state.values, SCORING)).length > 0;

  function draw(values, result, baseline) {
    for (const side of SIDES) sides[side].showTerms(result[side].terms);
    coordinates.hidden = Boolean(result.a.palette);
    const notes = new Set(
      SIDES.map((side) => result[side].note && `${result[side].name}: ${result[side].note}`),
    );
    return [
      [...notes].map((note) => note && notice("warning", note)),
      headline(result, values),
      maps.show(sideBySide(result)),
      columns(
        baseline ? standingsCard(baseline) : indicesCard(result),
        matchesCard(result, "matches", "Paired categories"),
      ),
      result.unpaired.length > 0 &&
        matchesCard(
          result,
          "unpaired",
          "Categories with no partner",
          `Each is in bold, beside the other side's category that has the most of its ${unitOf(result.a)}s.`,
        ),
      baseline && standings.show(standingsFigure(baseline, result.b.name)),
    ];
  }

  function search(values) {
    async function drawFound(baseline) {
      const { name, labels } = baseline.against;
      const result = await fetchComparison(values, { name, labels }, view.signal);
      return values === state.values && draw(values, result, baseline);
    }
    const request = { kind: "language-optimum", language: values.a, ...baselineFields(values) };
    results.job(request, drawFound, { delay: SEARCH_DELAY_MS });
  }

  view.root.append(
    pageHeader(
      "Compare",
      "Two languages, speakers or partitions side by side, with their differences marked.",
    ),
    workspace(
      [sides.a, sides.b, scoring].map((controls) => controlGroup(null, controls)),
      results,
    ),
  );
  state.watch((values) =>
    results.load(
      (signal) => fetchBoth(values, signal).catch(sides.a.rethrow).catch(sides.b.rethrow),
      (both) => (both ? draw(values, ...both) : values === state.values && search(values)),
    ),
  );
}
