// The test of two groups against each other.

import { api } from "../../api.js";
import { card, chartBox, exportMenu, fmt, h, stats } from "../../ui/index.js";

const CANNOT_TEST = 409;
const TITLE = "Interaction of group and set";

const ALPHA = 0.05;

const points = (share) => fmt.signed(100 * share, 1);

/** The test, or the server's reason why there is none yet. */
export const fetchInteraction = (path, query, signal) =>
  api.get(`${path}/interaction`, query, { signal }).catch((error) => {
    if (error.status !== CANNOT_TEST) throw error;
    return { reason: error.message };
  });

function finding(test, first, second) {
  if (test.p === null) return "There is no test yet: everyone in one of the groups has the same score.";
  if (test.p >= ALPHA)
    return "These answers do not show that each group finds a different set easier. A difference without that crossover can come from sensitivity, attention or memory alone.";
  const [own, other] =
    test.first_contrast > 0 ? [test.first_set, test.second_set] : [test.second_set, test.first_set];
  return `The groups cross over: “${own}” is easier for ${first}, and “${other}” for ${second}.`;
}

export function interactionCard(test, [first, second]) {
  if (test.reason) return card(TITLE, h("p", { class: "muted" }, test.reason));
  const group = (label, side) => ({
    label,
    value: `${points(test[`${side}_contrast`])} points`,
    note: `90% interval ${points(test[`${side}_low`])} to ${points(test[`${side}_high`])}; ${fmt.count(test[`${side}_participants`], "participant")}`,
  });
  const chart = { result: test, name: "contrasts" };
  return card(
    { title: TITLE, actions: [exportMenu({ result: test, name: "interaction", chart })] },
    stats([
      group(first, "first"),
      group(second, "second"),
      {
        label: "Difference",
        value: `${points(test.effect)} points`,
        note: `95% interval ${points(test.effect_low)} to ${points(test.effect_high)}`,
      },
      test.p !== null && {
        label: "p for a crossover",
        value: fmt.p(test.p),
        note: `t(${test.df}) = ${fmt.fixed(test.t, 2)} in the less clear group`,
      },
    ]),
    chartBox(chart, "Each group’s contrast"),
    h("p", finding(test, first, second)),
    h(
      "p",
      { class: "hint" },
      `Each participant’s percent correct on “${test.first_set}” less that on “${test.second_set}”. `,
      "Gail and Simon’s test of a qualitative interaction is significant at 5% when the two 90% intervals lie on opposite sides of zero. ",
      "This is the test that a designed study’s sample size is for.",
    ),
  );
}
