// The designed study, simulated many times.

import { DASHES, line, MUTED, plot, ruleY } from "../../charts/index.js";
import { button, card, exportMenu, figure, fmt, h, pane, section, table } from "../../ui/index.js";
import { DESIGN_KEYS, requestOf } from "./settings.js";

const LEAST_SHOWN = 16;

function powerChart({ cells, provenance }) {
  // Larger groups than the first that is all but sure to succeed would only add flat lines.
  const unsure = Math.max(
    LEAST_SHOWN,
    ...cells.filter((cell) => cell.power < 0.99).map((cell) => cell.subjects),
  );
  const last = Math.min(...cells.map((cell) => cell.subjects).filter((size) => size > unsure));
  const curves = [
    ...Map.groupBy(
      cells.filter((cell) => cell.subjects <= last),
      (cell) => cell.trials,
    ),
  ];
  const curve = (rows, key) => ({ x: rows.map((cell) => cell.subjects), y: rows.map((cell) => cell[key]) });
  const { power, alpha } = provenance.request;
  return plot({
    x: { label: "Subjects in each group", type: "log" },
    y: { label: "Share of studies that are significant", domain: [0, 1] },
    height: 320,
    marks: [
      ruleY({ y: [power, alpha], text: ["power wanted", `α = ${alpha}`], dash: DASHES[2] }),
      curves.map(([trials, rows], index) =>
        line({
          ...curve(rows, "power"),
          label: `${fmt.integer(trials)} trials`,
          dash: DASHES[index % DASHES.length],
        }),
      ),
      curves.map(([, rows]) =>
        line({
          ...curve(rows, "false_positive_rate"),
          label: "Same language in both groups",
          color: MUTED,
          width: 0.75,
        }),
      ),
    ],
  });
}

function draw(result) {
  const { simulations, subjects } = result.provenance.request;
  const orMore = (count, most) => (count === null ? `over ${most}` : fmt.integer(count));
  return [
    figure({
      result,
      table: "cells",
      title: "Simulated power",
      caption: `${fmt.integer(simulations)} simulated studies for each point. With the same language in both groups, ${fmt.percent(result.false_positive_rate, 1)} were significant.`,
      chart: powerChart(result),
    }),
    card(
      { title: "Subjects needed in each group", actions: [exportMenu({ result, table: "needed" })] },
      table({
        caption: "Subjects needed",
        rows: result.needed,
        columns: [
          { key: "repetitions", label: "Showings in each order" },
          { key: "trials", label: "Trials" },
          {
            label: "By simulation",
            numeric: true,
            render: (row) =>
              row.subjects === Math.min(...subjects)
                ? `${row.subjects} or fewer`
                : orMore(row.subjects, fmt.integer(Math.max(...subjects))),
          },
          { label: "By formula", numeric: true, render: (row) => orMore(row.expected_subjects, "a million") },
        ],
      }),
    ),
  ];
}

export function powerSection(view, state) {
  const results = pane(view);
  const simulate = () =>
    results.job({ kind: "power", ...requestOf(state.values) }, draw, {
      onSubmit: (job) => state.set({ job: job.id }),
    });
  let opening = true;
  state.watch(({ job }) => {
    if (opening && job) return results.job(job, draw);
    // A simulation of other settings would be taken for one of these.
    state.set({ job: "" });
    results.show();
  }, DESIGN_KEYS);
  opening = false;
  return section(
    "Check it by simulation",
    "The figures above use the noncentral t distribution. Simulate the whole study to confirm them, and to trade subjects against trials.",
    h("div", button("Simulate the study", simulate, { kind: "primary" })),
    results,
  );
}
