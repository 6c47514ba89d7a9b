// The figures of the Discrimination page. A language is {preset, title, result}.

import { bars, custom, dots, facets, INK, plot, ruleX, ruleY, SERIES } from "../../charts/index.js";
import { fmt, s } from "../../ui/index.js";
import { CLASS_NAMES } from "../memory/charts.js";
import { column } from "../memory/parts.js";

const GROUPS = { across: "Across", good: "Good exemplar", poor: "Poor exemplar" };
const BASELINE = { label: "No categories", color: "#767676", shape: "diamond", hollow: true, r: 7 };
const PANEL = { height: 210, legend: false };

const groupsOf = (result) => result.groups.filter(({ group }) => group in GROUPS);
const names = (groups) => groups.map(({ group }) => GROUPS[group]);

export function matchedChart(languages) {
  function panel({ preset, title, result }) {
    const groups = groupsOf(result);
    const error = groups.map(({ group }) => preset.observed_se?.[group]);
    const marks = [
      bars({
        x: names(groups),
        y: column(groups, "observed"),
        error,
        color: "#c4c4c4",
        dodge: [0, 2],
        label: "Speakers (± SE)",
      }),
      bars({
        x: names(groups),
        y: column(groups, "range_matched"),
        color: SERIES[1],
        dodge: [1, 2],
        label: "Model, range-matched",
      }),
    ];
    return {
      title: result.mse === null ? title : `${title}: MSE ${fmt.fixed(result.mse, 5)}`,
      chart: plot({
        ...PANEL,
        x: { domain: Object.values(GROUPS) },
        y: { label: "Proportion correct", domain: [0.5, 0.9] },
        marks,
      }),
    };
  }
  return facets(languages.map(panel), { minWidth: 210, legend: true });
}

export function rawChart(languages) {
  const all = languages.flatMap(({ result }) =>
    groupsOf(result).flatMap((group) => [group.p_correct, group.p_baseline]),
  );
  const domain = [Math.min(0.5, ...all) - 0.005, Math.max(0.5, ...all) + 0.005];
  function panel({ title, result }) {
    const groups = groupsOf(result);
    const marks = [
      ruleY({ y: 0.5, dash: "3 3", label: "Chance" }),
      dots({ x: names(groups), y: column(groups, "p_baseline"), ...BASELINE }),
      dots({ x: names(groups), y: column(groups, "p_correct"), color: SERIES[1], r: 4, label: "Model" }),
    ];
    return {
      title,
      chart: plot({
        ...PANEL,
        x: { domain: Object.values(GROUPS) },
        y: { label: "Proportion correct", domain },
        marks,
      }),
    };
  }
  return facets(languages.map(panel), { minWidth: 210, legend: true });
}

export const stimulusName = (pair, role) => pair[`${role}_hue`] ?? fmt.number(pair[role], 4);

export function pairChart({ pairs }) {
  // Rows go by number, so that a pair given twice has two.
  const rows = pairs.map((_, index) => String(index));
  const name = (pair) => `${stimulusName(pair, "target")} – ${stimulusName(pair, "distractor")}`;
  const trials = pairs.flatMap((pair, index) => [
    { row: rows[index], p: pair.p_correct, kind: pair.pair_class, target: stimulusName(pair, "target") },
    {
      row: rows[index],
      p: pair.p_reversed,
      kind: pair.class_reversed,
      target: stimulusName(pair, "distractor"),
    },
  ]);
  const styles = {
    across: [INK, "square"],
    good: [SERIES[1], "circle"],
    poor: [SERIES[2], "triangle"],
    null: [INK, "circle"],
  };
  const byKind = [...Map.groupBy(trials, ({ kind }) => kind)].map(([kind, members]) =>
    dots({
      x: column(members, "p"),
      y: column(members, "row"),
      color: styles[kind][0],
      shape: styles[kind][1],
      r: 4.5,
      label: CLASS_NAMES[kind] ?? "Model",
      tips: members.map(({ target, p }) => `Target ${target}: ${fmt.fixed(p, 4)}`),
    }),
  );
  const links = custom(({ x, y }) =>
    pairs.map((pair, index) =>
      s("path", { d: `M${x(pair.p_correct)} ${y(rows[index])}H${x(pair.p_reversed)}`, stroke: "#b5b5b5" }),
    ),
  );
  return plot({
    x: { label: "Proportion correct, raw", grid: true },
    y: { domain: rows, format: (row) => name(pairs[row]) },
    marks: [
      ruleX({ x: 0.5, dash: "3 3", label: "Chance" }),
      links,
      dots({ x: column(pairs, "p_baseline"), y: rows, ...BASELINE }),
      byKind,
    ],
  });
}
