// The set-up form's controls. `bind(key, convert)` ties one to a field of the design, `bindText(key)` to a text.

import {
  card,
  checkbox,
  columns,
  controlGroup,
  disclosure,
  h,
  href,
  numberInput,
  select,
  textInput,
} from "../../ui/index.js";
import { HUES } from "../memory/parts.js";

const PRESETS = [
  { value: "study1", label: "The 2016 experiment" },
  { value: "demo", label: "Two-minute demo" },
  { value: "choice", label: "2AFC only" },
];

const split = (text, separator) =>
  text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);

const LINES = { show: (items) => items.join("\n"), read: (text) => split(text, "\n") };
// What is not a number is passed on as it is, for the server to name.
const NUMBERS = {
  show: (items) => items.join("; "),
  read: (text) => split(text, /[;\s]|,\s/).map((part) => (/^\d+$/.test(part) ? Number(part) : part)),
};
const PAIRS = {
  show: (pairs) => pairs.map((pair) => [pair].flat().join("; ")).join("\n"),
  read: (text) => split(text, "\n").map((row) => split(row, /[;\t]/.test(row) ? /[;\t]/ : ",")),
};

export function designControls(bind) {
  const whole = (label, key, min, max, more) =>
    numberInput({ label, min, max, step: 1, ...more, ...bind(key) });
  // A 2AFC study has no use for these, so there they start folded.
  function wheelGroup(title, ...controls) {
    const group = disclosure(title, controls);
    const { value, subscribe } = bind("preset");
    const fold = (preset) => (group.open = preset !== "choice");
    fold(value);
    subscribe(fold);
    return controlGroup(null, group);
  }
  return [
    controlGroup(
      "Study",
      select({ label: "Start from", options: PRESETS, ...bind("preset") }),
      textInput({ label: "Name", maxLength: 200, ...bind("name") }),
      textInput({ label: "Group", hint: "Labels these participants in the data.", ...bind("group") }),
      textInput({
        label: "Language tag",
        hint: "en and ru come with texts. For another, edit the texts.",
        ...bind("language"),
      }),
      checkbox({ label: "Our displays are calibrated to sRGB", ...bind("calibrated") }),
    ),
    wheelGroup(
      "Hues of the wheel and ratings",
      select({ label: "First hue", options: HUES, ...bind("hue_start") }),
      select({ label: "Last hue", options: HUES, ...bind("hue_end") }),
      numberInput({ label: "Munsell value", min: 1, max: 9, ...bind("value") }),
      numberInput({
        label: "Munsell chroma",
        min: 1,
        max: 30,
        optional: true,
        placeholder: "highest inside sRGB",
        ...bind("chroma"),
      }),
    ),
    wheelGroup(
      "Reconstruction",
      checkbox({ label: "Simultaneous block", ...bind("simultaneous") }),
      textInput({
        label: "Delays (ms)",
        hint: "One block for each: 1000; 5000.",
        ...bind("delays_ms", NUMBERS),
      }),
      whole("Repetitions of each target", "repetitions", 1, 50),
    ),
    wheelGroup(
      "Goodness ratings",
      textInput({ label: "Terms, one a line", multiline: true, ...bind("terms", LINES) }),
      whole("Ratings of each hue", "rating_repetitions", 1, 50),
    ),
    controlGroup(
      "2AFC",
      textInput({
        label: "Pairs, one a line",
        multiline: true,
        placeholder: "5B 6/6; 10B 6/6",
        hint: [
          "A third entry names the pair’s set. Or let ",
          h("a", { href: href("/design") }, "Design"),
          " choose them.",
        ],
        ...bind("pairs", PAIRS),
      }),
      whole("Repetitions in each order", "choice_repetitions", 1, 50),
      whole("Delay before the choice (ms)", "choice_delay_ms", 50, 60000, {
        optional: true,
        placeholder: "target stays",
      }),
    ),
    controlGroup(
      "At the end",
      checkbox({ label: "Ask the debriefing question", ...bind("debriefing") }),
      checkbox({ label: "Show participants their bias curve", ...bind("show_bias") }),
    ),
    controlGroup(
      null,
      disclosure(
        "Timing and more",
        whole("Stimulus (ms)", "stimulus_ms", 50, 30000),
        whole("Between trials (ms)", "interval_ms", 50, 10000),
        whole("Hues at each end that are not targets", "target_margin", 0, 19),
        whole("Target every nth hue", "target_stride", 1, 20),
        whole("Spectrum jitter (hues)", "jitter", 0, 4),
        whole("Largest rotation (degrees)", "max_rotation", 0, 360),
        numberInput({
          label: "Pixels per degree of visual angle",
          min: 10,
          max: 200,
          optional: true,
          placeholder: "fit the window",
          ...bind("pixels_per_degree"),
        }),
        whole("Most participants", "max_participants", 1, 1000),
        whole("Seed", "seed", 0, 2 ** 32 - 1, { optional: true, placeholder: "random" }),
      ),
    ),
  ];
}

// [key, label, whether it holds paragraphs]
const TEXTS = {
  "Welcome and consent": [
    ["title", "Title"],
    ["consent", "Consent text", true],
    ["agree", "Consent button"],
  ],
  Instructions: [
    ["simultaneous", "Simultaneous reconstruction", true],
    ["delayed", "Delayed reconstruction", true],
    ["wheel_controls", "How to use the wheel", true],
    ["choice", "2AFC", true],
    ["choice_controls", "How to choose", true],
    ["rating", "Goodness ratings", true],
    ["rating_controls", "How to rate", true],
    ["rating_low", "Low end of the scale"],
    ["rating_high", "High end of the scale"],
  ],
  "The end": [
    ["debriefing", "Debriefing question", true],
    ["thanks", "Thanks", true],
    ["bias", "About the bias curve", true],
    ["bias_shown", "Its hue axis"],
    ["bias_axis", "Its bias axis"],
  ],
  "Buttons and messages": [
    ["original", "Over the target"],
    ["response", "Over the response"],
    ["left", "Left choice, for screen readers"],
    ["right", "Right choice, for screen readers"],
    ["begin", "Begin a block"],
    ["next", "Next trial"],
    ["unfinished", "After a reload"],
    ["resume", "Resume"],
    ["restart", "Start anew"],
    ["offline", "No connection"],
    ["saving", "Still saving"],
    ["closed", "Link closed"],
  ],
};

export function textControls(bindText) {
  const groups = Object.entries(TEXTS).map(([title, texts]) => {
    const inputs = texts.map(([key, label, multiline]) => textInput({ label, multiline, ...bindText(key) }));
    for (const input of inputs) input.querySelector("input, textarea").dir = "auto";
    return disclosure(title, inputs.length > 3 ? columns(inputs) : inputs);
  });
  groups[0].open = true;
  return card(
    "What participants read",
    h(
      "div",
      { class: "stack" },
      h(
        "p",
        { class: "muted" },
        "Plain text in any script; {term} stands for the term being rated. " +
          "Replace the consent text with the one that your ethics board approved.",
      ),
      groups,
    ),
  );
}
