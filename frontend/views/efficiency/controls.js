// What the languages are scored on, and which optimal system is shown.

import { api } from "../../api.js";
import {
  button,
  checkbox,
  controlGroup,
  fmt,
  h,
  href,
  numberInput,
  segmented,
  select,
  slider,
} from "../../ui/index.js";
import { languagePath } from "../languages/ids.js";
import { languagePicker } from "../languages/picker.js";

export const OPENING_BETA = 1.04;
const PRIORS = [
  { value: "", label: "The WCS's on chips, else uniform" },
  { value: "uniform", label: "Uniform" },
];

export function footingControls(state, onColors) {
  const { prior } = state.values;
  const options = (datasets, unknown) => {
    const known = [
      ...PRIORS,
      ...datasets.map(({ id, name }) => ({ value: id, label: name, group: "Yours" })),
    ];
    const label = { wcs: "The WCS's", inferred: "Inferred from the WCS" }[prior] ?? unknown;
    return known.some(({ value }) => value === prior) ? known : [...known, { value: prior, label }];
  };
  const priors = select({ label: "Prior", options: options([], "Loading…"), ...state.bind("prior") });
  api
    .get("/datasets", { kind: "prior" })
    .then(({ datasets }) => priors.setOptions(options(datasets, "A prior that is not here")))
    // The page's own request will say if the server is down.
    .catch(() => {});
  const picker = languagePicker({
    label: "On the colors of",
    optima: false,
    extra: [{ value: "", label: "Automatic" }],
    ...state.bind("colors"),
    onChange: onColors,
  });
  const scored = h("p", { class: "hint" });
  const element = controlGroup(
    "Score every language",
    picker,
    scored,
    priors,
    h(
      "p",
      { class: "hint" },
      "Other colors or another prior need their own frontier, which takes some seconds. ",
      h("a", { href: href("/datasets", { kind: "prior" }) }, "Upload a prior"),
      ".",
    ),
    numberInput({
      label: "Equated to this many speakers",
      min: 3,
      max: 1000,
      step: 1,
      optional: true,
      placeholder: "Automatic",
      hint: "Automatic is as many as the least-answered language has, and at least 25.",
      ...state.bind("speakers"),
    }),
  );
  function showColors(result) {
    const unit = result?.colors?.palette ? "color" : "chip";
    scored.textContent = result ? `${fmt.count(result.prior.length, unit)} scored.` : "";
  }
  return Object.assign(element, { showColors });
}

/** Offers the chosen language's speakers, if it tells them apart. */
function speakerSelect(view, state) {
  const control = select({ label: "Speaker", options: [], ...state.bind("speaker") });
  async function offer({ language }) {
    control.hidden = true;
    // The page's own request will say if the language is gone.
    const found = language && (await api.get(languagePath(language), null, view).catch(() => null));
    if (language !== state.values.language) return;
    const speakers = found?.answers?.speakers ?? [];
    control.setOptions([{ value: "", label: `All ${speakers.length} speakers` }, ...speakers]);
    control.hidden = speakers.length < 2 && !state.values.speaker;
  }
  state.watch(offer, ["language"]);
  return h("div", control);
}

export function betaControls(view, state) {
  // The optimal system changes fastest just above β = 1, so the slider runs over the logarithm of β − 1.
  const excess = slider({
    label: "Trade-off, β − 1",
    min: 0.001,
    max: 8191,
    log: true,
    hint: "A higher β buys accuracy with more words.",
    onChange: (value) => state.set({ beta: Number((1 + value).toPrecision(12)) }),
    value: OPENING_BETA - 1,
    field: "beta",
  });
  const fitted = button("Use the language's fitted β", () => state.set({ beta: null }));
  state.watch(({ beta, language }) => (fitted.hidden = beta === null || !language), ["beta", "language"]);
  const speaker = speakerSelect(view, state);
  const element = controlGroup(
    "Optimal system",
    languagePicker({
      label: "Beside a language",
      extra: [{ value: "", label: "None" }],
      ...state.bind("language"),
      onChange: (language) => state.set({ language, speaker: "" }),
      field: "language languages",
    }),
    speaker,
    excess,
    h("div", fitted),
  );
  return Object.assign(element, {
    showBeta: (beta) => excess.setValue(Number((beta - 1).toPrecision(3))),
    offerSpeaker: (offered) => (speaker.hidden = !offered),
  });
}

export function figureControls(state) {
  const optima = checkbox({ label: "The W-optimal partitions", ...state.bind("optima") });
  const element = controlGroup(
    "Figures",
    segmented({
      label: "Show",
      options: [
        { value: "languages", label: "The languages" },
        { value: "all", label: "Whole curve" },
      ],
      ...state.bind("range"),
    }),
    optima,
    checkbox({ label: "Equated scores", ...state.bind("equated") }),
    checkbox({ label: "Surprisal under a uniform prior", ...state.bind("uniform") }),
  );
  const offerOptima = ({ languages }) =>
    (optima.hidden = !languages.some(({ source }) => source === "optimum"));
  return Object.assign(element, { offerOptima });
}
