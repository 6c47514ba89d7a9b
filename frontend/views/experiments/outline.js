// What a design comes to: shown while it is set up, and again beside its answers.

import { card, columns, figure, fmt, h, notice, stats, swatch, table } from "../../ui/index.js";

const TASKS = {
  reconstruction: "Reconstruction",
  choice: "2AFC",
  rating: "Goodness",
  debriefing: "Debriefing",
};

export const outlineNotes = ({ notes }) => notes.map(({ level, text }) => notice(level, h("p", text)));

export const outlineStats = (outline) =>
  stats([
    { label: "Trials", value: fmt.integer(outline.trials), note: "for each participant" },
    { label: "Length", value: `${Math.ceil(outline.minutes)} min`, note: "roughly" },
    { label: "Block orders", value: outline.orders, note: "assigned in turn" },
    outline.hues.length > 0 && {
      label: "Value / chroma",
      value: `${outline.value} / ${outline.chroma}`,
      note: `${outline.hues.length} hues`,
    },
  ]);

function timing({ task, delay_ms }, design) {
  if (task === "debriefing") return "–";
  return delay_ms
    ? `${fmt.integer(design.stimulus_ms)} ms, then ${fmt.integer(delay_ms)} ms delay`
    : "stays on screen";
}

const blockTable = (design, { blocks }) =>
  table({
    caption: "Blocks",
    rows: blocks,
    columns: [
      { label: "Block", render: ({ task, condition }) => [`${TASKS[task]}: `, h("bdi", condition)] },
      { label: "Target", render: (block) => timing(block, design) },
      { label: "Trials", key: "trials", sortable: false },
    ],
  });

const pairTable = (design, { pairs }) =>
  table({
    caption: "2AFC pairs",
    pageSize: 20,
    rows: pairs.map((colors, index) => ({ colors, number: index + 1, set: design.pairs[index][2] })),
    columns: [
      { label: "Pair", key: "number" },
      ...["First", "Second"].map((label, side) => ({
        label,
        render: ({ colors }) =>
          h("span", { class: "nowrap" }, swatch(colors[side].hex), " ", colors[side].munsell),
      })),
      design.pairs.some((pair) => pair[2]) && { label: "Set", key: "set" },
    ],
  });

/** Give the same `wheel` each time, and it stays on the page while a new one is drawn. */
export function outlineCards({ design, outline }, wheel = figure()) {
  const stimuli =
    outline.hues.length > 0 &&
    wheel.show({
      title: "Stimuli",
      result: outline,
      kind: "ExperimentOutline",
      name: "wheel",
      sources: [],
      caption:
        `${outline.wheel.length} steps, which are ${outline.distinct_colors} different colors on an 8-bit ` +
        "screen. Dots mark the targets; crosses, any hue outside sRGB.",
    });
  return columns(
    stimuli,
    card("Blocks, in the first participant’s order", blockTable(design, outline)),
    outline.pairs.length > 0 && card("2AFC pairs", pairTable(design, outline)),
  );
}
