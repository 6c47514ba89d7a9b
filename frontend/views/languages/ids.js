// Any partition of the chips has a language id, so it can be linked to and analyzed like a language.

const CHARACTERS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** Null if there are more categories than characters to write them with. */
export const partitionId = (labels) =>
  labels.some((label) => label >= CHARACTERS.length)
    ? null
    : `map-${labels.map((label) => CHARACTERS[label] ?? "_").join("")}`;

export const languagePath = (id) => `/languages/${encodeURIComponent(id)}`;

/** `whole@other` is a language on only the colors that another names. */
export const restrictedId = (whole, other) => (other ? `${whole}@${other}` : whole);

/** A bare partition has no answers, so no settings of a mode map apply to it. */
export const isBare = (id) => /^(optimum|map)-/.test(id);

export function idParts(id) {
  const [whole, ...others] = id.split("@");
  return { whole, other: others.join("@") };
}

export const SOURCES = {
  upload: "Your uploads",
  marjieh: "Marjieh et al. 2024",
  wcs: "World Color Survey",
  "berlin-kay": "Berlin and Kay 1969",
};
