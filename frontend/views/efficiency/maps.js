// A language's soft naming system above the optimal one.

import { munsellGrid } from "../../charts/index.js";
import { figure, fmt, h, stats } from "../../ui/index.js";

const MOST_OUTLINED = 40;
const MOST_IN_A_TIP = 4;
// A word used less than this is in the legend only if it is some chip's likeliest.
const RARE = 0.01;

function softMap(system, chips, named) {
  const called = (name) => (named ? name : `word ${name}`);
  const shares = chips.map(() => []);
  for (const word of system.words) {
    word.chips.forEach((chip, index) => shares[chip - 1].push([word.probabilities[index], word.name]));
  }
  const tips = (index) =>
    shares[index]
      .sort(([a], [b]) => b - a)
      .slice(0, MOST_IN_A_TIP)
      .map(([share, name]) => `${called(name)}: ${fmt.percent(share)}`)
      .join("\n");
  const modal = new Set(system.labels);
  const outlined = modal.size <= MOST_OUTLINED;
  const listed = system.words.filter(({ usage }, label) => outlined && (modal.has(label) || usage >= RARE));
  return munsellGrid({
    chips,
    tips,
    fills: system.hex,
    labels: outlined ? system.labels : undefined,
    names: named && outlined ? system.words.map((word) => word.name) : undefined,
    legend: listed.map(({ name, hex, usage }) => ({
      label: `${called(name)}: ${fmt.percent(usage)}`,
      color: hex,
    })),
  });
}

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
  const own = figure({ table: "language" });
  const best = figure();
  return (result, chips) => {
    const { optimal, language, score, job } = result;

    return [
      score && scoreTiles(score),
      score?.note && h("p", { class: "hint" }, `${score.name}: ${score.note}`),
      language &&
        own.show({
          result,
          title: score.name,
          caption: `${bits(language)} Its gNID from the system below is ${fmt.fixed(result.gnid, 3)}.`,
          chart: softMap(language, chips, true),
        }),
      best.show({
        result: job ?? result,
        table: job ? "systems" : "optimal",
        title: `The optimal system at β = ${fmt.number(optimal.beta, 5)}`,
        caption: `Each chip blends the colors of its words; the legend gives each word's share of use. ${fmt.count(optimal.words.length, "word")} in all. ${bits(optimal)} ${stopNote(optimal)}`,
        chart: softMap(optimal, chips, false),
      }),
    ];
  };
}
