// What a language's categories should do to its speakers' memory for color.

import { api } from "../../api.js";
import {
  card,
  controlGroup,
  exportMenu,
  figure,
  fmt,
  h,
  href,
  linkButton,
  notice,
  pageHeader,
  pane,
  reveal,
  segmented,
  slider,
  stats,
  swatch,
  table,
  workspace,
} from "../../ui/index.js";
import { isBare, languagePath } from "../languages/ids.js";
import { unitOf } from "../languages/maps.js";
import { mapDefaults, mapFields, mappedLanguage } from "../languages/settings.js";
import { checkSection } from "./check.js";
import { sourceNotes } from "./source-notes.js";

const ROWS = "BCDEFGHI";

const CAPTIONS = {
  chip: {
    arrows:
      "Each arrow is the predicted shift in hue (across) and lightness (up). Shifts in chroma leave the grid: see the curves below. Click a chip to choose its row.",
    curve:
      "Positive is toward the next hue on the right, lighter, and more saturated. Where the hue curve falls through zero, memories gather. Chroma mostly falls, because the chips are more saturated than their categories' means.",
  },
  color: {
    arrows:
      "Each arrow is the predicted shift in a* and b* under illuminant C, for up to 50 evenly spread colors in each slice of lightness. The table has every color.",
    curve:
      "Means over the named colors in each 10° of hue. Positive is toward the next hue on the right, lighter, and more saturated.",
  },
};

const triple = (values) => values.map((value) => fmt.fixed(value, 1)).join(", ");

function categoryTable(result) {
  const columns = [
    { key: "term", label: "Term", render: ({ hex, term }) => [swatch(hex), " ", term] },
    { key: "chips", label: result.palette ? "Colors" : "Chips" },
    { label: "Mean L*, a*, b*", numeric: true, render: ({ mean }) => triple(mean) },
    { label: "SDs along its axes (ΔE)", numeric: true, render: ({ sd }) => triple(sd) },
  ];
  return card(
    {
      title: "The categories, as Gaussians in CIELAB",
      actions: [exportMenu({ result, table: "categories" })],
    },
    table({ caption: "Fitted categories", columns, rows: result.categories }),
  );
}

function summary(result) {
  const { chips, mean_bias, categories, language, palette } = result;
  const largest = chips.filter((chip) => chip.term !== null).reduce((a, b) => (b.bias > a.bias ? b : a));
  return stats([
    {
      label: "Mean predicted bias",
      value: `${fmt.fixed(mean_bias, 1)} ΔE`,
      note: `over the named ${unitOf(result)}s`,
    },
    {
      label: "Largest",
      value: `${fmt.fixed(largest.bias, 1)} ΔE`,
      note: `at ${palette ? palette.hex[largest.chip - 1] : `${largest.row}${largest.column}, ${largest.munsell}`}`,
    },
    {
      label: "Categories",
      value: categories.length,
      note: `fitted to ${language.fitted_to === "proportions" ? "naming proportions" : "the mode map"}`,
    },
  ]);
}

