// The importer's controls for how colors are written, and for the table that translates a lab's own codes.

import { button, fileInput, h, numberInput, select } from "../../ui/index.js";
import { hasPalette, withEntry } from "./draft.js";
import { FILE_TYPES, NOTATIONS, options, roleLabel } from "./kinds.js";

const WHITES = {
  D65: "D65: screens, sRGB",
  C: "C: Munsell, the WCS",
  D50: "D50: Photoshop, CSS, print",
  D55: "D55",
  D75: "D75",
  A: "A",
  E: "E",
};
const SCALES = [
  { value: 255, label: "0 to 255" },
  { value: 1, label: "0 to 1" },
  { value: 100, label: "0 to 100" },
];

export function colors({ draft, bind, replace, preview }) {
  if (!hasPalette(draft())) return null;
  const notation = draft().notation || preview?.notation;
  const found = !draft().notation && preview?.result && NOTATIONS[notation];
  return [
    select({
      label: "Colors are written as",
      field: "notation",
      options: [{ value: "", label: found ? `✓ ${found}` : "Automatic" }, ...options(NOTATIONS)],
      value: draft().notation ?? "",
      onChange: (chosen) => replace({ ...draft(), notation: chosen, white: "", rgb_scale: "" }),
    }),
    (["lab", "lch"].includes(notation) || draft().white) &&
      select({
        label: "White point",
        options: [{ value: "", label: "Not declared" }, ...options(WHITES)],
        ...bind("white"),
      }),
    (notation === "srgb" || draft().rgb_scale) &&
      select({
        label: "sRGB runs from",
        options: [{ value: "", label: "As the values show" }, ...SCALES],
        ...bind("rgb_scale"),
      }),
    draft().space !== "chips" &&
      numberInput({
        label: "Bin width, in ΔE",
        hint: "Pools scattered colors in cubes of CIELAB. Heer and Stone used 5.",
        min: 0.01,
        max: 100,
        optional: true,
        ...bind("bin"),
      }),
  ];
}

export function lookupTable({ draft, set, preview, lookup, setLookup }) {
  if (!lookup)
    return fileInput({
      label: "Table of your own codes",
      hint: "If the stimuli are your own codes: a file that gives each one's color.",
      accept: FILE_TYPES,
      onChange: setLookup,
    });
  const table = preview?.lookup;
  function role({ role: name, meaning }) {
    const chosen = draft().lookup_columns?.[name];
    const matched = !chosen && table.matches[name]?.[0];
    const picker = select({
      label: `${roleLabel(name)} in the lookup`,
      options: [
        { value: "", label: matched ? `✓ ${matched}` : "–" },
        ...table.columns.map((each) => each.name),
      ],
      value: chosen ?? "",
      onChange: (column) =>
        set({ lookup_columns: withEntry(draft().lookup_columns, name, column || undefined) }),
    });
    picker.title = meaning;
    return picker;
  }
  const remove = button("Remove", () => setLookup(null), {
    kind: "quiet",
    "aria-label": `Remove ${lookup.name}`,
  });
  return [
    h("ul", { class: "chosen-files" }, h("li", h("span", lookup.name), remove)),
    table && preview.lookup_roles.map(role),
  ];
}
