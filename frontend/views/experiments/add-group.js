// Adds a group to a study that exists.

import { api } from "../../api.js";
import {
  button,
  card,
  h,
  href,
  linkButton,
  navigate,
  pageHeader,
  textInput,
  toastError,
  toolbar,
} from "../../ui/index.js";
import { submit, templateFor } from "./forms.js";
import { groupForm } from "./group-form.js";
import { studyRoute } from "./list.js";

const spoken = (tag) => tag.split("-")[0];

export default async function showNewGroup(view) {
  const state = view.state({ study: "", group: {}, first: "Group 1" });
  const study = await api.get(
    `/studies/${encodeURIComponent(state.values.study)}`,
    {},
    { signal: view.signal },
  );
  const { design } = study.groups[0];
  const base = { ...design, group: `Group ${study.groups.length + 1}` };
  let usual = base;
  const unnamed = design.group === "all";

  /** As on the server, words are inherited only within a language. */
  async function follow({ group: { language = design.language } }) {
    const { texts, terms, naming_terms } = await templateFor({ preset: design.preset, language });
    if (language !== (state.values.group.language ?? design.language)) return;
    const translated = { texts, naming_terms, terms: design.terms.length ? terms : [] };
    usual = spoken(language) === spoken(design.language) ? base : { ...base, ...translated };
    form.refresh();
  }

  async function add() {
    await submit(form, () => follow(state.values));
    // What is on screen is what is sent.
    const { group, terms, naming_terms } = usual;
    if (unnamed)
      await submit(first, () =>
        api.patch(`/experiments/${study.groups[0].id}`, { group: state.values.first }),
      );
    const body = { group, terms, naming_terms, ...state.values.group };
    await submit(form, () => api.post(`/studies/${study.id}/groups`, body));
    navigate(`/studies/${study.id}`);
  }

  const form = groupForm({
    title: () => "The new group",
    usual: () => usual,
    own: () => state.values.group,
    onChange: (group) => state.set({ group }),
  });
  const first = card(
    "The participants so far",
    toolbar(textInput({ label: "Name their group", ...state.bind("first"), field: "group" })),
  );
  view.root.append(
    pageHeader(
      h("span", "Add a group to ", h("bdi", study.name)),
      "It gets the study’s design and colors, and its own link, texts and terms.",
      linkButton("Cancel", href(studyRoute(study))),
      button("Add and get the link", add, { kind: "primary" }),
    ),
    h("div", { class: "stack" }, form, unnamed && first),
  );
  state.watch((values) => follow(values).catch((error) => error.refused || toastError(error)));
}
