// The 330 chips as the World Color Survey lays them out: rows A to J, neutrals at left, then 40 hue columns.

import { s } from "../ui/dom.js";
import { withLegend } from "./legend.js";
import { INK, inkOn, MUTED } from "./palette.js";
import { defined } from "./scales.js";
import { box, haloText, round, svgRoot, svgText, symbol, textWidth } from "./svg.js";

const ROWS = "ABCDEFGHIJ";
const HUES = 40;
const NEUTRAL_GAP = 0.5;
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
// The keyboard's place outlives a redraw, since choosing a chip usually causes one.
let cursor = [4, 1];

const rowOf = (chip) => (typeof chip.row === "string" ? ROWS.indexOf(chip.row) : chip.row);

function layOut(chips, width, compact) {
  const [left, top] = compact ? [1, 1] : [14, 16];
  const size = (width - left - 2) / (HUES + 1 + NEUTRAL_GAP);
  const indices = new Map(chips.map((chip, index) => [`${rowOf(chip)} ${chip.column}`, index]));
  const corner = (row, column) => [left + (column + (column ? NEUTRAL_GAP : 0)) * size, top + row * size];
  return {
    size,
    corner,

    edges: (row, column) =>
      [...corner(row, column), ...corner(row, column).map((edge) => edge + size)].map(round),
    height: top + ROWS.length * size + 2,
    at: (row, column) => indices.get(`${row} ${column}`),
    center: (index) => corner(rowOf(chips[index]), chips[index].column).map((edge) => edge + size / 2),
  };
}

function axes(chips, { size, corner, at }) {
  const text = (x, y, label) =>
    svgText(x, y, label, { "font-size": Math.min(10, size + 0.5), "text-anchor": "middle", fill: MUTED });
  const columns = Array.from({ length: HUES + 1 }, (_, column) => column);
  return [
    [...ROWS].map((letter, row) => text(5, corner(row, 0)[1] + size / 2, letter)),
    columns
      .filter((column) => size >= 15 || column % 5 === 0)
      .map((column) =>
        text(corner(0, column)[0] + size / 2, column ? corner(1, 0)[1] - 7 : 8, String(column)),
      ),
    columns
      .filter((column) => column % 4 === 2)
      .map((column) =>
        text(
          corner(0, column)[0] + size / 2,
          corner(9, 0)[1] + Math.min(9, size * 0.7),
          chips[at(4, column)].munsell.split(" ")[0],
        ),
      ),
  ];
}

/** The edges between chips of different categories. Hue wraps around, so columns 1 and 40 are neighbors.
 * Where the fills do not show the categories, the line is `cased` in white to stand out on dark chips too. */
function outlines(chips, labels, cased, { size, edges, at }) {
  const borders = chips.flatMap((chip, index) => {
    const [row, { column }] = [rowOf(chip), chip];
    const [left, top, right, bottom] = edges(row, column);
    const differs = (other) => other !== undefined && (labels[other] ?? null) !== (labels[index] ?? null);
    return [
      differs(at(row + 1, column)) && `M${left} ${bottom}H${right}`,
      column > 0 && differs(at(row, (column % HUES) + 1)) && `M${right} ${top}V${bottom}`,
      column === 1 && differs(at(row, HUES)) && `M${left} ${top}V${bottom}`,
    ];
  });
  const line = {
    d: borders.filter(Boolean).join(""),
    fill: "none",
    "stroke-linecap": "square",
    "shape-rendering": "crispEdges",
    "pointer-events": "none",
  };
  const weight = size >= 12 ? 2 : 1;
  return [
    cased && s("path", { ...line, stroke: "#fff", "stroke-width": weight + 2, opacity: 0.8 }),
    s("path", { ...line, stroke: INK, "stroke-width": weight }),
  ];
}

/** Each category's name, deep inside it and clear of marks if it can be. A name with no room is left to the legend. */
function nameTags(chips, labels, names, marks, fillOf, { size, at, center }) {
  const fontSize = Math.min(12, Math.max(9, size * 0.62));
  const marked = new Set(marks.map(({ index }) => index));
  const [spans, best] = [new Map(), new Map()];
  chips.forEach(({ column, ...chip }, index) => {
    const [label, row] = [labels[index], rowOf(chip)];
    if (!defined(label) || !defined(names[label])) return;
    // The name would start on this chip and take `span` of them. The neutrals do not join the hues.
    if (!spans.has(label)) spans.set(label, Math.ceil((textWidth(names[label], fontSize) * 1.08 + 1) / size));
    const span = spans.get(label);
    const inside = (down, across) =>
      (across === 0 || (column > 0 && column + across > 0)) &&
      labels[at(row + down, column + across)] === label;
    const under = Array.from({ length: span }, (_, step) => step);
    if (!under.every((step) => inside(0, step))) return;
    function room(holds) {
      let steps = 1;
      while (holds(steps) && holds(-steps)) steps++;
      return steps;
    }
    const sideways = room((steps) => inside(0, steps > 0 ? span - 1 + steps : steps));
    const upright = room((steps) => under.every((step) => inside(steps, step)));
    const depth =
      (sideways * upright) / (under.some((step) => marked.has(at(row, column + step))) ? 1000 : 1);
    if (depth > (best.get(label)?.depth ?? 0))
      best.set(label, { depth, index, shift: ((span - 1) * size) / 2 });
  });
  return [...best].map(([label, { index, shift }]) => {
    const [[x, y], fill] = [center(index), fillOf(index)];
    const props = {
      "font-size": round(fontSize),
      "font-weight": "bold",
      "text-anchor": "middle",
      fill: inkOn(fill),
    };
    return haloText(x + shift, y, String(names[label]), props, fill);
  });
}

