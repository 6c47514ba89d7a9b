// Draws a partition at any stage: stored, still being searched for, or finished.

import {
  card,
  columns,
  exportMenu,
  figure,
  fmt,
  h,
  notice,
  segmented,
  select,
  setChildren,
  stats,
  swatch,
  table,
  toolbar,
} from "../../ui/index.js";
import { isBelow } from "../optima/bounds.js";
import { partitionId } from "../languages/ids.js";
import { languageLinks } from "./links.js";
import { labSolid, makeRotatable, MOST_POINTS } from "./solid.js";

export const DISPLAY_DEFAULTS = { rank: 0, paint: "category", layout: "auto", turn: 25, tilt: 20 };

const TRUSTED_CHAINS = 3;
// Beyond this many colors, the map shows sections through them.
const MOST_TILES = 3000;

const PAINTS = [
  { value: "category", label: "By category" },
  { value: "own", label: "Own colors" },
];
const LAYOUTS = [
  { value: "auto", label: "Automatic" },
  { value: "slices", label: "Lightness slices" },
  { value: "strip", label: "Hue strip" },
];

// The rank of the partition that PAM or cross-entropy would itself choose.
const OWN_CHOICE = -1;

export const chosenOf = (found, rank) =>
  (rank === OWN_CHOICE ? found.own_choice : found.runners_up?.[rank - 1]) ?? found;

/** The partitions of a result, as options. An earlier version's PAM and cross-entropy led with their own choice. */
const ranks = ({ runners_up: others, own_choice: own }, method) => [
  { value: 0, label: (others && !own && method.own) || "The best" },
  ...(others ?? []).map((_, index) => ({ value: index + 1, label: `Runner-up ${index + 1}` })),
  ...(own ? [{ value: OWN_CHOICE, label: method.own }] : []),
];

const colorsOf = ({ colors, categories }) => colors ?? categories.map(({ hex }) => hex);

function summary({ w, s, d, labels }, { k, optimum, stage }) {
  // W grows with the square of the colors' number or weight, so it can be of any size.
  const digits = w >= 1e6 ? 0 : w > 0 && w < 1 ? 4 - Math.floor(Math.log10(w)) : 2;
  const printed = (value) => (w >= 1e9 ? value.toExponential(6) : fmt.fixed(value, digits));
  const used = new Set(labels).size;
  const standing = isBelow(w, optimum)
    ? `${fmt.number(optimum - w)} below the optimum`
    : "the proved optimum";
  return stats([
    {
      label: "Well-formedness, W",
      value: printed(w),
      note: stage === "live" ? "the best so far" : optimum && standing,
    },
    s !== undefined && {
      label: "Similarity within, S",
      value: printed(s),
      note: "over pairs in one category",
    },
    d !== undefined && { label: "Dissimilarity across, D", value: printed(d), note: "over all other pairs" },
    { label: "Categories used", value: used, note: `of at most ${k}` },
  ]);
}

function categoryTable(categories, chips, source) {
  const coordinate = (label, index) => ({
    label,
    value: ({ centroid }) => centroid[index],
    format: (value) => fmt.fixed(value, 1),
  });
  const fields = [
    {
      label: "Category",
      key: "label",
      numeric: false,
      render: ({ label, hex }) => [swatch(hex), String(label)],
    },
    { label: "Size", key: "size" },
    ...["L*", "a*", "b*"].map(coordinate),
    {
      label: "Nearest WCS chip",
      value: ({ nearest_chip: chip }) => `${chips[chip - 1].munsell} (chip ${chip})`,
      numeric: false,
    },
  ];
  return card(
    { title: "Categories and their centroids", actions: source.result && exportMenu(source) },
    table({ caption: "Categories", columns: fields, rows: categories }),
  );
}

function reached({ trace, chains_agreeing: agreeing }, workUnit) {
  const last = trace.at(-1);
  return (
    last &&
    `${workUnit}: ${fmt.integer(last.work)} in all. The best was first reached after ${fmt.integer(trace.find(({ w }) => w === last.w).work)}${agreeing ? `, and by ${agreeing} of the 4 independent chains` : ""}.`
  );
}

