// A language's soft naming system above the optimal one.

import { figure, fmt, h, stats } from "../../ui/index.js";

const bits = ({ complexity, accuracy }) =>
  `Complexity ${fmt.fixed(complexity, 3)} bits, accuracy ${fmt.fixed(accuracy, 3)} bits.`;

function stopNote({ stopped_by, iterations }) {
  const after = fmt.count(iterations, "iteration");
  return stopped_by === "converged"
    ? `The solve converged after ${after}.`
    : `The solve stopped at its limit of ${after}.`;
}

const scoreTiles = (score) =>
  stats([
    {
      label: `Loss ε of ${score.name}`,
      value: `${fmt.fixed(score.epsilon, 3)} bits`,
      note: `at its fitted β = ${fmt.fixed(score.beta, 4)}`,
    },
    { label: "gNID", value: fmt.fixed(score.gnid, 3), note: "from the optimal system there; 0 is identical" },
    {
      label: "Communicative cost",
      value: `${fmt.fixed(score.cost, 3)} bits`,
      note: `${fmt.count(score.chips, "named chip")}`,
    },
  ]);

/** A function that draws a result. Its figures last from one result to the next. */
export function mapResults() {
  const own = figure({ name: "language-system", table: "language" });
  const best = figure({ name: "optimal-system" });
  return (result) => {
    const { optimal, language, score, job } = result;

    return [
      score && scoreTiles(score),
      score?.note && h("p", { class: "hint" }, `${score.name}: ${score.note}`),
      language &&
        own.show({
          result,
          title: score.name,
          caption: `${bits(language)} Its gNID from the system below is ${fmt.fixed(result.gnid, 3)}.`,
        }),
      best.show({
        result: job ?? result,
        table: job ? "systems" : "optimal",
        title: `The optimal system at β = ${fmt.number(optimal.beta, 5)}`,
        caption: `Each chip blends the colors of its words; the legend gives each word's share of use. ${fmt.count(optimal.words.length, "word")} in all. ${bits(optimal)} ${stopNote(optimal)}`,
        options: job && { beta: optimal.beta },
      }),
    ];
  };
}
