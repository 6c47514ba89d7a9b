// Discrimination: two-alternative forced choice from memory, by language and by pair.

import { api } from "../../api.js";
import {
  button,
  card,
  controlGroup,
  exportMenu,
  figure,
  fmt,
  h,
  notice,
  numberInput,
  pageHeader,
  pane,
  slider,
  swatch,
  table,
  textInput,
  toolbar,
  workspace,
} from "../../ui/index.js";
import { linkWithModel, MODEL_DEFAULTS, modelControls, modelRequest, presetOf } from "../memory/model.js";
import { CLASS_NAMES } from "../memory/parts.js";

const ROUTE = "/simulate-2afc";
const MODEL_KEYS = [...Object.keys(MODEL_DEFAULTS), "pairs", "scale"];

function parsePairs(text) {
  const lines = text.split("\n").map((line) => line.trim());
  const stimulus = (word) => (Number.isNaN(Number(word)) ? word : Number(word));
  // A hyphen after a hue separates; before a number, it is a sign.
  return lines.filter(Boolean).map((line) =>
    line
      .split(/[\s,;–]+|(?<=[a-z])-/i)
      .filter(Boolean)
      .map(stimulus),
  );
}

function pairTable(result) {
  const stimulus = (label, role) => ({
    label,
    key: role,
    numeric: false,
    render: (pair) =>
      h(
        "span",
        { class: "nowrap" },
        pair[`${role}_hex`] && swatch(pair[`${role}_hex`]),
        pair[`${role}_hue`] ?? fmt.number(pair[role], 4),
      ),
  });
  const accuracy = (label, key) => ({ label, key, format: (p) => fmt.fixed(p, 4) });
  const columns = [
    stimulus("Target", "target"),
    stimulus("Distractor", "distractor"),
    { label: "Kind", key: "pair_class", format: (kind) => CLASS_NAMES[kind] },
    accuracy("Correct", "p_correct"),
    accuracy("Reversed", "p_reversed"),
    accuracy("Mean", "p_mean"),
    accuracy("No categories", "p_baseline"),
  ];
  return card(
    { title: "Pairs", actions: exportMenu({ result, table: "pairs" }) },
    table({ caption: "Accuracy for each pair", columns, rows: result.pairs }),
  );
}

export default async function discrimination(view) {
  const state = view.state({
    ...MODEL_DEFAULTS,
    pairs: null,
    scale: 1,
    subjects: 20,
    repetitions: 2,
    seed: 0,
  });
  const { presets } = await api.cached("/presets");

  function chosenRequest(values) {
    return {
      ...modelRequest(presets, values),
      similarity_scale: values.scale,
      ...(values.pairs && { pairs: values.pairs }),
    };
  }

  /** The chosen language as it is set, beside the others that have speakers' data, at the same memory SD. */
  function compute(values, signal) {
    const chosen = presetOf(presets, values);
    const shared = {
      memory_sd: values.memory_sd ?? chosen.memory_sd,
      applicability: values.applicability,
      similarity_scale: values.scale,
    };
    async function simulate(preset) {
      const own = preset === chosen;
      // Speakers' accuracies belong to the preset's stimuli only.
      const observed = own && (values.pairs || values.spectrum) ? null : preset.observed;
      const request = own ? chosenRequest(values) : { preset: preset.name, ...shared };
      const result = await api.post(ROUTE, { ...request, ...(observed && { observed }) }, { signal });
      const edited = own && (values.categories || values.pairs || values.spectrum);
      return { own, observed, result, title: edited ? `${preset.title}, edited` : preset.title };
    }
    return Promise.all(presets.filter((preset) => preset === chosen || preset.observed).map(simulate));
  }

  const matched = figure({
    title: "Model and speakers",
    caption:
      "A good exemplar is the member of a within-category pair that is nearer the prototype. Range matching stretches the model's values to span the speakers', so it tests their pattern only. Bars rise from chance. Speakers: Hanley and Roberson (2011).",
  });
  const raw = figure({
    title: "The model's raw accuracy",
    caption:
      "Eq 16 of Cibelli et al. (2016) before range matching. Without categories, accuracy depends only on how far apart the stimuli are.",
  });
  const byPair = figure({ caption: "Each pair appears twice, once with each member as the target." });

  function draw(languages) {
    const { title, result } = languages.find(({ own }) => own);
    const sources = (shown) =>
      shown.map((language) => ({ label: language.title, result: language.result, table: "groups" }));
    const grouped = languages.filter((language) => language.result.groups.length);
    const compared = grouped.filter(({ observed }) => observed);
    const results = Object.fromEntries(languages.map((language) => [language.title, language.result]));
    const together = { kind: "AccuracyByLanguage", result: { results } };
    return [
      result.note && notice("info", result.note),
      matched.show({ ...together, name: "range-matched", sources: sources(compared) }),
      raw.show({ ...together, name: "accuracy", sources: sources(grouped) }),
      byPair.show({ title: `Accuracy by pair: ${title}`, result, table: "pairs", name: "pairs" }),
      pairTable(result),
    ];
  }

  function downloadTrials() {
    const { subjects, repetitions, seed } = state.values;
    // Subjects with other categories are not speakers of the preset's language.
    const group = state.values.categories || state.values.spectrum ? "edited" : state.values.preset;
    const body = { ...chosenRequest(state.values), simulation: { subjects, repetitions, group }, seed };
    return api.download(ROUTE, {
      query: { format: "csv", table: "trials" },
      body,
      name: `chromalex-simulated-trials-${group}.csv`,
    });
  }

  const pairs = textInput({
    label: "Pairs",
    multiline: true,
    rows: 8,
    hint: "A target and a distractor on each line, as Munsell hues or positions. Clear them to get the language’s own.",
    field: "pairs",
    onChange(text) {
      state.set({ pairs: text.trim() ? parsePairs(text) : null });
      showPairs(state.values);
    },
  });
  const showPairs = (values) =>
    pairs.setValue(
      (values.pairs ?? presetOf(presets, values).pairs).map((pair) => pair.join(" ")).join("\n"),
    );
  const whole = (label, key, min) => numberInput({ label, min, step: 1, ...state.bind(key) });
  const controls = [
    modelControls(state, presets, { edits: ["pairs"], folded: true }),
    controlGroup(
      "Task",
      pairs,
      slider({
        label: "Similarity scale",
        min: 0.1,
        max: 100,
        log: true,
        hint: "How fast similarity falls with distance. The paper's is 1.",
        ...state.bind("scale"),
        field: "similarity_scale",
      }),
    ),
  ];
  const simulation = card(
    "Simulate subjects",
    toolbar(
      whole("Subjects", "subjects", 1),
      whole("Repetitions", "repetitions", 1),
      whole("Seed", "seed", 0),
      button("Download trials as CSV", downloadTrials),
    ),
    h(
      "p",
      { class: "hint" },
      "Each simulated subject meets every pair in both orders, as often as the repetitions say, and answers with the model's raw accuracy. The file imports on Datasets as choices on a line.",
    ),
  );
  simulation.dataset.field = "simulation";
  const results = pane(view);
  view.root.append(
    pageHeader(
      "Discrimination from memory",
      "How often a remembered color is picked over a similar one, and how that depends on a language's categories.",
      linkWithModel(state, "Reconstruction with this model", "/memory"),
    ),
    workspace(controls, results, simulation),
  );
  state.watch((values) => {
    showPairs(values);
    results.load((signal) => compute(values, signal), draw);
  }, MODEL_KEYS);
}
