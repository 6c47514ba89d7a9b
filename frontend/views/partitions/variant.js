// The settings that define W, for every page that scores partitions.

import { select, slider } from "../../ui/index.js";

export const VARIANT_DEFAULTS = { s_weight: 1, similarity_scale: 0.001, color_space: "cielab" };

export const COLOR_SPACES = [
  { value: "cielab", label: "CIELAB" },
  { value: "cieluv", label: "CIELUV" },
  { value: "cam16ucs", label: "CAM16-UCS" },
  { value: "oklab", label: "Oklab" },
];

/** Those of W's settings in `values` that are not the papers'. */
export const changedVariant = (values) =>
  Object.fromEntries(
    Object.keys(VARIANT_DEFAULTS)
      .filter((key) => values[key] !== VARIANT_DEFAULTS[key])
      .map((key) => [key, values[key]]),
  );

export const variantControls = (state) => [
  slider({
    label: "Weight of S",
    min: 0.1,
    max: 10,
    log: true,
    hint: "W = weight · S + D. The papers' weight is 1.",
    ...state.bind("s_weight"),
  }),
  slider({
    label: "Similarity scale",
    min: 0.0001,
    max: 0.01,
    log: true,
    hint: "Similarity is exp(−scale · ΔE²). The papers' is 0.001.",
    ...state.bind("similarity_scale"),
  }),
  select({ label: "Color space", options: COLOR_SPACES, ...state.bind("color_space") }),
];
