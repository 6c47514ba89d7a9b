// The rotation curve, and the map that turns as it is scrubbed.

import { custom, dots, INK, line, MUTED, plot, ruleX, ruleY } from "../../charts/index.js";
import { columns, figure, fmt, s, slider } from "../../ui/index.js";
import { formatW } from "./indices.js";
import { mapChart } from "./maps.js";

export const ROTATION_AXIS = { label: "Rotation (hue columns)", domain: [-20, 20] };

/** Lists that follow `shifts`, reordered from left to right. */
export function leftToRight(shifts, ...lists) {
  const order = shifts.map((_, index) => index).sort((a, b) => shifts[a] - shifts[b]);
  return [shifts, ...lists].map((list) => order.map((index) => list[index]));
}

const describeShift = (shift) =>
  shift === 0 ? "unrotated" : `${fmt.count(Math.abs(shift), "column")} ${shift > 0 ? "right" : "left"}`;

const scrubber = (onShift) =>
  custom(({ x, left, right, top, bottom }) => {
    function scrub({ buttons, clientX, currentTarget }) {
      const bounds = currentTarget.getBoundingClientRect();
      if (buttons === 1) onShift(x.invert(left + ((clientX - bounds.left) / bounds.width) * (right - left)));
    }
    return s("rect", {
      x: left,
      y: top,
      width: right - left,
      height: bottom - top,
      fill: "transparent",
      cursor: "ew-resize",
      class: "scrubber",
      "data-screen-only": true,
      onpointerdown: scrub,
      onpointermove: scrub,
    });
  });

export function rotationFigures(chips, state) {
  const curve = figure({ title: "Rotation curve", table: "rotations" });
  const turned = figure({ table: false });
  turned.insertBefore(
    slider({ label: "Rotation", min: -19, max: 20, ...state.bind("shift") }),
    turned.lastChild,
  );
  let result = null;

  function nearestTo(wanted) {
    const distances = result.shifts.map((shift) => Math.abs(shift - wanted));
    return distances.indexOf(Math.min(...distances));
  }

  function draw() {
    if (!result) return;
    const { language, shifts, w, change, shared_change, shared_chips, labels, fragment } = result;
    const partial = language.chips < chips.length;
    const both = partial && !fragment;
    const values = partial ? change : w;
    const [x, y, shared] = leftToRight(shifts, values, shared_change);
    const at = nearestTo(state.values.shift);
    curve.show({
      result,
      caption: `Click or drag on the curve to turn the map. ${
        fragment
          ? "Much of the grid is unnamed, so each rotation is compared with the map on only the chips that both name. Large rotations share few."
          : partial
            ? "This map's gaps turn with it. The dashed curve compares each rotation with it on only the chips that both name; where the two disagree, trust neither."
            : "If the categories follow the shape of color space, W peaks at 0."
      }`,
      chart: plot({
        height: 230,
        x: ROTATION_AXIS,
        y: { label: partial ? `Change in W${fragment ? " on shared chips" : ""}` : "Well-formedness, W" },
        marks: [
          ruleY({ y: values[0], dash: "2 3" }),
          ruleX({ x: shifts[at] }),
          both && line({ x, y: shared, dash: true, label: "On shared chips", color: MUTED }),
          line({ x, y, label: both ? "Whole map" : null }),
          dots({ x, y, r: 2.5 }),
          dots({ x: [shifts[at]], y: [values[at]], r: 5, hollow: true, color: INK }),
          scrubber((wanted) => state.set({ shift: shifts[nearestTo(wanted)] })),
        ],
      }),
    });
    turned.show({
      result,
      title: `${language.name}: ${describeShift(shifts[at])}`,
      caption:
        partial && at > 0
          ? `W changes by ${both ? `${fmt.signed(change[at], 1)}, and by ` : ""}${fmt.signed(shared_change[at], 1)} on the ${fmt.count(shared_chips[at], "chip")} that it shares with the original.`
          : `W = ${formatW(w[at])}${at > 0 ? `, a change of ${fmt.signed(change[at], 1)}` : ""}. The ten neutral chips never move.`,
      chart: mapChart(chips, { ...language, labels: labels[at] }),
    });
  }

  state.watch(draw, ["shift"]);
  const element = columns(curve, turned);
  return Object.assign(element, {
    show(replacement) {
      result = replacement;
      draw();
      return element;
    },
  });
}
