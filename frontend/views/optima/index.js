// Proved optima: the best partition of the chips for each k, with the bound that shows it to be the best.

import { api, jobPath } from "../../api.js";
import {
  card,
  errorNotice,
  exportMenu,
  figure,
  fmt,
  h,
  href,
  linkButton,
  notice,
  pageHeader,
  slider,
  table,
  toolbar,
} from "../../ui/index.js";
import { isStandard, problemOf, SEARCH_DEFAULTS, settingsOf } from "../partitions/settings.js";
import { printBound, printW, provedMark } from "./bounds.js";
import { proofPanel } from "./proof-panel.js";

const CENTROID_COLORS = "Each category has the color of the chip nearest its centroid.";

const titleOf = ({ k, proved }) =>
  `${proved ? "The optimal partition" : "The best partition found"}, k = ${k}`;

const gallery = (result) =>
  figure({ title: "Every k", caption: CENTROID_COLORS, result, name: "maps", table: "labels" });

const growth = (result, onClick) =>
  figure({
    title: "The highest W, by number of categories",
    caption: `No language that names every chip with k terms lies above this curve.${result.optima.every(({ proved }) => proved) ? "" : " Hollow points are not proved."}`,
    result,
    name: "growth",
    table: "optima",
    onClick,
  });

function boundsTable(result) {
  const title = "Partitions and their bounds";
  const columns = [
    {
      key: "k",
      label: "k",
      render: ({ k }) => h("a", { href: href("/optima", { k }), "aria-label": `k = ${k}` }, k),
    },
    { key: "w", label: "W", format: printW },
    { key: "upper_bound", label: "Upper bound", format: printBound },
    { key: "gap", label: "Gap", format: printBound },
    { key: "leaves", label: "Cases", format: fmt.integer },
    { label: "Status", render: provedMark },
  ];
  return card(
    { title, actions: exportMenu({ result, table: "optima", name: "optima" }) },
    table({ caption: title, columns, rows: result.optima }),
  );
}

/** A proof about other colors or another W, which has no place in the table. */
function showOwnProblem(view, state, job) {
  const map = h("div");
  const onResult = (result) =>
    map.replaceChildren(
      figure({ title: titleOf(result), caption: CENTROID_COLORS, result, name: "map", table: "labels" }),
    );
  const proof = proofPanel(view, { onResult, onJob: (id) => state.set({ job: id }) });
  proof.show({ request: proof.reopen(job) });
  view.root.append(map, proof.element, h("div", linkButton("The optima of the 330 chips", href("/optima"))));
}

export default async function provedOptima(view) {
  const state = view.state({ k: 7, job: "" });
  const linked = state.values.job;
  view.root.append(
    pageHeader(
      "Proved optima",
      "The best-formed partition into at most k categories, with an upper bound on W that rules out a better one.",
      linkButton("Other colors or another W", href("/partitions")),
    ),
  );
  const [stored, job] = await Promise.all([
    api.cached("/optima"),
    linked && api.get(jobPath(linked), null, view).catch((error) => error),
  ]);
  const byK = new Map(stored.optima.map((optimum) => [optimum.k, optimum]));
  const [least, most] = [stored.optima[0].k, stored.optima.at(-1).k];
  const proof = proofPanel(view, { onJob: (id) => state.set({ job: id }) });
  if (job instanceof Error) view.root.append(errorNotice(job));
  else if (job && job.kind !== "certify")
    view.root.append(notice("error", `That is a ${job.kind} job, not a proof.`));
  else if (job && !(isStandard(settingsOf(job.request)) && byK.has(job.request.k)))
    return showOwnProblem(view, state, job);
  else if (job) {
    proof.reopen(job);
    state.set({ k: job.request.k });
  }

  const control = slider({ label: "Categories, k", min: least, max: most, step: 1, ...state.bind("k") });
  const map = figure({
    caption: `Hue runs across and lightness down, with the neutrals at left. ${CENTROID_COLORS}`,
    controls: toolbar(control),
    result: stored,
    name: "map",
    table: "labels",
  });
  function choose(k) {
    state.set({ k });
    map.scrollIntoView({ block: "nearest" });
  }
  view.root.append(map, proof.element, gallery(stored), growth(stored, choose), boundsTable(stored));
  state.watch(
    ({ k }) => {
      const optimum = byK.get(k);
      if (!optimum) return state.set({ k: Math.min(Math.max(Math.round(k), least), most) });
      map.show({ title: titleOf(optimum), options: { k } });
      proof.show({ request: problemOf({ ...SEARCH_DEFAULTS, k }), w: optimum.w });
    },
    ["k"],
  );
}
