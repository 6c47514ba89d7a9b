import { useStyles } from "../../ui/index.js";
import { datasetPage } from "./dataset.js";
import { importer } from "./importer.js";
import { overview } from "./overview.js";

export default function datasets(view) {
  useStyles(new URL("./datasets.css", import.meta.url));
  if (view.params.id) return datasetPage(view, view.params.id);
  const state = view.state({ kind: "", source: "", page: 0 });

  // Chosen files live only in this page, so the importer has no address of its own.
  function show(parts) {
    view.root.replaceChildren(...parts);
    scrollTo(0, 0);
  }
  const showOverview = () => show(overview(view, state, showImporter));
  function showImporter(files) {
    show(importer(view, files, state.values.kind, showOverview));
    view.root.querySelector("h1").setAttribute("tabindex", "-1");
    view.root.querySelector("h1").focus();
  }
  showOverview();
}
