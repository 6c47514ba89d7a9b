// Links that take a partition of the chips to the pages about languages.

import { href, linkButton } from "../../ui/index.js";
import { languagePath } from "../languages/ids.js";
import { changedVariant } from "./variant.js";

/** The settings under which those pages give a partition the W that it has under `values`. */
export const scoringOf = (values) => ({
  ...changedVariant(values),
  ...(values.palette === "wcs-table" && { palette: values.palette }),
});

/** `id` is the partition's language id, if it has one, and `scoring` any settings of W that it was found under. */
export const languageLinks = (id, scoring) =>
  id && [
    linkButton("Analyze as a language", href(languagePath(id), scoring)),
    linkButton("Compare", href("/compare", { a: id, ...scoring })),
  ];
