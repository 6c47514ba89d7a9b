import { api } from "../../api.js";
import {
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
import { linkBadge } from "./link.js";
import { outlineCards } from "./outline.js";

/** The key under which a tab keeps the address of a study that was set up but not created. */
export const DRAFT = "chromalex-draft-study";

/** A study with one group is shown on that group's page. */
export const studyRoute = ({ id, groups }) =>
  groups.length > 1 ? `/studies/${id}` : `/experiments/${groups[0].id}`;

async function createDemo() {
  const { id } = await api.post("/experiments", { preset: "demo" });
  navigate(`/experiments/${id}`);
}

const total = (key) => (study) => study.groups.reduce((sum, { places }) => sum + places[key], 0);

const groupStates = ({ groups }) =>
  h(
    "div",
    { class: "row" },
    groups.map(({ group, places }) =>
      h("span", groups.length > 1 || group !== "all" ? [h("bdi", group), " "] : null, linkBadge(places)),
    ),
  );

const studyTable = (studies) =>
  table({
    caption: "Studies",
    rows: studies,
    columns: [
      {
        key: "name",
        label: "Name",
        render: (study) => h("a", { href: href(studyRoute(study)) }, study.name),
      },
      { label: "Links", render: groupStates },
      { label: "Finished", value: total("finished") },
      { label: "Under way", value: total("under_way") },
      { key: "created_at", label: "Created", format: fmt.date },
    ],
  });

function introduction(view) {
  const paradigm = pane(view);
  paradigm.load((signal) => api.post("/experiments/preview", {}, { signal }), outlineCards);
  return [
    emptyState(
      "No studies yet",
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
      "Set up a color-memory study, share each group’s link, and fit the models to the answers.",
      button("Try the two-minute demo", createDemo),
      sessionStorage.getItem(DRAFT) && linkButton("Go on with your draft", sessionStorage.getItem(DRAFT)),
      linkButton("New study", href("/experiments/new"), { kind: "primary" }),
    ),
    results,
  );
  results.load(
    (signal) => api.get("/studies", state.values, { signal }),
    ({ studies, next }) =>
      studies.length === 0
        ? introduction(view)
        : card(
            null,
            studyTable(studies),
            next && h("div", linkButton("Older", href("/experiments", { before: next }))),
          ),
  );
}
