// The settings panel of a language's page.

import { checkbox, checkboxes, controlGroup, select, slider } from "../../ui/index.js";
import { variantControls } from "../partitions/variant.js";
import { idParts, restrictedId, SOURCES } from "./ids.js";
import { INDICES } from "./indices.js";
import { languagePicker } from "./picker.js";
import { coordinatesChoice, samplesSlider, seedInput } from "./settings.js";

const SOURCE_OPTIONS = Object.entries(SOURCES).map(([value, label]) => ({ value, label }));

/** With nothing chosen, the server looks in the `usual` sources. */
function sourceChoices(state, usual) {
  const chosen = () => (state.values.among.length ? state.values.among : usual);
  const choices = checkboxes({
    label: "Look for them in",
    options: SOURCE_OPTIONS,
    // The last one cannot be cleared.
    onChange: (among) => (among.length ? state.set({ among }) : choices.setValue(chosen())),
  });
  state.watch(() => choices.setValue(chosen()), ["among"]);
  return choices;
}

export function languageChoice(id, links) {
  const { whole, other } = idParts(id);
  return controlGroup(
    null,
    languagePicker({
      label: "Language",
      value: whole,
      onChange: (chosen) => (location.hash = links.peer({ id: chosen })),
    }),
    languagePicker({
      label: "Only on the colors of",
      optima: false,
      overlapping: whole,
      extra: [{ value: "", label: "All its own" }],
      value: other,
      onChange: (chosen) => (location.hash = links.part(restrictedId(whole, chosen))),
    }),
  );
}

export const languageControls = (state, choice, mapSettings, { answers: hasAnswers, palette }) => [
  choice,
  controlGroup(
    "Mode map",
    mapSettings,
    hasAnswers && checkbox({ label: "Mark best examples", ...state.bind("mark_foci") }),
    hasAnswers &&
      checkbox({ label: `Mark tied ${palette ? "colors" : "chips"}`, ...state.bind("mark_ties") }),
    palette &&
      select({
        label: "Draw the map as",
        options: [
          { value: "auto", label: "What suits the colors" },
          { value: "slices", label: "Lightness slices" },
          { value: "strip", label: "A hue strip" },
        ],
        ...state.bind("layout"),
      }),
  ),
  controlGroup(
    "Comparisons",
    !palette && slider({ label: "Rotation step", min: 1, max: 10, ...state.bind("step") }),
    select({
      label: "Rank among",
      options: SOURCE_OPTIONS.map((option) =>
        option.value === (palette ? "upload" : "wcs") ? { ...option, value: "" } : option,
      ),
      ...state.bind("peers"),
    }),
    select({
      label: "Those with",
      options: [
        { value: palette ? "same" : "", label: "As many terms" },
        { value: palette ? "" : "any", label: "Any number of terms" },
      ],
      ...state.bind("terms"),
    }),
    languagePicker({
      label: "Measure likeness to",
      extra: [
        { value: "", label: palette ? "The optimum, once it is found" : "The optimum with as many terms" },
      ],
      ...state.bind("against"),
    }),
    select({
      label: "Order nearest languages by",
      options: Object.entries(INDICES).map(([value, { name }]) => ({ value, label: name })),
      ...state.bind("index"),
    }),
    sourceChoices(state, palette ? ["upload"] : ["wcs", "marjieh"]),
    samplesSlider(state),
    seedInput(state),
  ),
  controlGroup("Well-formedness", variantControls(state), !palette && coordinatesChoice(state)),
];
