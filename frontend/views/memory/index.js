// Reconstruction: how categories bias the memory of a hue.

import { api } from "../../api.js";
import {
  checkbox,
  figure,
  fmt,
  h,
  pageHeader,
  pane,
  slider,
  stats,
  swatch,
  toolbar,
  workspace,
} from "../../ui/index.js";
import { linkWithModel, MODEL_DEFAULTS, modelControls, modelRequest, presetOf } from "./model.js";
import { nearestHue } from "./parts.js";

const POSITION = { min: 0, max: 1, step: 0.001 };
// Until they are moved, the two pairs follow the model.
const PAIR_CENTERS = { across: null, within: null };

const onSpectrum = (position) => Number(Math.min(Math.max(position, 0), 1).toFixed(3));

/** One pair astride the first boundary, and one on a flank of the first category: the outer, if it has room. */
function pairCenters({ boundaries, categories }, values) {
  const boundary = boundaries[0] ?? 0.75;
  const [{ mean, sd } = { mean: 0.25, sd: 0 }] = categories.toSorted((a, b) => a.mean - b.mean);
  const flank = mean - sd > values.gap ? mean - sd : (boundary + mean) / 2;
  return [values.across ?? boundary, values.within ?? flank].map(onSpectrum);
}

function summary({ spectrum, stimuli, bias, boundaries, densities: [chosen] }) {
  const near = (at) => `near ${nearestHue(spectrum, at)}`;
  const sizes = bias.map(Math.abs);
  const peak = sizes.indexOf(Math.max(...sizes));
  const color = (hex, at) => [hex && swatch(hex), fmt.fixed(at, 3)];
  return stats([
    {
      label: "Largest bias",
      value: fmt.signed(bias[peak], 3),
      note: sizes[peak] > 0 ? near(stimuli[peak]) : "memory is unbiased",
    },
    {
      label: boundaries.length > 1 ? "Boundaries" : "Boundary",
      value:
        boundaries.length > 2
          ? boundaries.length
          : boundaries.map((at) => fmt.fixed(at, 3)).join(", ") || "none",
      note: boundaries.length > 0 && `near ${boundaries.map((at) => nearestHue(spectrum, at)).join(", ")}`,
    },
    { label: "Stimulus", value: color(chosen.hex, chosen.stimulus), note: near(chosen.stimulus) },
    {
      label: "Remembered as",
      value: color(chosen.reconstruction_hex, chosen.reconstruction),
      note: `${near(chosen.reconstruction)}, SD ${fmt.fixed(chosen.posterior_sd, 3)}`,
    },
  ]);
}

function credit({ spectrum }, source) {
  const clipped = spectrum.hues.filter((hue) => !hue.in_gamut).length;
  return h(
    "p",
    { class: "hint" },
    `The model and its equations are those of Cibelli, Xu, Austerweil, Griffiths and Regier (2016). ${source} `,
    clipped > 0 &&
      `Of the ${spectrum.hues.length} hues, ${clipped} lie outside sRGB and are shown approximately.`,
  );
}

export default async function memory(view) {
  const state = view.state({
    ...MODEL_DEFAULTS,
    ...PAIR_CENTERS,
    stimulus: 0.6,
    gap: 0.1,
    fit: false,
  });
  const { presets } = await api.cached("/presets");
  const onPick = (at) => state.set({ stimulus: onSpectrum(at) });
  const centers = Object.keys(PAIR_CENTERS).map((key) =>
    slider({
      label: "Center of the pair",
      ...POSITION,
      value: 0,
      onChange: (at) => state.set({ [key]: at }),
    }),
  );
  const gap = () =>
    slider({ label: "Distance apart", min: 0.01, max: 0.4, step: 0.005, ...state.bind("gap") });

  const bias = figure({
    title: "Memory bias",
    caption:
      "Above zero a hue is remembered as lying further right; below, further left. Colored lines mark the prototypes. Click or drag to choose the stimulus.",
    actions: checkbox({ label: "Fit axis", ...state.bind("fit") }),
  });
  const categories = figure({ title: "Categories" });
  const posterior = figure({
    title: "Remembering one stimulus",
    caption:
      "A fuzzy trace and the categories combine into a posterior. The arrow runs from the stimulus to the posterior's mean. After the paper's Fig\u00a01.",
    controls: toolbar(slider({ label: "Stimulus", ...POSITION, ...state.bind("stimulus") })),
  });
  const distinctness = figure({ title: "Two stimuli at a boundary", controls: toolbar(centers[0], gap()) });
  const order = figure({
    title: "The same pair in both orders",
    caption:
      "Within a category, a target near the prototype drifts away from its distractor, and one far from it drifts toward its distractor. Accuracies are raw (Eq 16). After the paper's Fig\u00a08.",
    controls: toolbar(centers[1], gap()),
  });

  async function compute(values, signal) {
    const request = modelRequest(presets, values);
    const model = await api.post("/reconstruct", { ...request, densities_at: [values.stimulus] }, { signal });
    const pairs = pairCenters(model, values).map((center) =>
      [-0.5, 0.5].map((side) => onSpectrum(center + side * values.gap)),
    );
    return { model, choices: await api.post("/simulate-2afc", { ...request, pairs }, { signal }) };
  }

  function draw({ model, choices }, values) {
    const [across] = choices.pairs;
    const apart = (a, b) => fmt.fixed(Math.abs(a - b), 3);
    pairCenters(model, state.values).forEach((center, index) => centers[index].setValue(center));
    const sources = [
      { label: "pairs", result: choices, table: "pairs" },
      { label: "curves", result: model, table: "curve" },
    ];
    return [
      summary(model),
      bias.show({ result: model, table: "curve", name: "bias", options: { fit_axis: values.fit }, onPick }),
      model.categories.length > 0 && categories.show({ result: model, table: "curve", name: "categories" }),
      posterior.show({ result: model, table: "densities", name: "posterior", onPick }),
      distinctness.show({
        sources,
        result: choices,
        name: "distinctness",
        options: { pair: 0 },
        caption: `A and B are ${apart(across.target, across.distractor)} apart, and are remembered ${apart(across.reconstruction, across.reconstruction_reversed)} apart. After the paper's Fig\u00a02.`,
      }),
      order.show({ sources, result: choices, name: "both-orders", options: { pair: 1 } }),
      credit(model, values.categories ? "The categories are your own." : presetOf(presets, values).source),
    ];
  }

  const results = pane(view);
  view.root.append(
    pageHeader(
      "Reconstruction from memory",
      "A remembered color drifts toward the prototype of its category, and the less certain the memory, the further.",
      linkWithModel(state, "Discrimination with this model", "/discrimination"),
    ),
    workspace(modelControls(state, presets, { resets: PAIR_CENTERS }), results),
  );
  state.watch((values) =>
    results.load(
      (signal) => compute(values, signal),
      (answers) => draw(answers, values),
    ),
  );
}
