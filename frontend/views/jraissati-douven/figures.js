// The paper's ten figures, redrawn.

import {
  DASHES,
  dots,
  facets,
  INK,
  line,
  munsellGrid,
  plot,
  ruleX,
  ruleY,
  SHAPES,
  stacked,
} from "../../charts/index.js";
import { figure, fmt } from "../../ui/index.js";
import { formatW, INDICES } from "../languages/indices.js";
import { mapChart } from "../languages/maps.js";
import { leftToRight, ROTATION_AXIS } from "../languages/rotation.js";

const LAB_AXES = ["L*", "a*", "b*"];

export const chipsFigure = (chips, result) =>
  figure().show({
    title: "Fig 1. The 330 Munsell chips",
    result,
    table: "chips",
    chart: munsellGrid({ chips }),
    caption: "Chips outside sRGB are clipped to fit a screen.",
  });

function projection(points, across, up, height) {
  const depth = 3 - across - up;
  // Far chips first, so that near ones cover them. Blue is the negative end of b*.
  const toward = depth === 2 ? -1 : 1;
  const drawn = points.toSorted((a, b) => toward * (a.lab[depth] - b.lab[depth]));
  return plot({
    aspect: 1,
    height,
    x: { label: LAB_AXES[across] },
    y: { label: LAB_AXES[up], ...(up === 0 && { ticks: [0, 50, 100] }) },
    marks: [
      dots({
        x: drawn.map(({ lab }) => lab[across]),
        y: drawn.map(({ lab }) => lab[up]),
        color: drawn.map(({ hex }) => hex),
        tips: drawn.map(({ number }) => `Chip ${number}`),
      }),
    ],
  });
}

export const spaceFigure = (result) =>
  figure().show({
    title: "Fig 2. The chips in CIELAB",
    result,
    table: "chips",
    chart: facets(
      [
        { title: "From above", chart: projection(result.chips, 1, 2, 440) },
        {
          title: "From the blue side, and from the red",
          chart: stacked(projection(result.chips, 1, 0, 216), projection(result.chips, 2, 0, 216)),
        },
      ],
      { minWidth: 300 },
    ),
    caption: "The solid is irregular: it reaches far out at yellow and red, and little at blue-green.",
  });

export function mapsFigure(chips, result, number, title, caption) {
  const panels = result[`figure${number}`];
  const legend = panels.length > 1 ? { legend: false } : {};
  return figure().show({
    title: `Fig ${number}. ${title}`,
    result,
    table: `figure${number}`,
    caption,
    chart: facets(
      panels.map((map) => ({
        title: `${map.name} · W = ${formatW(map.w)}`,
        chart: mapChart(chips, map, legend),
      })),
      { minWidth: 300, columns: panels.length === 3 ? 3 : 2 },
    ),
  });
}

export function rotationsFigure(result) {
  const panels = result.figure8.map(({ name, shifts, w }, index) => {
    const [x, y] = leftToRight(shifts, w);
    const { best_shift } = index ? result.table2[index - 1] : result.french;
    return {
      title: name,
      chart: plot({
        height: 145,
        x: { label: "Rotation (columns)", domain: ROTATION_AXIS.domain, ticks: [-20, 0, 20] },
        y: { label: "W", format: fmt.integer },
        marks: [
          ruleX({ x: 0, dash: "2 3" }),
          line({ x, y, width: 1.25 }),
          dots({ x: [best_shift], y: [w[shifts.indexOf(best_shift)]], color: INK, hollow: best_shift !== 0 }),
        ],
      }),
    };
  });
  return figure().show({
    title: "Fig 8. W at the 40 rotations",
    result,
    table: "figure8",
    chart: facets(panels, { minWidth: 160 }),
    caption: `${result.french.name}, then the six-term languages. The dot is the peak: filled if the map is best unrotated, hollow if not.`,
  });
}

export function trendFigure(result) {
  const { figure10: rows, trends } = result;
  const x = rows.map(({ k }) => k);
  const series = Object.entries(INDICES).flatMap(([index, { short: label }], place) => {
    const y = rows.map((row) => row[index]);
    return [
      line({ x, y, label, dash: DASHES[place % DASHES.length], width: 1.5 }),
      dots({ x, y, label, shape: SHAPES[place % SHAPES.length], hollow: place >= SHAPES.length }),
    ];
  });
  return figure().show({
    title: "Fig 10. Random clusterings closer to the solution than the languages are",
    result,
    table: "figure10",
    chart: plot({
      height: 300,
      x: {
        label: "Number of categories (and of WCS languages with as many terms)",
        ticks: rows.map(({ k, languages }) => ({ value: k, label: `${k} (${languages})` })),
      },
      y: { label: "Random clusterings, of 1,000", domain: [0, 1000] },
      marks: [ruleY({ y: 500, dash: "2 3", text: "chance" }), series],
    }),
    caption: [
      "The paper finds little change from 6 to 9 and a jump at 10. Maps with unnamed chips are left out. ",
      trends.map(
        ({ blocks, statistic, maximum, p }) =>
          `Page's test (blocks: ${blocks}): L = ${fmt.number(statistic, 4)} of at most ${maximum}, one-sided p = ${fmt.number(p, 2)}. `,
      ),
      "The indices measure the same partitions, so p counts every order of k with all six reordered together.",
    ],
  });
}
