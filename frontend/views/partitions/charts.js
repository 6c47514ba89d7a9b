// The figures of the Partitions page. A partition is {w, labels, colors}; points are {lab, hex} and may be chips.

import { dots, facets, line, munsellGrid, plot, ruleY } from "../../charts/index.js";
import { labSolid, solidHeight } from "../../charts/solid.js";
import { fmt } from "../../ui/index.js";

// Beyond these, a view draws a sample of the points: more would only cover one another, and slowly.
export const MOST_POINTS = 5000;
const MOST_MOVING_POINTS = 1200;

export const colorsOf = (categories) => Object.fromEntries(categories.map(({ label, hex }) => [label, hex]));

export const isChips = (points) => "munsell" in points[0];

function sample(points, labels, moving) {
  const stride = Math.ceil(points.length / (moving ? MOST_MOVING_POINTS : MOST_POINTS));
  return points.flatMap((point, index) => (index % stride ? [] : { ...point, label: labels[index] }));
}

function plane(points, { labels, colors }, [across, up], { own, moving, height }) {
  const names = ["L*", "a*", "b*"];
  // Points are drawn from the far side to the near one, as they would be seen.
  const depth = 3 - across - up;
  const shown = sample(points, labels, moving).sort((first, second) => first.lab[depth] - second.lab[depth]);
  const mark = dots({
    x: shown.map(({ lab }) => lab[across]),
    y: shown.map(({ lab }) => lab[up]),
    color: shown.map(({ hex, label }) => (own ? hex : colors[label])),
    r: Math.max(1.5, Math.min(4.5, (0.33 * height) / Math.sqrt(shown.length))),
    outline: shown.length > 500 ? "#00000040" : undefined,
    tips: shown.map(
      ({ lab, label }) => `Category ${label}\nL*a*b* ${lab.map((value) => fmt.fixed(value, 1)).join(", ")}`,
    ),
  });
  return plot({
    x: { label: names[across] },
    y: { label: names[up], grid: false },
    aspect: up === 0 ? null : 1,
    height,
    marks: [mark],
  });
}

export function mapChart(points, partition, { own, moving }) {
  if (!isChips(points)) {
    const view = (title, axes) => ({
      title,
      chart: plane(points, partition, axes, { own, moving, height: 340 }),
    });
    return facets([view("From above", [1, 2]), view("From the side", [1, 0])]);
  }
  const { labels, colors } = partition;
  const names = Object.fromEntries(labels.map((label) => [label, String(label)]));
  return munsellGrid({
    chips: points,
    labels,
    colors: own ? undefined : colors,
    names,
    legend: false,
    tips: (index) => `Category ${names[labels[index]]}`,
  });
}

export function solidChart(points, { labels, colors, categories = [] }, { own, moving, turn, tilt }) {
  const shown = sample(points, labels, moving).map(({ lab, hex, munsell, label }) => ({
    lab,
    hex: own ? hex : colors[label],
    tip: `${munsell ? `${munsell} · ` : ""}category ${label}`,
  }));
  const centers = categories.map(({ label, centroid, hex }) => ({
    lab: centroid,
    hex,
    name: String(label),
  }));
  return labSolid({ points: shown, bounds: points, centers, turn, tilt });
}

export function convergenceChart(trace, workUnit, optimum) {
  const [x, y] = ["work", "w"].map((key) => trace.map((step) => step[key]));
  const levels = [...y, optimum ?? y[0]];
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const room = (high - low) * 0.08 || 1;
  return plot({
    x: { label: workUnit, type: "log", domain: [1, Math.max(10, ...x)] },
    y: { label: "Best W so far", domain: [low - room, high + room] },
    height: solidHeight,
    marks: [
      optimum && ruleY({ y: optimum, dash: "3 3", text: "optimum" }),
      line({ x, y, step: true, name: "W" }),
      trace.length < 60 &&
        dots({
          x,
          y,
          r: 3,
          tips: trace.map(({ work, w }) => `W ${fmt.fixed(w, 2)} after ${fmt.integer(work)}`),
        }),
    ],
  });
}

export const rankName = (rank) => (rank ? `Runner-up ${rank}` : "The best");

export function rivalsChart(points, best) {
  function panel({ w, labels, categories, moved }, rank) {
    const colors = colorsOf(categories);
    return {
      title: `${rankName(rank)}: W ${rank ? `${fmt.signed(w - best.w, 2)}, ${fmt.count(moved, isChips(points) ? "chip" : "point")} moved` : fmt.fixed(w, 2)}`,
      chart: isChips(points)
        ? munsellGrid({ chips: points, labels, colors, compact: true })
        : plane(points, { labels, colors }, [1, 2], { moving: true, height: 240 }),
    };
  }
  return facets([best, ...best.runners_up].map(panel), { minWidth: isChips(points) ? 300 : 240 });
}
