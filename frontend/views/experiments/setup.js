// The set-up of a study: the design that its groups share, and each group's own words.

import { api } from "../../api.js";
import {
  button,
  figure,
  h,
  href,
  navigate,
  notice,
  pageHeader,
  pane,
  setChildren,
  workspace,
} from "../../ui/index.js";
import { nextName } from "../datasets/kinds.js";
import { designControls } from "./fields.js";
import { binder, differing, templateFor } from "./forms.js";
import { GROUP_FIELDS, groupForm } from "./group-form.js";
import { DRAFT, studyRoute } from "./list.js";
import { outlineCards, outlineNotes, outlineStats } from "./outline.js";

const TYPING_PAUSE_MS = 300;

const only = (fields, isWanted) =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => isWanted(key)));

/** Open the form on a copy of these groups. Their unedited texts still follow a change of language. */
export async function editCopy(groups, designed_from) {
  const changes = await Promise.all(
    groups.map(async ({ design, designed_for }) => {
      const template = await templateFor(design);
      const { preset, language } = design;
      const texts = differing(design.texts, template.texts);
      // The usual rotation goes with the wheel, and not with the preset.
      if (design.space !== template.space) delete template.max_rotation;
      return { preset, language, ...differing({ ...design, seed: null }, template), texts, designed_for };
    }),
  );
  const isOwn = (key) => [...GROUP_FIELDS, "designed_for"].includes(key);
  navigate("/experiments/new", {
    design: { ...only(changes[0], (key) => !isOwn(key)), name: nextName(groups[0].design.name) },
    groups: changes.map((each) => only(each, isOwn)),
    designed_from: designed_from ?? undefined,
  });
}

const capacityNote = ({ design, outline }) =>
  outline.capacity < design.max_participants &&
  notice(
    "warning",
    h("p", `At this many trials, “${design.group}” admits only ${outline.capacity} participants.`),
  );

/** The forms of all groups. They are built anew only when one is added or removed. */
function groupForms(state, usualFor) {
  const list = h("div", { class: "stack" });
  const groups = () => state.values.groups;
  function resize(changed) {
    state.set({ groups: changed });
    build();
  }
  function build() {
    const several = groups().length > 1;
    const form = (_, place) =>
      groupForm({
        title: () => (several ? groups()[place].group || `Group ${place + 1}` : "Participants"),
        actions: several && [
          button("Remove", () => resize(groups().toSpliced(place, 1)), {
            kind: "quiet",
            "aria-label": `Remove group ${place + 1}`,
          }),
        ],
        place,
        usual: () => usualFor(groups()[place]),
        own: () => groups()[place],
        onChange: (own) => state.set({ groups: groups().with(place, own) }),
      });
    setChildren(list, groups().map(form));
  }
  function add() {
    const named = (group, place) => ({ group: `Group ${place + 1}`, ...group });
    resize([...groups(), only(groups()[0], (key) => key === "max_participants")].map(named));
    list.lastChild.querySelector("input").select();
  }
  build();
  return Object.assign(h("div", { class: "stack" }, list, h("div", button("Add a group", add))), {
    refresh: () => [...list.children].forEach((form) => form.refresh()),
  });
}

export default async function showSetup(view) {
  const state = view.state({ design: {}, groups: [{}], designed_from: null });
  let templates = new Map([[undefined, await templateFor({})]]);
  const languageOf = (group) => group.language ?? state.values.design.language;
  let checked = {};
  function usualFor(group) {
    const template = templates.get(languageOf(group)) ?? templates.get(undefined);
    const { design } = state.values;
    return { ...template, ...checked, ...design, texts: { ...template.texts, ...design.texts } };
  }
  const shared = binder(
    () => usualFor({}),
    (key, value) => {
      const design = { ...state.values.design, [key]: value };
      if (design.seed === null) delete design.seed;
      state.set({ design });
    },
    ["", "design."],
  );
  const groups = groupForms(state, usualFor);

  async function check(signal) {
    if (document.activeElement.matches("textarea, [type=text]"))
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    const { design } = state.values;
    const languages = [undefined, ...state.values.groups.map(languageOf)];
    // A wrong language tag is for the preview to refuse, which knows whose it is.
    const entry = async (language) => [
      language,
      await templateFor({ ...design, language }).catch((error) => {
        if (!(language && error.refused)) throw error;
      }),
    ];
    templates = new Map(await Promise.all(languages.map(entry)));
    shared.refresh();
    groups.refresh();
    const answer = await api.post("/studies/preview", state.values, { signal });
    checked = { max_rotation: answer.groups[0].design.max_rotation };
    shared.refresh();
    return answer;
  }

  const address = () => href("/experiments/new", state.values);

  async function create() {
    // The preview has been refused alike, and has marked the control.
    const study = await api.post("/studies", state.values).catch((error) => {
      view.root.querySelector(".refusal")?.scrollIntoView({ block: "center" });
      throw error;
    });
    if (sessionStorage.getItem(DRAFT) === address()) sessionStorage.removeItem(DRAFT);
    navigate(studyRoute(study));
  }

  const preview = pane(view);
  const wheel = figure();
  view.root.append(
    pageHeader(
      "New study",
      "Check the design as you change it. Once created it is fixed, so that every participant gets the same.",
      button("Groups and texts", () => groups.querySelector("input").focus()),
      button("Create and get the link", create, { kind: "primary" }),
    ),
    workspace(designControls(shared.bind), preview, groups),
  );
  const draw = ({ groups: all }) => [
    all.length > 1 &&
      h("p", { class: "muted" }, "As ", h("bdi", `“${all[0].design.group}”`), " will take it:"),
    outlineStats(all[0].outline),
    all.map(capacityNote),
    outlineNotes(all[0].outline),
    outlineCards(all[0], wheel),
  ];
  const opened = state.values;
  state.watch((values) => {
    if (values !== opened) sessionStorage.setItem(DRAFT, address());
    return preview.load(check, draw);
  });
}
