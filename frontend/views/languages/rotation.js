// The rotation curve, and the map that turns as it is scrubbed.

import { columns, figure, fmt, slider } from "../../ui/index.js";
import { formatW } from "./indices.js";
import { isPartial } from "./maps.js";

const describeShift = (shift) =>
  shift === 0 ? "unrotated" : `${fmt.count(Math.abs(shift), "column")} ${shift > 0 ? "right" : "left"}`;

function explanation({ language, shifts, unscored, best_shift }) {
  if (!isPartial(language)) return "If the categories follow the shape of color space, W peaks at 0.";
  return [
    `Every rotation is of the whole map, gaps and all, so each is scored on ${fmt.count(language.chips, "chip")}.`,
    unscored.length > 0 &&
      ` ${unscored.length} of the ${unscored.length + shifts.length - 1} would put over a quarter of it on chips that nobody named, and are not scored.`,
    best_shift === null && " The rest do not go round the hue circle, so none is called the best.",
  ];
}

export function rotationFigures(state) {
  const curve = figure({ title: "Rotation curve", table: "rotations" });
  const turned = figure();
  const turner = slider({ label: "Rotation", min: -19, max: 20, ...state.bind("shift") });
  turned.insertBefore(turner, turned.lastChild);
  let [result, settled] = [null, state.values.shift];
  // Not every shift is scored. Once let go, the slider moves to the nearest that is, or to the next if it was nudged.
  turner.addEventListener("change", () => {
    const { shift } = state.values;
    const onward = result.shifts.filter((each) => (each - settled) * (shift - settled) > 0);
    settle(Math.abs(shift - settled) === 1 && onward.length ? onward : result.shifts);
  });

  function nearestTo(wanted, shifts = result.shifts) {
    const distances = shifts.map((shift) => Math.abs(shift - wanted));
    return distances.indexOf(Math.min(...distances));
  }

  function settle(shifts, wanted = state.values.shift) {
    state.set({ shift: (settled = shifts[nearestTo(wanted, shifts)]) });
  }

  function draw() {
    if (!result) return;
    const { language, shifts, w, change } = result;
    const at = nearestTo(state.values.shift);
    curve.show({
      result,
      caption: ["Click or drag on the curve to turn the map. ", explanation(result)],
      name: "rotations",
      options: { shift: shifts[at] },
      onPick: (wanted) => settle(shifts, wanted),
    });
    turned.show({
      result,
      title: `${language.name}: ${describeShift(shifts[at])}`,
      caption: `W = ${formatW(w[at])}${at > 0 ? `, a change of ${fmt.signed(change[at], 1)}` : ""}. The ten neutral chips never move.`,
      name: "rotated-map",
      options: { shift: shifts[at] },
    });
  }

  state.watch(draw, ["shift"]);
  const element = columns(curve, turned);
  return Object.assign(element, {
    show(replacement) {
      result = replacement;
      settle(result.shifts);
      draw();
      return element;
    },
  });
}
