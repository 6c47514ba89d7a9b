// One trial: a blank, then the target and any delay, then a response part.
// A response part is {element, focus, onKey(event), prepare?()} and calls `respond(fields)`.

import { h } from "../ui/dom.js";
import { frameMs, play, roundMs } from "./frames.js";
import { ask, main, paragraphs, withTerm } from "./screens.js";
import { colorWheel } from "./wheel.js";

const SLIDER_STEPS = 100;
const SIDE_KEYS = { ArrowLeft: "left", ArrowRight: "right" };

const inputOf = (click) => click.pointerType || "keyboard";

function ratingScale(trial, { texts }, respond) {
  const [low, high] = [texts.rating_low, texts.rating_high].map((text) => withTerm(text, trial.condition));
  const slider = h("input", { type: "range", min: 0, max: SLIDER_STEPS, "aria-label": `${low} – ${high}` });
  const answer = (input) => respond({ rating: slider.valueAsNumber / SLIDER_STEPS, input });
  return {
    element: h(
      "div",
      { class: "scale" },
      slider,
      h("span", { class: "low", dir: "auto" }, low),
      h("span", { class: "high", dir: "auto" }, high),
      h("button", { type: "button", onclick: (event) => answer(inputOf(event)) }, texts.next),
    ),
    focus: slider,
    onKey: (event) => event.key === "Enter" && !event.repeat && answer("keyboard"),
  };
}

function twoOptions(trial, { texts }, respond) {
  const options = ["left", "right"].map((side) =>
    h("button", {
      type: "button",
      class: "square",
      "aria-label": texts[side],
      style: { background: side === trial.target_side ? trial.target_hex : trial.distractor_hex },
      onclick: (event) => respond({ side, input: inputOf(event) }),
    }),
  );
  const element = h("div", { class: "options", tabindex: -1 }, options);
  return {
    element,
    focus: element,
    onKey(event) {
      if (event.key in SIDE_KEYS && !event.repeat) respond({ side: SIDE_KEYS[event.key], input: "keyboard" });
    },
  };
}

const RESPONSE_PARTS = { reconstruction: colorWheel, rating: ratingScale, choice: twoOptions };

async function debrief({ texts }) {
  const field = h("textarea", { rows: 5, maxlength: 2000, dir: "auto", "aria-label": texts.debriefing });
  await ask(texts.title, [paragraphs(texts.debriefing), field], texts.next);
  return { text: field.value.toWellFormed() };
}

/** Resolves to the answer, with the durations really shown. `done` is the share of the session behind. */
export async function runTrial(trial, study, done) {
  if (trial.task === "debriefing") return debrief(study);

  const { promise: response, resolve: respond } = Promise.withResolvers();
  const part = RESPONSE_PARTS[trial.task](trial, study, respond);
  part.element.classList.add("response");
  const square = h(
    "div",
    { class: "square target", style: { background: trial.target_hex } },
    trial.task !== "rating" && h("span", { dir: "auto" }, study.texts.original),
  );
  const stage = h(
    "div",
    { class: "stage", "data-task": trial.task },
    square,
    h("div", { class: "fixation" }),
    part.element,
  );
  stage.toggleAttribute("data-simultaneous", !trial.delay_ms);
  main.replaceChildren(stage, h("div", { class: "progress", style: { scale: `${done} 1` } }));

  const listeners = new AbortController();
  let interrupted = document.hidden;
  document.addEventListener("visibilitychange", () => (interrupted = true), { signal: listeners.signal });

  const remembered = trial.delay_ms ? { stimulus: study.stimulus_ms, delay: trial.delay_ms } : {};
  const shown = await play({ interval: study.interval_ms, ...remembered }, (phase) => {
    stage.dataset.phase = phase;
    // Drawing takes time, so it waits until the blank is on screen.
    if (phase === "interval" && part.prepare) requestAnimationFrame(part.prepare);
  });
  stage.dataset.phase = "response";
  part.focus.focus({ preventScroll: true });
  document.addEventListener("keydown", part.onKey, { signal: listeners.signal });
  const onset = performance.now();

  const answer = await response;
  listeners.abort();
  return {
    ...answer,
    response_ms: roundMs(performance.now() - onset),
    shown_interval_ms: shown.interval,
    shown_stimulus_ms: shown.stimulus,
    shown_delay_ms: shown.delay,
    frame_ms: roundMs(frameMs()),
    square_px: square.offsetWidth,
    interrupted,
  };
}
