// The languages' scores, in sum and one by one.

import { button, card, exportMenu, fmt, h, stats, table } from "../../ui/index.js";

const fixed = (key, label, digits = 3) => ({ key, label, format: (value) => fmt.fixed(value, digits) });

export function summary({ languages, mean_epsilon, mean_gnid, max_complexity, max_accuracy }) {
  const averaged = languages.filter((language) => language.averaged);
  const [spoken, yours] = [averaged.length, averaged.filter(({ source }) => source === "upload").length];
  return stats([
    spoken > 0 && [
      {
        label: "Mean loss ε",
        value: `${fmt.fixed(mean_epsilon, 3)} bits`,
        note: fmt.count(spoken, "language") + (yours ? `, ${yours} of them uploaded` : ""),
      },
      { label: "Mean gNID", value: fmt.fixed(mean_gnid, 3), note: "from the nearest optimal system" },
    ],
    {
      label: "Greatest complexity",
      value: `${fmt.fixed(max_complexity, 3)} bits`,
      note: "H(M): a word for every chip",
    },
    { label: "Greatest accuracy", value: `${fmt.fixed(max_accuracy, 3)} bits`, note: "I(M;U)" },
  ]);
}

export const languageTable = (result, onLanguage) =>
  result.languages.length > 0 &&
  card(
    { title: "Scores", actions: [exportMenu({ result, table: "languages" })] },
    table({
      caption: "Efficiency of each language",
      rows: result.languages,
      sort: { key: "epsilon" },
      pageSize: 15,
      columns: [
        {
          key: "name",
          label: "Language",
          render: ({ id, name }) => button(name, () => onLanguage(id), { kind: "link" }),
        },
        { key: "terms", label: "Terms" },
        { key: "chips", label: "Chips" },
        fixed("complexity", "Complexity"),
        fixed("accuracy", "Accuracy"),
        fixed("epsilon", "ε"),
        fixed("beta", "β", 4),
        fixed("gnid", "gNID"),
        fixed("cost", "Cost"),
      ],
    }),
    h("p", { class: "hint" }, "Complexity, accuracy, ε and communicative cost are in bits."),
  );
