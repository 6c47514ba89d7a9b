// What is known about how far a partition is from the optimum, and a button that settles it.

import { api } from "../../api.js";
import {
  badge,
  button,
  card,
  figure,
  fmt,
  h,
  href,
  linkButton,
  notice,
  numberInput,
  pane,
  setChildren,
  toolbar,
} from "../../ui/index.js";
import { ownColors } from "../partitions/colors.js";
import { isStandard, LONGEST_LIMIT, problemOf, settingsOf } from "../partitions/settings.js";
import { isBelow, printBound, printW, provedMark } from "./bounds.js";

export const PROOF_DEFAULTS = { proof_limit: 600 };

const CERTIFICATE = "certificate.npz";
const MOST_POINTS = 512;
const STOPS = {
  time_limit: "The time limit stopped the proof. Its bound holds all the same; allow longer to tighten it.",
  size_limit: "The proof stopped at the largest certificate allowed. Its bound holds all the same.",
};

function noProof({ size, weighted }) {
  if (weighted) return "a proof takes no weights";
  return size > MOST_POINTS && `a proof takes at most ${MOST_POINTS} colors`;
}

/** `known` is the tightest {w, upper_bound, gap, proved} for the problem. */
function verdict(shown, known) {
  const { request, w, best = w } = shown;
  const top = Math.max(best ?? -Infinity, known?.w ?? -Infinity);
  const rival = known?.proved ? "the optimum" : "the best found";
  const below = isBelow(w, top) && badge(`${fmt.number(top - w)} below ${rival}`, "warning");
  const why = noProof(shown);
  if (!known) {
    const proof = why ? `, and ${why}.` : ". A proof can.";
    const doubt = below
      ? "No. Nor can a search rule out a better partition than its best"
      : "A search cannot rule out a better partition";
    return [below || badge(why ? "not proved" : "not proved yet"), doubt + proof];
  }
  const limit = `No partition into at most ${fmt.count(request.k, "category", "categories")} has W above ${printBound(known.upper_bound)}.`;
  if (below) return [below, `${limit} This one has ${printW(w)}, and ${rival} ${printW(top)}.`];
  const mark = provedMark({ proved: known.proved, gap: known.upper_bound - top });
  return [mark, `${limit} ${w === undefined ? "The best found" : "This one"} has ${printW(top)}.`];
}

/** It is green only under the partition that was proved. `w` is that of the one on show. */
function certificateNotice({ result, job }, w) {
  const file = api.url(`/jobs/${job.id}/files/${CERTIFICATE}`);
  const better = isBelow(w, result.w);
  const cases = `to within 0.001, in ${fmt.count(result.leaves, "case")}.`;
  const proved = better
    ? `A better partition, with W ${printW(result.w)}, was proved to be the optimum ${cases}`
    : `Proved optimal ${cases}`;
  return notice(
    !result.proved ? "warning" : better ? "info" : "good",
    h(
      "p",
      result.proved ? proved : STOPS[result.stopped_by],
      " Anyone can check it with ",
      h("code", `chromalex verify ${CERTIFICATE}`),
      ".",
    ),
    h(
      "div",
      { class: "row" },
      linkButton("Download the certificate", file, { kind: "primary", download: CERTIFICATE }),
      better && linkButton("Show the better partition", href("/optima", { job: job.id })),
    ),
  );
}

/**
 * `show({request, w, best, size, weighted})` says which problem is on the page, the W of the partition on show and of
 * the best found, and the number of points. The state's `key` then holds the id of its proof. Proofs keep running when
 * the problem changes, and are shown again when it comes back.
 */
export function proofPanel(view, state, { key: jobKey, onResult }) {
  const jobs = new Map();
  const reached = new Map();
  const summary = h("p");
  const offer = h(
    "p",
    { class: "hint" },
    "That bound comes with Chromalex. Prove derives it afresh, with a certificate that anyone can check.",
  );
  const results = pane(view);
  const closing = figure({
    title: "The two bounds closing",
    name: "bounds",
    table: "trace",
    caption:
      "A partition bounds the optimum from below, and the proof from above. Both hold at every step. A gap under 0.0001 is drawn at 0.0001.",
  });
  const certificate = h("div");
  let shown = null;
  let finished = null;

  const prove = button(
    "Prove",
    () => follow({ kind: "certify", ...shown.request, time_limit: state.values.proof_limit }),
    { kind: "primary" },
  );
  const whileBusy = new MutationObserver(() => (prove.disabled = results.hasAttribute("aria-busy")));
  whileBusy.observe(results, { attributeFilter: ["aria-busy"] });
  const limit = numberInput({
    label: "Time limit (s)",
    min: 1,
    max: LONGEST_LIMIT,
    ...state.bind("proof_limit"),
  });
  const actions = toolbar(limit, prove);
  const element = h("div", { class: "stack" }, card("Is it the optimum?", summary, offer, actions), results);

  function describe() {
    const [mark, sentence] = verdict(shown, reached.get(shown.key));
    actions.hidden = Boolean(noProof(shown));
    setChildren(summary, mark, " ", sentence);
    offer.hidden = !reached.has(shown.key) || jobs.has(shown.key);
    setChildren(certificate, finished && certificateNotice(finished, shown.w));
    state.set({ [jobKey]: jobs.get(shown.key) ?? "" });
  }

  function learn(key, bounds) {
    if (!(reached.get(key)?.upper_bound < bounds.upper_bound)) reached.set(key, bounds);
    if (key === shown.key) describe();
  }

  function follow(job) {
    const { key } = shown;
    function onLive(bounds) {
      if (!bounds.trace) return null;
      learn(key, bounds);
      return [closing.show({ result: { trace: bounds.trace }, kind: "ProofProgress", sources: [] })];
    }
    function onSubmit({ id }) {
      jobs.set(key, id);
      describe();
    }
    function finish(result, job) {
      finished = { result, job };
      learn(key, result);
      onResult?.(result);
      return [certificate, closing.show({ result, kind: null, sources: null })];
    }
    results.job(job, finish, { onLive, onSubmit });
  }

  async function show(partition) {
    const { request } = partition;
    const key = JSON.stringify(request);
    const changed = key !== shown?.key;
    shown = { ...partition, key };
    describe();
    if (!changed) return;
    results.show();
    if (jobs.has(key)) follow(jobs.get(key));
    if (!isStandard(settingsOf(request))) return;
    const stored = (await api.cached("/optima")).optima.find(({ k }) => k === request.k);
    if (stored) learn(key, stored);
  }

  /** Show this job whenever its own problem is on the page. Returns that problem. */
  function reopen({ id, request }) {
    const problem = problemOf(settingsOf(request), ownColors(request));
    jobs.set(JSON.stringify(problem), id);
    if (state.values.proof_limit === PROOF_DEFAULTS.proof_limit)
      state.set({ proof_limit: request.time_limit });
    return problem;
  }

  /** The highest W of this problem, if it has been proved. */
  function optimum(request) {
    const known = reached.get(JSON.stringify(request));
    return known?.proved ? known.w : undefined;
  }

  return { element, show, reopen, optimum };
}
