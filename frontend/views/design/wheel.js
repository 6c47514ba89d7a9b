// Designs a study of two languages on the full wheel, by simulating it through its fit.

import { api, jobPath } from "../../api.js";
import {
  button,
  card,
  emptyState,
  exportMenu,
  figure,
  fmt,
  h,
  href,
  linkButton,
  noteList,
  notice,
  numberInput,
  pageHeader,
  pane,
  section,
  stats,
  table,
  textInput,
  toolbar,
  workspace,
} from "../../ui/index.js";
import { NUMBERS } from "../experiments/fields.js";
import { missingFrom } from "../fit/categories.js";
import { carryLanguages, DEFAULTS } from "./settings.js";
import { simulation } from "./simulation.js";
import { entry, requestOf, valuesOf, wheelControls } from "./wheel-settings.js";

const PLAN_KEYS = ["a", "b", "names", "design", "assume"];

const setUp = ({ study }, subjects) =>
  href("/experiments/new", {
    design: study.design,
    groups: study.groups.map((group) => ({ ...group, max_participants: subjects })),
  });

const share = (value, lower, upper) =>
  `${fmt.percent(value)} (${fmt.percent(lower)} to ${fmt.percent(upper)})`;

function drawPlan(result, categories) {
  const sds = result.conditions.map(({ memory_sd: sd }) => Math.round(sd));
  return [
    stats([
      {
        label: "Likeness of the two biases",
        value: result.correlation === null ? "None predicted" : `r = ${fmt.fixed(result.correlation)}`,
        note: "the nearer to 1, the harder they are to tell apart",
      },
      {
        label: "Trials for each",
        value: fmt.integer(result.trials),
        note: `with naming and practice; about ${Math.round(result.minutes)} minutes`,
      },
      {
        label: "Assumed memory SD",
        value: `${[...new Set([Math.min(...sds), Math.max(...sds)])].join(" to ")}°`,
        note: `over ${fmt.count(sds.length, "condition")}`,
      },
    ]),
    h("div", linkButton("Set up this study without simulating it", setUp(result))),
    categories.show({ result }),
    result.notes.length > 0 && notice("info", noteList(result.notes)),
  ];
}

function drawPower(result) {
  const { simulations, power, other_bias: shared } = result.provenance.request;
  const { subjects_needed: needed, cells } = result;
  const tried = cells.find(({ subjects }) => subjects >= needed);
  const fewest = needed === cells[0].subjects ? " or fewer" : "";
  return [
    needed
      ? notice(
          "info",
          h(
            "p",
            h("strong", `${needed} subjects${fewest} in each group`),
            ` reach ${fmt.percent(power)} power in ${fmt.integer(simulations)} simulations, if these assumptions hold. `,
            `With ${tried.subjects}, its 95% interval is ${fmt.percent(tried.lower)} to ${fmt.percent(tried.upper)}.`,
          ),
          h("div", linkButton("Set up this study", setUp(result, needed), { kind: "primary" })),
        )
      : notice(
          "warning",
          h(
            "p",
            h("strong", `No group size tried gives ${fmt.percent(power)} power. `),
            "Try a lightness at which the languages differ more, or larger groups.",
          ),
          shared > 0 &&
            h(
              "p",
              "Where the curve levels off, the shared other bias masks the languages, and more subjects do not help. Set it to 0 to see the best case.",
            ),
        ),
    figure({
      result,
      name: "power",
      table: "cells",
      title: "Simulated power",
      caption: `${fmt.integer(simulations)} simulated studies for each point, with 95% intervals. Each is fitted with its groups’ own naming, and asked about language over all conditions.`,
    }),
    card(
      { title: "Studies that answer yes", actions: [exportMenu({ result, table: "cells" })] },
      table({
        caption: "Studies that answer yes",
        rows: cells,
        columns: [
          { key: "subjects", label: "Subjects in each group" },
          {
            key: "power",
            label: "With two languages",
            format: (yes, row) => share(yes, row.lower, row.upper),
          },
          {
            key: "false_yes",
            label: "With one language",
            format: (yes, row) => share(yes, row.false_yes_lower, row.false_yes_upper),
          },
          {
            label: "Study",
            render: ({ subjects }) => h("a", { href: setUp(result, subjects) }, `Set up with ${subjects}`),
          },
        ],
      }),
    ),
  ];
}

export default async function designWheel(view) {
  const state = view.state({
    a: null,
    b: null,
    names: {},
    aside: {},
    design: {},
    assume: {},
    run: {},
    job: "",
  });
  const [template, { datasets: namings }, job] = await Promise.all([
    api.cached("/experiments/template?preset=wheel"),
    api.get("/datasets", { kind: "naming", space: "circle", limit: 1000 }, { signal: view.signal }),
    // If the job is gone, its pane says so.
    state.values.job && api.get(jobPath(state.values.job)).catch(() => null),
  ]);
  if (job?.kind === "wheel-power") state.set(valuesOf(job.request));
  state.set({ a: state.values.a ?? DEFAULTS.a, b: state.values.b ?? DEFAULTS.b });
  carryLanguages(view, state, "/design", (id) => namings.some((each) => each.id === id));

  const plan = pane(view);
  const categories = figure({
    title: "How each group names this wheel",
    name: "categories",
    table: "categories",
    caption: "From naming of other colors, each hue takes the answers of the nearest that were named.",
  });
  let latest = null;
  const { controls, showDefaults } = wheelControls(state, { template, namings, latest: () => latest });
  const power = simulation(view, state, {
    keys: [...PLAN_KEYS, "run"],
    request: () => ({ kind: "wheel-power", ...requestOf(state.values), ...state.values.run }),
    draw: drawPower,
  });
  view.root.append(
    pageHeader(
      "Design a study on the color wheel",
      "Two groups remember colors and then name them. How many people does it take for the fit to find each group’s own language?",
    ),
    workspace(
      controls,
      plan,
      section(
        "Power",
        "Simulated participants take this very study, and it is fitted as yours will be. Expect a minute or so.",
        toolbar(
          textInput({
            label: "Group sizes",
            placeholder: "10; 20; 40; 80",
            ...entry(state, "run", "subjects", NUMBERS),
          }),
          numberInput({
            label: "Studies of each",
            placeholder: "100",
            ...entry(state, "run", "simulations"),
          }),
          button("Simulate the study", power.run, { kind: "primary" }),
        ),
        power.results,
      ),
    ),
  );

  await state.watch(({ a, b }) => {
    const needed = [a, b]
      .filter(Array.isArray)
      .map((typed) => missingFrom({ typed }))
      .find(Boolean);
    if (needed) return plan.show(emptyState("The categories are not complete", needed));
    return plan.load(
      (signal) => api.post("/wheel-plan", requestOf(state.values), { signal }),
      (result) => {
        showDefaults((latest = result).provenance.request);
        return drawPlan(result, categories);
      },
    );
  }, PLAN_KEYS);
}
