// A language's soft naming system above the optimal one.

import { figure, fmt, h, stats } from "../../ui/index.js";
import { interval } from "./scores.js";

const bits = ({ complexity, accuracy }) =>
  `Complexity ${fmt.fixed(complexity, 3)} bits, accuracy ${fmt.fixed(accuracy, 3)} bits.`;

function stopNote({ stopped_by, iterations }) {
  const after = fmt.count(iterations, "iteration");
  return stopped_by === "converged"
    ? `The solve converged after ${after}.`
    : `The solve stopped at its limit of ${after}.`;
}

function scoreTiles(score, { languages, speakers }) {
  const tile = (label, measure, unit, about) => {
    const span = score.equated[measure];
    const uncorrected = fmt.fixed(score[measure], 3);
    return {
      label,
      value: span ? `${fmt.fixed(span.estimate, 3)}${unit}` : `${uncorrected}${unit}`,
      note: span
        ? `${interval(span) ?? "equated"} at ${speakers} speakers; ${uncorrected} uncorrected`
        : about,
    };
  };
  // One speaker has the id of their language, but not its name or its rank.
  const ranked = languages.filter(({ rank }) => rank);
  const rank = ranked.find(({ id, name }) => id === score.id && name === score.name)?.rank;
  return stats(
    [
      score.epsilon !== null &&
        tile(`Loss ε of ${score.name}`, "epsilon", " bits", `at its fitted β = ${fmt.fixed(score.beta, 4)}`),
      rank &&
        ranked.length > 1 && {
          label: "Rank",
          value: `${rank} of ${ranked.length}`,
          note: "by equated ε; 1 is the most efficient",
        },
      score.gnid !== null && tile("gNID", "gnid", "", "from the optimal system there; 0 is identical"),
      score.surprisal !== null && tile("Surprisal", "surprisal", " bits", "of a color, given its name"),
      {
        label: "Communicative cost",
        value: `${fmt.fixed(score.cost, 3)} bits`,
        note: [
          fmt.count(score.chips, "named color"),
          score.speakers && `${fmt.count(score.speakers, "speaker")} to each`,
        ]
          .filter(Boolean)
          .join(", "),
      },
    ].filter(Boolean),
  );
}

/** A function that draws a result. Its figures last from one result to the next. */
export function mapResults() {
  const own = figure({ name: "language-system", table: "language" });
  const best = figure({ name: "optimal-system" });
  return (result, comparison) => {
    const { optimal, language, score, job } = result;
    const scored = result.colors?.numbers.length;
    const fewer =
      scored < comparison.prior.length &&
      `This is on the ${fmt.count(scored, "color")} that they named, which have a frontier of their own.`;
    const caveats = [score?.note, score?.remark, fewer].filter(Boolean).join(" ");

    return [
      score && scoreTiles(score, comparison),
      caveats && h("p", { class: "hint" }, `${score.name}: ${caveats}`),
      language &&
        own.show({
          result,
          title: score.name,
          caption: `${bits(language)} These are uncorrected. Its gNID from the system below is ${fmt.fixed(result.gnid, 3)}.`,
        }),
      best.show({
        result: job ?? result,
        table: job ? "systems" : "optimal",
        title: `The optimal system at β = ${fmt.number(optimal.beta, 5)}`,
        caption: `Each color blends those of its words; the legend gives each word's share of use. ${fmt.count(optimal.words.length, "word")} in all. ${bits(optimal)} ${stopNote(optimal)}`,
        options: job && { beta: optimal.beta },
      }),
    ];
  };
}
