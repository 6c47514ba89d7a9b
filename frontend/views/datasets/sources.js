// The public data sets: download them, or add copies from disk.

import { api } from "../../api.js";
import {
  badge,
  button,
  card,
  errorNotice,
  fileInput,
  h,
  message,
  notice,
  pane,
  setChildren,
  toast,
} from "../../ui/index.js";
import { asForm, datasetLink, fileSize, offer } from "./kinds.js";

export const sourceState = ({ title, added }) => `${title}: ${added ? "added" : "more files are needed"}.`;

export function publicSources(view, wanted) {
  const list = pane(view);
  const reload = () => list.load((signal) => api.get("/sources", null, { signal }), draw);
  const outcome = h("div");

  function source({ name, title, credit, enables, added, files, imports }) {
    const status = h("div", { class: "offer-status", role: "status" });
    async function download() {
      setChildren(status, "Downloading…");
      try {
        await api.post(`/sources/${name}/fetch`);
      } catch (error) {
        return setChildren(status, notice("error", h("p", message(error.message))));
      }
      toast(`Added: ${title}.`);
      await reload();
    }
    async function open() {
      const { datasets } = await api.post(`/sources/${name}/datasets`);
      location.hash = datasetLink(datasets[0].id);
    }
    const missing = files.filter((file) => !file.added);
    const size = fileSize(missing.reduce((sum, file) => sum + file.bytes, 0));
    const links = missing.map((file) => [" · ", h("a", { href: file.url, rel: "noreferrer" }, file.name)]);
    const item = offer(
      [h("h3", title), h("p", enables), h("p", { class: "muted" }, credit, links)],
      [
        added &&
          imports.length > 0 &&
          button("Use as datasets", open, { "aria-label": `Use as datasets: ${title}` }),
        added
          ? badge("Added", "good")
          : button(`Download ${size}`, download, { "aria-label": `Download ${size}: ${title}` }),
      ],
    );
    item.append(status);
    item.classList.toggle("wanted", name === wanted);
    return item;
  }

  async function addCopies(files) {
    setChildren(outcome, h("p", { class: "spinner", role: "status" }, "Checking…"));
    try {
      const { sources } = await api.post("/sources", asForm(files));
      setChildren(outcome, notice("good", sources.map(sourceState).join(" ")));
    } catch (error) {
      setChildren(outcome, errorNotice(error));
    }
    await reload();
  }

  function draw({ sources }) {
    const items = h("ul", { class: "offers" }, sources.map(source));
    requestAnimationFrame(() => items.querySelector(".wanted")?.scrollIntoView({ block: "center" }));
    const copies = fileInput({
      label: "Already have these files? Add them from disk",
      multiple: true,
      onChange: addCopies,
    });
    return card(null, items, h("div", { class: "stack own-copies" }, copies, outcome));
  }

  reload();
  return list;
}
