// Chooses any language at hand, or an optimal partition.

import { api } from "../../api.js";
import { select, toastError } from "../../ui/index.js";
import { idParts, SOURCES } from "./ids.js";
import { sizeOf } from "./maps.js";

const OPTIMA = Array.from({ length: 19 }, (_, index) => ({
  value: `optimum-${index + 2}`,
  label: `Optimum for k = ${index + 2}`,
  group: "Optimal partitions",
}));

// The pickers of one page share a request. The next page asks again, since there may be new uploads.
let pending = null;
// The last answer stands in meanwhile, so that asking again can wait until the page is drawn.
let latest = [];
const REFRESH_MS = 400;

const fetchOptions = (query) =>
  api.get("/languages", { maps: false, ...query }).then(({ languages }) =>
    Object.entries(SOURCES).flatMap(([source, group]) =>
      languages
        .filter((language) => language.source === source)
        .map((each) => ({
          value: each.id,
          name: each.name,
          label: `${each.name} (${sizeOf(each)})`,
          group,
        })),
    ),
  );

export function languageOptions() {
  pending ??= fetchOptions()
    .then((languages) => (latest = languages))
    .finally(() => (pending = null));
  return pending;
}

/** Takes the properties of any control. `extra` options come first. With `overlapping`, only
 * the languages that share that one's colors are offered. */
export function languagePicker({ optima = true, extra = [], overlapping, subscribe, ...props }) {
  let [value, shown, loaded] = [props.value, overlapping ? [] : latest, false];
  function nameOf(id) {
    const found = [...shown, ...latest, ...OPTIMA].find((option) => option.value === id);
    if (found) return found.name ?? found.label;
    if (id.startsWith("map-")) return "The linked partition";
    return loaded ? "A language that is not here" : "Loading…";
  }
  function options() {
    const known = [...extra, ...shown, ...(optima ? OPTIMA : [])];
    if (!value || known.some((option) => option.value === value)) return known;
    const { whole, other } = idParts(value);
    return [{ value, label: nameOf(whole) + (other && `, on the colors of ${nameOf(other)}`) }, ...known];
  }
  let listed = options();
  const picker = select({ ...props, options: listed, onChange: (id) => props.onChange?.((value = id)) });
  const choose = picker.setValue;
  // Left alone if nothing has changed, since it may be open.
  function relist() {
    if (JSON.stringify(listed) !== JSON.stringify((listed = options()))) picker.setOptions(listed);
  }
  picker.setValue = (id) => {
    choose((value = id));
    relist();
  };
  subscribe?.(picker.setValue);
  const refresh = () =>
    (overlapping ? fetchOptions({ overlapping }) : languageOptions()).then(
      (languages) => {
        [shown, loaded] = [languages, true];
        relist();
      },
      // The page itself says that the language to overlap with is gone.
      (error) => error.refused || toastError(error),
    );
  if (shown.length) setTimeout(() => picker.isConnected && refresh(), REFRESH_MS);
  else refresh();
  // Data may have been added or deleted in another tab.
  addEventListener("focus", function onReturn() {
    if (picker.isConnected) refresh();
    else removeEventListener("focus", onReturn);
  });
  return picker;
}