/** One shape for each paint. It is quicker to draw than a square for each chip, and leaves no seams in a PDF. */
function patches(chips, fillOf, opacity, { edges }) {
  const square = (chip) => {
    const [left, top, right, bottom] = edges(rowOf(chip), chip.column);
    return `M${left} ${top}H${right}V${bottom}H${left}Z`;
  };
  const opacityOf = (index) => round(opacity?.[index] ?? 1);
  const painted = [...chips.keys()].filter(opacityOf);
  return [...Map.groupBy(painted, (index) => `${fillOf(index)} ${opacityOf(index)}`).values()].map(
    (members) =>
      s("path", {
        d: members.map((index) => square(chips[index])).join(""),
        fill: fillOf(members[0]),
        "fill-opacity": opacity && opacityOf(members[0]),
      }),
  );
}

function chipMark({ index, shape = "dot", color }, fill, { size, center }) {
  const ink = color ?? inkOn(fill);
  const paint =
    shape === "ring" ? { fill: "none", stroke: ink, "stroke-width": Math.max(1, size / 12) } : { fill: ink };
  return symbol(
    shape,
    ...center(index),
    round(size * (shape === "dot" ? 0.16 : shape === "ring" ? 0.3 : 0.24)),
    { ...paint, "pointer-events": "none" },
  );
}

/** Makes the chips one stop for the keyboard: arrows move a frame, Enter or Space chooses. */
function keyboardCursor(describe, onChip, { size, corner, at }) {
  const frame = box(0, 0, size, size, { class: "chip-cursor", fill: "none", "pointer-events": "none" });
  const group = s("g", { tabindex: 0, role: "button", class: "chip-keys", "data-screen-only": true }, frame);
  function moveTo(place) {
    if (at(...place) === undefined) return;
    cursor = place;
    frame.setAttribute("transform", `translate(${corner(...place).join(" ")})`);
    group.ariaLabel = `${describe(at(...place))}. Arrow keys move, Enter chooses.`;
  }
  group.addEventListener("keydown", (event) => {
    if (event.key in MOVES) moveTo(cursor.map((place, axis) => place + MOVES[event.key][axis]));
    else if (event.key === "Enter" || event.key === " ") onChip(at(...cursor));
    else return;
    event.preventDefault();
  });
  moveTo(cursor);
  return group;
}

export function munsellGrid({
  chips,
  labels,
  colors,
  names,
  fills,
  opacity,
  marks = [],
  tips,
  overlay,
  onChip,
  compact = false,
  legend = !compact,
}) {
  const unnamed = (index) => labels && !defined(labels[index]);
  const fillOf = (index) =>
    fills
      ? (fills[index] ?? "#ffffff")
      : unnamed(index)
        ? "#ffffff"
        : (colors?.[labels?.[index]] ?? chips[index].hex);
  function describe(index) {
    const chip = chips[index];
    const about = tips ? tips(index) : unnamed(index) ? "unnamed" : names?.[labels?.[index]];
    return [`${ROWS[rowOf(chip)]}${chip.column} · ${chip.munsell} · chip ${chip.number}`, about]
      .filter(Boolean)
      .join("\n");
  }

  function chart(width) {
    const grid = layOut(chips, width, compact);
    const { size, edges, center } = grid;
    // Where chips share their paint, their own squares are only for the pointer.
    const merged = compact || (colors && !fills);
    function cell(chip, index) {
      const square = box(...edges(rowOf(chip), chip.column), {
        ...(!merged && { fill: fillOf(index), "fill-opacity": opacity?.[index] }),
        "data-tip": compact ? null : describe(index),
      });
      if (onChip) {
        square.onpointerdown = (event) => event.button === 0 && onChip(index, event);
        square.onpointerenter = (event) => event.buttons === 1 && onChip(index, event);
      }
      return square;
    }
    const unseen = { fill: "none", "pointer-events": "all", "data-screen-only": true };
    const cells = merged
      ? [patches(chips, fillOf, opacity, grid), (!compact || onChip) && s("g", unseen, chips.map(cell))]
      : chips.map(cell);
    const crossed = chips
      .map((_, index) => unnamed(index) && { index, shape: "cross", color: "#b0b0b0" })
      .filter(Boolean);
    const border = (from, to) =>
      box(...edges(...from).slice(0, 2), ...edges(...to).slice(2), {
        fill: "none",
        stroke: "#8c8c8c",
        "shape-rendering": "crispEdges",
      });
    const svg = svgRoot(
      width,
      grid.height + (compact ? 0 : Math.max(0, 12 - size)),
      s("g", { "shape-rendering": "crispEdges", cursor: onChip ? "pointer" : null }, cells),
      border([0, 0], [9, 0]),
      border([1, 1], [8, HUES]),
      !compact && axes(chips, grid),
      labels && outlines(chips, labels, !colors || fills, grid),
      [...crossed, ...marks].map((mark) => chipMark(mark, fillOf(mark.index), grid)),
      labels && names && !compact && nameTags(chips, labels, names, marks, fillOf, grid),
      overlay?.({ center, size }),
      onChip && keyboardCursor(describe, onChip, grid),
    );
    svg.ariaLabel = "The Munsell grid, with hue across and lightness down";
    return svg;
  }

  const used =
    labels && names && colors && !fills ? [...new Set(labels.filter(defined))].sort((a, b) => a - b) : [];
  const entries = used.map((label) => ({ label: names[label], color: colors[label] }));
  if (labels?.some((label) => !defined(label)))
    entries.push({ label: "unnamed", symbol: "cross", color: "#b0b0b0" });
  return withLegend(chart, Array.isArray(legend) ? legend : legend ? entries : [], { below: true });
}
