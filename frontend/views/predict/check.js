// The one test of the predictions on data that they were not fitted to.

import { api } from "../../api.js";
import { columns, figure, fmt, h, href, pane, section, stats } from "../../ui/index.js";

const draw = (result) => [
  stats([
    {
      label: "Prediction against measured bias",
      value: `r = ${fmt.fixed(result.correlation)}`,
      note: `${result.hues.length} hues, σm = ${result.provenance.request.memory_sd} ΔE, English ${result.language.fitted_to === "proportions" ? "naming proportions" : "mode map"}`,
    },
    {
      label: "Without 5GY",
      value: `r = ${fmt.fixed(result.correlation_without_5gy)}`,
      note: "where the responses appear clipped",
    },
    {
      label: "A straight line in hue",
      value: `r = ${fmt.fixed(result.baseline_correlation)}`,
      note: "which knows nothing of categories",
    },
  ]),
  result.language.missing_source &&
    h(
      "p",
      { class: "hint" },
      "The full check fits the naming proportions, and needs ",
      h("a", { href: href("/datasets", { source: "marjieh" }) }, "the single answers of Marjieh et al."),
      ".",
    ),
  columns(
    figure({
      result,
      table: "hues",
      title: "Predicted and measured bias",
      caption: "Delayed reconstruction in Study 1 of Cibelli et al. (2016), with standard errors.",
      name: "bias",
    }),
    figure({
      result,
      table: "by_uncertainty",
      title: "The same check at other uncertainties",
      caption: "The dot is the setting reported above, which was not tuned to these data.",
      name: "uncertainty",
    }),
  ),
];

export function checkSection(view) {
  const results = pane(view);
  const element = section(
    "How good are the predictions?",
    "English categories from the naming data of Marjieh et al. (2024) predict the memory bias measured in other English speakers. A straight line does better, so treat the arrows as hypotheses to test.",
    results,
  );
  const load = () => results.load((signal) => api.get("/prediction-check", {}, { signal }), draw);
  return Object.assign(element, { tabIndex: -1, load });
}
