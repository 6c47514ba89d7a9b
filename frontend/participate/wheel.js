// The color wheel. Angles are degrees clockwise from the top.

import { h } from "../ui/dom.js";

const INNER_RADIUS = 0.78;
// The pointer steers from well inside the ring, but not from the response square.
const STEERING_RADIUS = 0.62;
const KEY_STEPS = { ArrowRight: 1, ArrowLeft: -1, ArrowUp: 13, ArrowDown: -13, PageUp: 52, PageDown: -52 };

const wrap = (value, period) => ((value % period) + period) % period;

function drawRing(canvas, colors, rotation) {
  const size = Math.round(canvas.getBoundingClientRect().width * devicePixelRatio);
  canvas.width = canvas.height = size;
  const context = canvas.getContext("2d");
  const radius = size / 2;
  const radians = (step) => (rotation / 360 + step / colors.length - 1 / 4) * 2 * Math.PI;
  colors.forEach((color, step) => {
    // Each wedge runs on under the next ones, or the surround would show through the seams.
    const [from, to] = [radians(step), radians(Math.min(step + 3, colors.length))];
    context.beginPath();
    context.arc(radius, radius, radius, from, to);
    context.arc(radius, radius, radius * INNER_RADIUS, to, from, true);
    context.fillStyle = color;
    context.fill();
  });
}

/** A response part (see trials.js): answers with `step`. */
export function colorWheel(trial, { texts, colors: spectrum, wheel_steps }, respond) {
  const colors = spectrum.slice(trial.wheel_start, trial.wheel_start + wheel_steps);
  const canvas = h("canvas");
  const marker = h("div", { class: "marker" });
  const match = h("div", { class: "square" }, h("span", { dir: "auto" }, texts.response));
  // A finger hides what it points at, so touch moves the marker and a button answers.
  const confirm = h(
    "button",
    { type: "button", class: "confirm", hidden: true, onclick: () => respond({ step, input }) },
    texts.next,
  );
  let step;
  let input;

  function moveTo(chosen) {
    step = wrap(chosen, colors.length);
    match.style.background = colors[step];
    marker.style.rotate = `${trial.rotation + (360 * (step + 0.5)) / colors.length}deg`;
    slider.setAttribute("aria-valuenow", step);
  }

  function steer(event) {
    const box = canvas.getBoundingClientRect();
    const x = event.clientX - box.left - box.width / 2;
    const y = event.clientY - box.top - box.height / 2;
    if (Math.hypot(x, y) < (STEERING_RADIUS * box.width) / 2) return false;
    const angle = (Math.atan2(x, -y) * 180) / Math.PI;
    moveTo(Math.floor(((angle - trial.rotation) / 360) * colors.length));
    input = event.pointerType;
    confirm.hidden = input === "mouse";
    return true;
  }

  const slider = h(
    "div",
    {
      class: "wheel",
      role: "slider",
      tabindex: 0,
      "aria-label": texts.response,
      "aria-valuemin": 0,
      "aria-valuemax": colors.length - 1,
      onpointermove: steer,
      onpointerdown(event) {
        if (event.button === 0 && steer(event) && input === "mouse") respond({ step, input });
      },
    },
    canvas,
    marker,
    match,
  );
  moveTo(trial.cursor_start);

  return {
    element: h("div", {}, slider, confirm),
    focus: slider,
    prepare: () => drawRing(canvas, colors, trial.rotation),
    onKey(event) {
      if (event.key in KEY_STEPS) {
        event.preventDefault();
        moveTo(step + KEY_STEPS[event.key]);
      } else if (event.key === "Enter" && !event.repeat) {
        respond({ step, input: "keyboard" });
      }
    },
  };
}
