// Which colors are partitioned: as one choice in the address, as a request's fields, and in words.

import { api } from "../../api.js";
import { fmt, select, toastError } from "../../ui/index.js";

// A choice is a palette's name, a dataset's id, LANGUAGE and a language's id, or OWN_POINTS for the colors or weights
// that came with a reopened job.
export const OWN_POINTS = "points";
const LANGUAGE = "language:";
const COLOR_FIELDS = ["palette", "points", "dataset", "language", "white", "weights"];
const PALETTES = [
  { value: "chips", label: "The 330 WCS chips", name: "the chips" },
  {
    value: "wcs-table",
    label: "The chips, by the WCS's own table",
    name: "the WCS's own table of the chips",
  },
  { value: "munsell", label: "All 2,734 real Munsell colors", name: "the real Munsell colors" },
];

const builtIn = (choice) => PALETTES.find(({ value }) => value === choice);

export const onChips = (choice) => ["chips", "wcs-table"].includes(choice);

/** The fields of a request that give its colors, if it spells out points or weights that no address could hold. */
export const ownColors = (request) =>
  request.points || request.weights
    ? Object.fromEntries(COLOR_FIELDS.filter((key) => request[key]).map((key) => [key, request[key]]))
    : undefined;

export function colorFields(choice, own) {
  if (choice === OWN_POINTS) return own;
  if (choice.startsWith(LANGUAGE)) return { language: choice.slice(LANGUAGE.length) };
  return builtIn(choice) ? { palette: choice } : { dataset: choice };
}

export function colorChoice(request) {
  if (ownColors(request)) return OWN_POINTS;
  return request.language ? LANGUAGE + request.language : (request.dataset ?? request.palette);
}

const ownName = ({ weights, points }) =>
  fmt.count((weights ?? points).length, weights ? "weighted color" : "color");

/** What the colors are called within a sentence. */
export async function colorsName(choice, own, view) {
  if (choice === OWN_POINTS) return ownName(own);
  const { palette, dataset, language } = colorFields(choice);
  if (palette) return builtIn(palette).name;
  const path = `/${dataset ? "datasets" : "languages"}/${encodeURIComponent(dataset ?? language)}`;
  // A request for colors that are gone says so itself.
  const found = await api.get(path, null, view).catch(() => null);
  return !found ? "the colors" : dataset ? found.name : `the colors that ${found.name} names`;
}

export function colorSelect(view, state, own) {
  const fixed = [...PALETTES, ...(own ? [{ value: OWN_POINTS, label: `This job's ${ownName(own)}` }] : [])];
  const control = select({
    label: "Colors",
    options: fixed,
    ...state.bind("palette"),
    field: [...COLOR_FIELDS, "id"].join(" "),
  });
  const linked = state.values.palette;
  Promise.all([
    api.get("/datasets", { kind: "points", limit: 1000 }, view),
    api.get("/languages", { maps: false }, view),
  ]).then(
    async ([{ datasets }, { languages }]) => {
      const options = [
        ...fixed,
        ...datasets.map(({ id, name }) => ({ value: id, label: name, group: "Your colors" })),
        ...languages
          .filter(({ source }) => source === "upload")
          .map(({ id, name, chips }) => ({
            value: LANGUAGE + id,
            label: `${name} (${fmt.count(chips, "color")})`,
            group: "The colors that a language names",
          })),
      ];
      if (!options.some(({ value }) => value === linked))
        options.push({ value: linked, label: await colorsName(linked, own, view), group: "From the link" });
      control.setOptions(options);
    },
    (error) => view.signal.aborted || toastError(error),
  );
  return control;
}
