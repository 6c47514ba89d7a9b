// An experiment's figures. The participant's page draws the bias curve too.

import { dots, haloText, line, plot, ruleY, SHAPES, svgRoot, svgText } from "../../charts/index.js";
import { s } from "../../ui/dom.js";
import { column } from "../memory/parts.js";
import { hueAxis } from "../memory/charts.js";

function everyHueAxis(hues, label) {
  return {
    ...hueAxis({ hues }, label),
    ticks: hues.map(({ position, hue }) => ({ value: position, label: hue })),
  };
}

function meanCurves(rows, colorOf = () => undefined) {
  const conditions = [...Map.groupBy(rows, (row) => row.condition)];
  return conditions.flatMap(([label, means], index) => {
    const points = { x: column(means, "position"), y: column(means, "mean"), label, color: colorOf(means) };
    return [
      line(points),
      dots({ ...points, error: column(means, "se"), shape: SHAPES[index % SHAPES.length] }),
    ];
  });
}

export function biasChart({ hues, bias }, { x = "Target hue", y = "Bias (spectrum lengths)" } = {}) {
  const legend = new Set(column(bias, "condition")).size > 1;
  return plot({
    x: everyHueAxis(hues, x),
    y: { label: y },
    marks: [ruleY({ y: 0 }), meanCurves(bias)],
    legend,
  });
}

export function ratingChart({ hues, ratings }) {
  function bestExample(means) {
    const best = means.reduce((first, second) => (second.mean > first.mean ? second : first));
    return hues.find(({ hue }) => hue === best.hue).hex;
  }
  return plot({
    x: everyHueAxis(hues, "Hue"),
    y: { label: "Goodness", domain: [0, 1] },
    marks: meanCurves(ratings, bestExample),
  });
}

/** `groups` is [{label, means}], for experiments with the same pairs; `nameOf` labels one mean. */
function accuracyChart(groups, x, nameOf) {
  const answered = groups.flatMap((group) => group.means).toSorted((a, b) => a.pair - b.pair || 0);
  const marks = groups.map(({ label, means }, index) =>
    dots({
      x: means.map(nameOf),
      y: column(means, "mean"),
      error: column(means, "se"),
      label,
      shape: SHAPES[index],
      dodge: [index, groups.length],
    }),
  );
  return plot({
    x: { label: x, type: "band", domain: [...new Set(answered.map(nameOf))] },
    y: { label: "Share correct", domain: [0, 1] },
    marks: [ruleY({ y: 0.5, text: "chance", dash: true }), marks],
    legend: groups.length > 1,
  });
}

export const pairChart = (groups) => accuracyChart(groups, "Pair", ({ pair }) => String(pair));

export const setChart = (groups) => accuracyChart(groups, "Set of pairs", ({ pair_set }) => pair_set);

/** The wheel before its jitter and rotation, with every hue named and the targets marked. */
export const wheelChart =
  ({ wheel, hues }) =>
  (width) => {
    const size = Math.min(width, 380);
    const outer = size / 2 - 50;
    const inner = 0.78 * outer;
    const at = (step, radius) => {
      const angle = (2 * Math.PI * step) / wheel.length;
      return [width / 2 + radius * Math.sin(angle), size / 2 - radius * Math.cos(angle)];
    };
    const wedges = wheel.map((fill, step) => {
      // Each runs on under the next, or the page would show through the seams.
      const end = Math.min(step + 3, wheel.length);
      const corners = [at(step, inner), at(step, outer), at(end, outer), at(end, inner)];
      return s("polygon", {
        points: corners
          .flat()
          .map((value) => value.toFixed(1))
          .join(" "),
        fill,
      });
    });
    const marks = hues.map(({ hue, target, in_gamut }, index) => {
      const step = (index * (wheel.length - 1)) / (hues.length - 1) + 0.5;
      // The first and last hues meet at the top, so their names lean apart.
      const lean = { 0: "start", [hues.length - 1]: "end" }[index];
      const [x, y] = at(step, outer + 10);
      const side = Math.abs(x - width / 2) < outer / 8 ? "middle" : x > width / 2 ? "start" : "end";
      const [cx, cy] = at(step, inner - 8);
      return [
        svgText(x + ({ start: 2, end: -2 }[lean] ?? 0), y, hue, {
          "text-anchor": lean ?? side,
          "font-size": 10,
        }),
        target && s("circle", { cx, cy, r: 2.5 }),
        !in_gamut && haloText(...at(step, (inner + outer) / 2), "×", { "text-anchor": "middle" }),
      ];
    });
    return svgRoot(width, size, wedges, marks);
  };
