// The designed study, simulated many times.

import { button, card, exportMenu, figure, fmt, h, notice, section, table } from "../../ui/index.js";
import { whyNoSampleSize } from "./pairs.js";
import { DESIGN_KEYS, requestOf } from "./settings.js";
import { simulation } from "./simulation.js";

function draw(result) {
  if (result.no_sample_size) return notice("info", h("p", `No sample size. ${whyNoSampleSize(result)}`));
  const { simulations, subjects } = result.provenance.request;
  const orMore = (count, most) => (count === null ? `over ${most}` : fmt.integer(count));
  const current = result.test === "crossover";
  const same = `With the same language in both groups${current ? ", and half the memory SD in one" : ""}`;
  return [
    !current &&
      notice(
        "warning",
        h(
          "p",
          "Version 0.1.0 ran this simulation, for other pairs and a test that is no longer used, and from mode maps if it had no single answers. Its group sizes are too small: do not plan a study on them.",
        ),
      ),
    figure({
      result,
      table: "cells",
      title: "Simulated power",
      caption: `${fmt.integer(simulations)} simulated studies for each point. ${same}, ${fmt.percent(result.false_positive_rate, 1)} were significant.`,
      name: "power",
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

/** `offer(possible)` says whether the design on the page can be simulated. A stored job opens either way. */
export function powerSection(view, state) {
  const request = () => ({ kind: "power", ...requestOf(state.values) });
  const { results, run } = simulation(view, state, { keys: DESIGN_KEYS, request, draw });
  const start = button("Simulate the study", run, { kind: "primary", disabled: true });
  const needs = h("p", { class: "hint", hidden: true }, "Like the sample size, this takes single answers.");
  const element = section(
    "Check it by simulation",
    "The sample size above uses the noncentral t distribution. Simulate the whole study to confirm it, and to trade subjects against trials.",
    h("div", start),
    needs,
    results,
  );
  function offer(possible) {
    start.disabled = !possible;
    needs.hidden = possible;
  }
  return { element, offer };
}
