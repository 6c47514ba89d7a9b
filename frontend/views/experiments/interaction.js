// The test of two groups against each other.

import { api } from "../../api.js";
import { card, exportMenu, fmt, h, stats } from "../../ui/index.js";

const CANNOT_TEST = 409;
const TITLE = "Interaction of group and set";

const points = (share) => fmt.signed(100 * share, 1);

/** The test, or the server's reason why there is none yet. */
export const fetchInteraction = (path, query, signal) =>
  api.get(`${path}/interaction`, query, { signal }).catch((error) => {
    if (error.status !== CANNOT_TEST) throw error;
    return { reason: error.message };
  });

export function interactionCard(test, [first, second]) {
  if (test.reason) return card(TITLE, h("p", { class: "muted" }, test.reason));
  const group = (label, contrast, participants) => ({
    label,
    value: `${points(contrast)} points`,
    note: fmt.count(participants, "participant"),
  });
  return card(
    { title: TITLE, actions: [exportMenu({ result: test, name: "interaction" })] },
    stats([
      group(first, test.first_contrast, test.first_participants),
      group(second, test.second_contrast, test.second_participants),
      {
        label: "Difference",
        value: `${points(test.effect)} points`,
        note: `95% interval ${points(test.effect_low)} to ${points(test.effect_high)}`,
      },
      test.t !== null && {
        label: "p, two-sided",
        value: fmt.p(test.p),
        note: `t(${test.df}) = ${fmt.fixed(test.t, 2)}, d = ${fmt.fixed(test.effect_size, 2)}`,
      },
    ]),
    h(
      "p",
      { class: "hint" },
      `Each participant’s percent correct on “${test.first_set}” less that on “${test.second_set}”. `,
      "This is the test that Design’s sample size is for.",
    ),
  );
}