/** `proof` is the element that goes under the map. */
export function createDisplay(state, chips, proof) {
  const rank = select({ label: "Partition", options: [], ...state.bind("rank") });
  const layout = select({ label: "Layout", options: LAYOUTS, ...state.bind("layout") });
  const links = h("div", { class: "row push" });
  const map = figure({
    name: "map",
    controls: toolbar(
      segmented({ label: "Paint", options: PAINTS, ...state.bind("paint") }),
      layout,
      rank,
      links,
    ),
  });
  const solid = figure({ title: "In CIELAB" });
  const convergence = figure({ title: "Convergence", name: "convergence", table: "trace" });
  const rivals = figure({
    title: "Runners-up",
    name: "runners-up",
    caption:
      "The next best partitions that the search met and that differ, from the best and from each other, on a tenth of the colors or more. Choose one under the map to see it in full.",
  });
  const pair = columns();
  let [shown, latest] = [null, {}];

  function drawSolid(moving = false) {
    const { points, partition, result, labels, stage } = shown;
    solid.show({
      result,
      table: labels,
      caption: [
        points.length > MOST_POINTS && "It shows a sample of the colors. ",
        "Drag or use the arrow keys to turn it.",
        partition.categories && " Numbers mark centroids.",
      ],
      chart: labSolid(points, partition, { ...state.values, moving: moving || stage === "live" }),
    });
  }

  makeRotatable(
    solid.querySelector(".chart"),
    () => state.values,
    ({ turn, tilt }, moving) => {
      state.set({ turn, tilt });
      drawSolid(moving);
    },
  );

  /** `stage` is "stored", "live" or "done"; `found` is the stored optimum, the job's progress or its result. */
  return function draw(found, about) {
    const { k, stage, optimum, method } = about;
    const points = found.points ?? (about.onChips || stage === "done" ? chips : null);
    const result = stage === "done" ? found : undefined;
    // A running search of many colors reports only some of them.
    const { stride = 1 } = found;
    const sampled = ({ labels }) => labels.filter((_, index) => index % stride === 0);
    const progress = {
      method: method.value,
      points: found.points,
      white: found.white,
      labels: sampled(found),
      colors: colorsOf(found),
      trace: found.trace,
    };
    const drawn = result
      ? { result, kind: null, sources: null }
      : { result: progress, kind: "SearchProgress", sources: [] };
    // Paint, layout and rank change only the map and the solid.
    const isNew = found !== latest.found || optimum !== latest.optimum;
    latest = { found, optimum };
    if (isNew) convergence.show({ ...drawn, options: { optimum }, caption: reached(found, method.work) });
    setChildren(pair, points && solid, convergence);
    // A search that an earlier version cancelled kept no colors.
    if (!points) return [summary(found, about), pair];
    const others = result?.runners_up ?? [];
    const chosen = chosenOf(found, state.values.rank);
    const place = chosen === found ? 0 : state.values.rank;
    const offered = ranks(found, method);
    const { label } = offered.find(({ value }) => value === place);
    // The result's table of labels leads with the best partition's.
    const labels = place ? undefined : "labels";
    const partition = { ...chosen, colors: colorsOf(chosen) };
    const { paint } = state.values;
    const isChips = points === chips;
    const what = about.colors ?? fmt.count(found.labels.length, "color");
    const options = isChips ? { paint } : { paint, layout: state.values.layout };
    const best = optimum && !isBelow(found.w, optimum) ? "Best partition of" : "Best found for";
    layout.hidden = isChips;

    shown = { points, partition: { ...partition, labels: sampled(partition) }, result, labels, stage };
    rank.setOptions(offered);
    rank.setValue(place);
    setChildren(links, isChips && languageLinks(partitionId(partition.labels), about.scoring));
    map.show({
      ...drawn,
      table: labels,
      options: { ...options, ...(place === OWN_CHOICE ? { own_choice: true } : place && { rank: place }) },
      title: `${label === "The best" ? best : `${label} for`} ${what}, k = ${k}`,
      caption: [
        label === method.own && `Of all the starts, this one has ${method.criterion}. `,
        isChips && "Hue runs across and lightness down, with the neutrals at left. ",
        stride > 1 && `The search is unfinished, so the map and its CSV have one color in ${stride}. `,
        points.length > MOST_TILES &&
          "Each square shows the color nearest to its center; the numbers and the CSV are for all the colors. ",
        found.weights && "The colors count in W, and in the centroids, by their weights. ",
        paint !== "own" && "Each category has the color of the WCS chip nearest its centroid.",
      ],
    });
    drawSolid();
    if (isNew && others.length)
      rivals.show({
        result,
        sources: [
          { label: "scores", result, table: "runners_up" },
          { label: "labels", result, table: "labels" },
        ],
      });

    return [
      result?.stopped_by === "time_limit" &&
        notice(
          "warning",
          "The time limit stopped this search early, so another run may give another result.",
        ),
      !place &&
        result?.chains_agreeing > 0 &&
        result.chains_agreeing < TRUSTED_CHAINS &&
        (optimum === undefined || isBelow(found.w, optimum)) &&
        notice(
          "warning",
          `Only ${result.chains_agreeing} of the search's 4 independent chains reached this W, so a better partition may exist. Give it more starts, or see “Is it the optimum?” below.`,
        ),
      summary(partition, about),
      map,
      proof,
      pair,
      others.length > 0 && rivals,
      partition.categories &&
        categoryTable(partition.categories, chips, {
          result,
          ...(place
            ? {
                sources: [{ label: "every runner-up", result, table: "other_categories" }],
                name: "categories of",
              }
            : { table: "categories" }),
        }),
    ];
  };
}
