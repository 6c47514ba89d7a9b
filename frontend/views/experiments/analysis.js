// The filters on a group's or a study's answers, and the ways to their fit and export.

import { api } from "../../api.js";
import {
  button,
  card,
  checkbox,
  h,
  href,
  linkButton,
  navigate,
  select,
  toast,
  toolbar,
} from "../../ui/index.js";
import { differing } from "./forms.js";

const NEEDS_SETTINGS = 422;

export const NO_FILTER = { finished_only: false, skip_flagged: true, max_failed_checks: null };

export const filterOf = ({ values }) =>
  Object.fromEntries(Object.keys(NO_FILTER).map((key) => [key, values[key]]));

function checkFilter({ attention_checks }, state) {
  const most = (value) => ({ value, label: value ? `failed at most ${value}` : "failed none" });
  const options = [
    { value: null, label: "everyone" },
    ...Array.from({ length: attention_checks }, (_, n) => most(n)),
  ];
  return (
    attention_checks > 0 &&
    select({ label: "Attention checks: keep", options, ...state.bind("max_failed_checks") })
  );
}

/** A link to another page of the study, which keeps the filters as they are set. */
export function withFilters(link, state) {
  const path = link.hash.slice(1);
  state.watch(() => (link.href = href(path, differing(filterOf(state), NO_FILTER))));
  return link;
}

/** `path` is a group's or a study's. */
export function analysisCard({ design, outline }, path, state, ...moreControls) {
  const makeDatasets = async () => (await api.post(`${path}/datasets`, filterOf(state))).datasets;
  async function openDatasets() {
    const [first, ...others] = Object.values(await makeDatasets());
    if (others.length)
      toast(`The answers make ${others.length + 1} datasets. The others are under All datasets.`);
    navigate(`/datasets/${first}`);
  }
  const together = path.startsWith("/studies");
  const fit = (task) => async () => {
    if (state.values.groups?.length === 0) return toast("Tick the groups to fit.", "error");
    try {
      navigate("/fit", {
        job: (await api.post(`${path}/fit`, { ...filterOf(state), task, groups: state.values.groups })).job,
      });
    } catch (error) {
      if (error.status !== NEEDS_SETTINGS || together) throw error;
      // The Fit view gives the reason, beside the settings that can mend it.
      const datasets = await makeDatasets();
      navigate("/fit", { dataset: datasets[task], ratings: datasets.ratings });
    }
  };
  const hasWheel = outline.blocks.some(({ task }) => task === "reconstruction");
  const [first, second] = together
    ? ["Fit the groups together", "Fit their choices together"]
    : ["Fit the model", "Fit the choices"];
  const csv = linkButton("All trials as CSV", "", { download: "" });
  state.watch(() => (csv.href = api.url(`${path}/trials`, { format: "csv", ...filterOf(state) })));
  return card(
    "Analysis",
    h(
      "div",
      { class: "stack" },
      toolbar(
        moreControls,
        checkFilter(design, state),
        checkbox({ label: "Only participants who finished", ...state.bind("finished_only") }),
        checkbox({ label: "Leave out flagged trials", ...state.bind("skip_flagged") }),
      ),
      h(
        "div",
        { class: "row" },
        hasWheel && button(first, fit("reconstruction"), { kind: "primary" }),
        design.pairs.length > 0 &&
          button(together && !hasWheel ? first : second, fit("choices"), { kind: hasWheel ? "" : "primary" }),
        button("Open as datasets", openDatasets),
        csv,
      ),
      h("p", { class: "hint" }, "The filters apply to the figures, the fit, the datasets and the CSV."),
    ),
  );
}
