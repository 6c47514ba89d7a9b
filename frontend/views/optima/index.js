// Proved optima: the best partition of the chips for each k, with the bound that shows it to be the best.

import { api, jobPath } from "../../api.js";
import {
  card,
  errorNotice,
  exportMenu,
  facts,
  figure,
  fmt,
  h,
  href,
  linkButton,
  notice,
  pageHeader,
  setChildren,
  slider,
  table,
  toolbar,
} from "../../ui/index.js";
import { partitionId } from "../languages/ids.js";
import { colorsName, OWN_POINTS, ownColors } from "../partitions/colors.js";
import { languageLinks, scoringOf } from "../partitions/links.js";
import { isStandard, problemOf, SEARCH_DEFAULTS, settingsOf } from "../partitions/settings.js";
import { COLOR_SPACES } from "../partitions/variant.js";
import { printBound, printW, provedMark } from "./bounds.js";
import { PROOF_DEFAULTS, proofPanel } from "./proof-panel.js";

const CENTROID_COLORS = "Each category has the color of the WCS chip nearest its centroid.";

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
async function showOwnProblem(view, state, job) {
  const { k, palette, ...settings } = settingsOf(job.request);
  const colors = await colorsName(palette, ownColors(job.request), view);
  const scoring = scoringOf({ palette, ...settings });
  const [map, search] = [h("div"), h("div", { class: "row" })];
  const onResult = (result) =>
    map.replaceChildren(
      figure({
        title: titleOf(result),
        caption: CENTROID_COLORS,
        controls:
          !result.points && h("div", { class: "row" }, languageLinks(partitionId(result.labels), scoring)),
        result,
        name: "map",
        table: "labels",
      }),
    );
  const proof = proofPanel(view, state, { key: "job", onResult });
  const problem = facts([
    ["Colors", colors.replace(/^the /, "The ")],
    ["Categories, k", `At most ${k}`],
    ["Weight of S", String(settings.s_weight)],
    ["Similarity scale", String(settings.similarity_scale)],
    ["Color space", COLOR_SPACES.find(({ value }) => value === settings.color_space).label],
  ]);
  if (palette !== OWN_POINTS)
    state.watch(
      ({ job: id }) =>
        setChildren(
          search,
          linkButton("Search this problem", href("/partitions", { k, palette, ...scoring, proof: id })),
        ),
      ["job"],
    );
  proof.show({ request: proof.reopen(job) });
  view.root.append(card({ title: "The problem", actions: search }, problem), map, proof.element);
}

export default async function provedOptima(view) {
  const state = view.state({ k: 7, ...PROOF_DEFAULTS, job: "" });
  const linked = state.values.job;
  view.root.append(
    pageHeader(
      "Proved optima",
      "The best-formed partition into at most k categories, with an upper bound on W that rules out a better one.",
    ),
  );
  const [stored, job] = await Promise.all([
    api.cached("/optima"),
    linked && api.get(jobPath(linked), null, view).catch((error) => error),
  ]);
  const byK = new Map(stored.optima.map((optimum) => [optimum.k, optimum]));
  const [least, most] = [stored.optima[0].k, stored.optima.at(-1).k];
  const proof = proofPanel(view, state, { key: "job" });
  if (job instanceof Error) view.root.append(errorNotice(job));
  else if (job && job.kind !== "certify") view.root.append(notice("error", `“${job.title}” is not a proof.`));
  else if (job && !(isStandard(settingsOf(job.request)) && byK.has(job.request.k)))
    return showOwnProblem(view, state, job);
  else if (job) {
    proof.reopen(job);
    state.set({ k: job.request.k });
  }

  const control = slider({ label: "Categories, k", min: least, max: most, step: 1, ...state.bind("k") });
  const links = h("div", { class: "row push" });
  const map = figure({
    caption: `These are the 330 WCS chips under the papers' W: weight 1, similarity scale 0.001, in CIELAB. Hue runs across and lightness down, with the neutrals at left. ${CENTROID_COLORS}`,
    controls: toolbar(control, links),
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
      setChildren(links, languageLinks(`optimum-${k}`));
      proof.show({ request: problemOf({ ...SEARCH_DEFAULTS, k }), w: optimum.w });
    },
    ["k"],
  );
}
