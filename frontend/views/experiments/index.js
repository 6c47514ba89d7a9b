// Experiments: the list, the set-up form at /new, and one experiment's link and answers.

import showExperiment from "./experiment.js";
import showList from "./list.js";
import showSetup from "./setup.js";

export default function experiments(view) {
  const { id } = view.params;
  if (!id) return showList(view);
  return id === "new" ? showSetup(view) : showExperiment(view, id);
}
