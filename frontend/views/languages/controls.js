// The settings panel of a language's page.

import { checkbox, checkboxes, controlGroup, navigate, select, slider } from "../../ui/index.js";
import { variantControls } from "../partitions/variant.js";
import { languagePath, SOURCES } from "./ids.js";
import { INDICES } from "./indices.js";
import { languagePicker } from "./picker.js";
import { seedInput } from "./settings.js";

function sourceChoices(state) {
  const choices = checkboxes({
    label: "Look for them in",
    options: Object.entries(SOURCES).map(([value, label]) => ({ value, label })),
    ...state.bind("among"),
    // The last one cannot be cleared.
    onChange: (among) => (among.length ? state.set({ among }) : choices.setValue(state.values.among)),
  });
  return choices;
}

export const languageControls = (state, id, mapSettings, hasAnswers) => [
  controlGroup(
    null,
    languagePicker({ label: "Language", value: id, onChange: (other) => navigate(languagePath(other)) }),
  ),
  controlGroup(
    "Mode map",
    mapSettings,
    hasAnswers && checkbox({ label: "Mark best examples", ...state.bind("mark_foci") }),
    hasAnswers && checkbox({ label: "Mark tied chips", ...state.bind("mark_ties") }),
  ),
  controlGroup(
    "Comparisons",
    slider({ label: "Rotation step", min: 1, max: 10, ...state.bind("step") }),
    languagePicker({
      label: "Measure likeness to",
      extra: [{ value: "", label: "The optimum with as many terms" }],
      ...state.bind("against"),
    }),
    select({
      label: "Order nearest languages by",
      options: Object.entries(INDICES).map(([value, { name }]) => ({ value, label: name })),
      ...state.bind("index"),
    }),
    sourceChoices(state),
    slider({ label: "Random clusterings", min: 100, max: 5000, step: 100, ...state.bind("samples") }),
    seedInput(state),
  ),
  controlGroup(
    "Well-formedness",
    variantControls(state),
    select({
      label: "Chip coordinates",
      options: [
        { value: "chips", label: "From the Munsell renotation" },
        { value: "wcs-table", label: "The WCS's own table" },
      ],
      ...state.bind("palette"),
    }),
  ),
];
