// The rotation curve, and the map that turns as it is scrubbed.

import { columns, figure, fmt, slider } from "../../ui/index.js";
import { formatW } from "./indices.js";

const describeShift = (shift) =>
  shift === 0 ? "unrotated" : `${fmt.count(Math.abs(shift), "column")} ${shift > 0 ? "right" : "left"}`;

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
    const { language, shifts, w, change, shared_change, shared_chips, fragment } = result;
    const partial = language.chips < chips.length;
    const both = partial && !fragment;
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
      name: "rotations",
      options: { shift: shifts[at] },
      onPick: (wanted) => state.set({ shift: shifts[nearestTo(wanted)] }),
    });
    turned.show({
      result,
      title: `${language.name}: ${describeShift(shifts[at])}`,
      caption:
        partial && at > 0
          ? `W changes by ${both ? `${fmt.signed(change[at], 1)}, and by ` : ""}${fmt.signed(shared_change[at], 1)} on the ${fmt.count(shared_chips[at], "chip")} that it shares with the original.`
          : `W = ${formatW(w[at])}${at > 0 ? `, a change of ${fmt.signed(change[at], 1)}` : ""}. The ten neutral chips never move.`,
      name: "rotated-map",
      options: { shift: shifts[at] },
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