export default async function predict(view) {
  const state = view.state({
    language: "marjieh-english",
    sd: 16,
    row: "E",
    zoom: 1,
    fill: "categories",
    basis: "auto",
    ...mapDefaults(),
    show: "",
  });
  const grid = figure({ name: "arrows", table: "chips" });
  const curve = figure({ table: "chips" });
  const rowChoice = segmented({ label: "Row", options: [...ROWS], ...state.bind("row") });
  const results = pane(view);
  const check = checkSection(view);
  const showCheck = (event) => {
    event?.preventDefault();
    check.scrollIntoView();
    check.focus({ preventScroll: true });
  };
  const language = mappedLanguage(view, state, "language", { label: "Language or optimum" });
  const basisChoice = segmented({
    label: "Fit categories to",
    options: [
      { value: "auto", label: "All answers" },
      { value: "mode-map", label: "Mode map" },
    ],
    ...state.bind("basis"),
  });
  // A bare partition is nothing but a map.
  state.watch((values) => (basisChoice.hidden = isBare(values.language)), ["language"]);
  const design = linkButton("Design a study with this language", href("/design"));
  view.root.append(
    pageHeader(
      "Predict memory bias",
      "Which way a language's categories should pull the memory of each color, by the category adjustment model in CIELAB.",
      design,
    ),
    workspace(
      [
        controlGroup(
          "Model",
          language,
          slider({
            label: "Memory SD",
            min: 1,
            max: 40,
            step: 0.5,
            unit: "ΔE",
            hint: "σm, the uncertainty of a memory. The larger it is, the more the category counts.",
            ...state.bind("sd"),
            field: "memory_sd",
          }),
          basisChoice,
        ),
        controlGroup(
          "Figures",
          rowChoice,
          segmented({
            label: "Color the map by",
            options: [
              { value: "categories", label: "Category" },
              { value: "chips", label: "Own color" },
            ],
            ...state.bind("fill"),
          }),
          slider({ label: "Arrow length", min: 0.5, max: 10, step: 0.5, unit: "×", ...state.bind("zoom") }),
        ),
      ],
      notice(
        "warning",
        h(
          "p",
          "The arrows are predictions, not measurements, and the one test of them is weak. ",
          h(
            "a",
            { href: href("/predict", { show: "check" }), onclick: showCheck },
            "See the check against measured bias",
          ),
          ".",
        ),
      ),
      results,
      check,
    ),
  );

  function drawGrid(result) {
    const { zoom, fill } = state.values;
    const onChip = (index) =>
      ROWS.includes(result.chips[index].row) && state.set({ row: result.chips[index].row });
    const title = `Predicted memory bias: ${result.language.name}`;
    return grid.show({
      result,
      title,
      caption: CAPTIONS[unitOf(result)].arrows,
      options: { zoom, fill },
      onChip,
    });
  }
  function drawCurve(result) {
    const { row } = state.values;
    const which = result.palette
      ? { name: "by-hue", title: "Predicted bias by hue", options: {} }
      : { name: "row", title: `Predicted bias along row ${row}`, options: { row } };
    return curve.show({ result, caption: CAPTIONS[unitOf(result)].curve, ...which });
  }
  /** A study needs a second language that names the same colors. It takes no map's settings, and the link says so. */
  async function linkToDesign({ palette }, values) {
    const { language: a, sd, basis } = values;
    const usual = !Object.keys(mapFields(values)).length;
    const carried = usual ? "this language" : values.speaker ? "the whole language" : "its usual map";
    const link = (b) => {
      design.href = href("/design", { a, b, sd, basis });
      design.textContent = `Design a study with ${carried}`;
    };
    link(a === "marjieh-english" ? "marjieh-russian" : "marjieh-english");
    if (!palette) return;
    const nearest = await api.get(`${languagePath(a)}/nearest`, { limit: 1 }).catch(() => null);
    if (values === asked) link(nearest?.languages[0]?.id ?? a);
  }
  let [shown, asked] = [null, null];
  function load() {
    const values = (asked = state.values);
    const request = { language: values.language, memory_sd: values.sd, basis: values.basis };
    return results.load(
      (signal) =>
        api.post("/predict", { ...request, ...mapFields(values) }, { signal }).catch(language.rethrow),
      (result) => {
        shown = result;
        rowChoice.hidden = Boolean(result.palette);
        // Without its single answers, a language is fitted to its mode map whatever was asked.
        basisChoice.disabled = values.basis === "auto" && result.language.fitted_to === "mode-map";
        basisChoice.setValue(basisChoice.disabled ? "mode-map" : values.basis);
        language.showTerms(result.categories.map(({ term }) => term));
        linkToDesign(result, values);
        const notes = sourceNotes([result.language], () => location.reload());
        return [summary(result), drawGrid(result), notes, drawCurve(result), categoryTable(result)];
      },
    );
  }
  if (state.values.show === "check") {
    // Once is enough: Back and later settings keep the reader's place.
    state.set({ show: "" });
    reveal(check, view);
  }
  state.watch(() => shown && drawGrid(shown), ["zoom", "fill"]);
  state.watch(() => shown && drawCurve(shown), ["row"]);
  await state.watch(load, ["language", "sd", "basis", ...Object.keys(mapDefaults())]);
  await check.load();
}
