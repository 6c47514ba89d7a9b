// The languages' scores, in sum and one by one.

import { button, card, exportMenu, fmt, h, stats, table } from "../../ui/index.js";

export const interval = ({ low, high }) =>
  low === null ? null : `${fmt.fixed(low, 3)} to ${fmt.fixed(high, 3)}`;

const isYours = ({ source }) => source === "upload" || source === "partition";
const place = (row) => (isYours(row) ? 0 : row.source === "optimum" ? 2 : 1);

const fixed = (key, label, digits = 3) => ({ key, label, format: (value) => fmt.fixed(value, digits) });

function meanTiles(result, equated) {
  const members = result.languages.filter((row) => (equated ? row.equated.epsilon : row.averaged));
  const yours = members.filter(({ source }) => source === "upload").length;
  const { epsilon, gnid } = equated
    ? result.mean_equated
    : { epsilon: result.mean_epsilon, gnid: result.mean_gnid };
  const how = equated ? `at ${result.speakers} speakers` : "uncorrected";
  return (
    members.length > 0 && [
      {
        label: "Mean loss ε",
        value: `${fmt.fixed(epsilon, 3)} bits`,
        note: `${fmt.count(members.length, "language")}${yours ? ` (${yours} uploaded)` : ""}, ${how}`,
      },
      { label: "Mean gNID", value: fmt.fixed(gnid, 3), note: "from the nearest optimal system" },
    ]
  );
}

export const summary = (result, equated) =>
  stats([
    meanTiles(result, equated),
    {
      label: "Greatest complexity",
      value: `${fmt.fixed(result.max_complexity, 3)} bits`,
      note: `H(M): a word for each of ${fmt.count(result.prior.length, "color")}`,
    },
    { label: "Greatest accuracy", value: `${fmt.fixed(result.max_accuracy, 3)} bits`, note: "I(M;U)" },
  ]);

export function languageTable(result, equated, state, onLanguage) {
  // A score that cannot be equated is shown as it is, in brackets.
  const score = (key, label) => ({
    key,
    label,
    value: (row) => (equated && row.equated[key] ? row.equated[key].estimate : row[key]),
    format: (value, row) => (equated && !row.equated[key] ? `[${fmt.fixed(value, 3)}]` : fmt.fixed(value, 3)),
  });
  const loss = score("epsilon").value;
  const how = equated
    ? `Scores are equated to ${result.speakers} speakers a color, except for those in brackets. The CSV has the uncorrected scores too, and every ${fmt.percent(result.level)} interval.`
    : "Scores are uncorrected: with fewer speakers, complexity and ε come out higher.";
  return (
    result.languages.length > 0 &&
    card(
      { title: "Scores", actions: [exportMenu({ result, table: "languages" })] },
      table({
        caption: "Efficiency of each language",
        rows: result.languages.toSorted((a, b) => place(a) - place(b) || loss(a) - loss(b)),
        highlight: (row) => isYours(row) && result.languages.some((other) => place(other) === 1),
        pageSize: 15,
        sort: state.values.sort,
        onSort: (sort) => state.set({ sort }),
        columns: [
          {
            key: "name",
            label: "Language",
            render: ({ id, name }) => button(name, () => onLanguage(id), { kind: "link" }),
          },
          equated && { key: "rank", label: "Rank" },
          score("epsilon", "ε"),
          equated
            ? {
                label: "Its interval",
                numeric: true,
                render: (row) => (row.equated.epsilon && interval(row.equated.epsilon)) ?? "–",
              }
            : fixed("beta", "β", 4),
          score("gnid", "gNID"),
          score("complexity", "Complexity"),
          score("accuracy", "Accuracy"),
          { key: "terms", label: "Terms" },
        ],
      }),
      h(
        "p",
        { class: "hint" },
        `Until the table is sorted, your languages come first, and the optima last. ε, complexity and accuracy are in bits. ${how} A language's surprisal and cost are above its map, and in the CSV.`,
      ),
    )
  );
}
