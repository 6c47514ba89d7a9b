import { api } from "../../api.js";
import {
  badge,
  button,
  card,
  emptyState,
  fmt,
  h,
  href,
  linkButton,
  navigate,
  pageHeader,
  pane,
  section,
  table,
} from "../../ui/index.js";
import { outlineCards } from "./outline.js";

export const linkBadge = (open) => (open ? badge("open", "good") : badge("closed"));

async function createDemo() {
  const { id } = await api.post("/experiments", { preset: "demo" });
  navigate(`/experiments/${id}`);
}

const experimentTable = (experiments) =>
  table({
    caption: "Experiments",
    rows: experiments,
    columns: [
      {
        key: "name",
        label: "Name",
        render: ({ id, name }) => h("a", { href: href(`/experiments/${id}`) }, name),
      },
      { key: "open", label: "Link", render: ({ open }) => linkBadge(open) },
      { key: "participants", label: "Participants" },
      { key: "created_at", label: "Created", format: fmt.date },
    ],
  });

function introduction(view) {
  const paradigm = pane(view);
  paradigm.load((signal) => api.post("/experiments/preview", {}, { signal }), outlineCards);
  return [
    emptyState(
      "No experiments yet",
      "Try the demo to see your own memory bias, set up a study, or choose 2AFC pairs for two languages first.",
      linkButton("Choose pairs", href("/design")),
    ),
    section("The default design", "Study 1 of Cibelli et al. (2016). Every part can be changed.", paradigm),
  ];
}

export default function showList(view) {
  const state = view.state({ before: null });
  const results = pane(view);
  view.root.append(
    pageHeader(
      "Run a study",
      "Set up a color-memory experiment, share its link, and fit the models to the answers.",
      button("Try the two-minute demo", createDemo),
      linkButton("New experiment", href("/experiments/new"), { kind: "primary" }),
    ),
    results,
  );
  results.load(
    (signal) => api.get("/experiments", state.values, { signal }),
    ({ experiments, next }) =>
      experiments.length === 0
        ? introduction(view)
        : card(
            null,
            experimentTable(experiments),
            next && h("div", linkButton("Older", href("/experiments", { before: next }))),
          ),
  );
}
