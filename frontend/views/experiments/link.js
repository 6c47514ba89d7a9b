// A group's link: its address, its places, and where its participants come from.

import { api } from "../../api.js";
import {
  badge,
  button,
  card,
  codeBlock,
  columns,
  disclosure,
  fmt,
  h,
  linkButton,
  notice,
  numberInput,
  segmented,
  setChildren,
  textInput,
  toast,
} from "../../ui/index.js";
import { binder, differing, submit } from "./forms.js";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const TONES = { open: "good", full: "warning", closed: "info" };
const PLATFORMS = [
  {
    value: null,
    label: "Anyone with the link",
    ending: "Optional: a page that participants go to after their last answer.",
  },
  {
    value: "prolific",
    label: "Prolific",
    paste: "Paste this into Prolific as the study’s URL, and record IDs by URL parameters.",
    ending: "Prolific’s redirect address, which ends in ?cc= and your completion code.",
  },
  {
    value: "sona",
    label: "SONA",
    paste: "Paste this into SONA as the Study URL. SONA then shows the completion URLs.",
    ending: "SONA’s client-side completion URL, as it is: XXXX is replaced by each survey code.",
  },
];

const platformOf = ({ platform }) => PLATFORMS.find(({ value }) => value === platform);

export const linkBadge = ({ state }) => badge(state, TONES[state]);

export const loopbackNote = () =>
  LOOPBACK.includes(location.hostname) &&
  h(
    "p",
    { class: "muted" },
    "Participants’ links work on this computer only. For others, start Chromalex with --host 0.0.0.0 " +
      "and open this page by the computer’s network name.",
  );

function placesText({ state, capacity, finished, under_way, lapsed }) {
  const counts = `${fmt.integer(finished + under_way)} of ${fmt.count(capacity, "place")} taken: ${fmt.integer(finished)} finished, ${fmt.integer(under_way)} under way.`;
  const advice = {
    closed: "Nobody new is admitted. Whoever has begun can finish.",
    full:
      finished + under_way < capacity
        ? "So many have lapsed that nobody new is admitted. Erase some of them."
        : "Nobody new is admitted until a place lapses or you raise the limit.",
  };
  return [counts, lapsed > 0 && `${fmt.integer(lapsed)} lapsed.`, advice[state]].filter(Boolean).join(" ");
}

/** What is typed stays in this tab until it is saved or undone: the address is no place for a completion code. */
function settingsForm(group, save) {
  const key = `chromalex recruitment ${group.id}`;
  let draft = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const saved = () => ({
    ...group.recruitment,
    max_participants: group.places.capacity,
    lapse_minutes: group.lapse_minutes,
  });
  const current = () => ({ ...saved(), ...draft });
  const { bind, refresh } = binder(current, (name, value) => keep({ ...draft, [name]: value }), [
    "",
    "recruitment.",
  ]);
  const ending = textInput({
    label: "Completion address",
    hint: platformOf(current()).ending,
    ...bind("completion_url", { show: (url) => url, read: (text) => text.trim() || null }),
  });
  ending.dataset.field += " recruitment";
  const undo = button("Undo", () => show({}), { kind: "quiet" });
  const unsaved = h("span", { class: "row" }, undo, h("strong", "Not saved yet"));

  function keep(changes) {
    draft = differing(changes, saved());
    sessionStorage.setItem(key, JSON.stringify(draft));
    unsaved.hidden = !Object.keys(draft).length;
    ending.querySelector(".hint").textContent = platformOf(current()).ending;
  }
  function show(changes) {
    keep(changes);
    refresh();
  }
  async function send() {
    const { platform, completion_url, ...numbers } = draft;
    const recruitment = { platform: current().platform, completion_url: current().completion_url };
    const recruits = platform !== undefined || completion_url !== undefined;
    await submit(form, () => save({ ...numbers, ...(recruits && { recruitment }) }));
    show({});
    toast("Saved.");
  }

  const form = disclosure(
    "Recruitment and places",
    segmented({ label: "Participants come from", options: PLATFORMS, ...bind("platform") }),
    ending,
    columns(
      numberInput({ label: "Most participants", min: 1, step: 1, ...bind("max_participants") }),
      numberInput({
        label: "A place lapses after (minutes without an answer)",
        min: 5,
        step: 1,
        optional: true,
        placeholder: "never",
        ...bind("lapse_minutes"),
      }),
    ),
    h("div", { class: "row" }, button("Save", send), unsaved),
  );
  keep(draft);
  form.open = !unsaved.hidden;
  function update(now) {
    group = now;
    show(draft);
  }
  return Object.assign(form, { update });
}

/** Give it the group as it now is with update(group). */
export function linkCard(group, title) {
  const [status, address, places] = [h("span"), h("div", { class: "stack" }), h("p", { role: "status" })];
  const visit = linkButton("Take part in a new tab", "", { target: "_blank" });
  const toggle = button("", () => save({ open: !group.open }));
  const settings = settingsForm(group, save);
  let shownFor = null;

  async function save(changes) {
    update(await api.patch(`/experiments/${group.id}`, changes));
  }

  function showAddress({ link, url, recruitment }) {
    // Behind a proxy, only the browser knows the address that participants must use.
    const base = new URL(`participate/${link}`, document.baseURI).href;
    const query = url.split(link)[1];
    const { label, paste } = platformOf(recruitment);
    // A trial run needs an id of its own each time, or it would resume the last.
    const renew = () => (visit.href = base + query.replace(/=.*/, `=test-${Date.now()}`));
    visit.onclick = renew;
    renew();
    setChildren(
      address,
      codeBlock(base + query),
      paste && h("p", { class: "hint" }, paste, " The consent page says that the ID is stored."),
      paste &&
        !recruitment.completion_url &&
        notice("warning", h("p", `There is no completion address yet, so nobody is sent back to ${label}.`)),
    );
  }

  function update(now) {
    group = now;
    settings.update(group);
    setChildren(status, linkBadge(group.places));
    toggle.textContent = group.open ? "Close the link" : "Open the link again";
    const text = placesText(group.places);
    if (places.textContent !== text) places.textContent = text;
    // Only on a change, so that a selection in the address outlasts a poll.
    if (shownFor !== (shownFor = JSON.stringify(group.recruitment))) showAddress(group);
  }

  update(group);
  const parts = [address, places, h("div", { class: "row" }, visit, toggle), settings];
  return Object.assign(card({ title, actions: [status] }, h("div", { class: "stack" }, parts)), { update });
}
