// What a reader should know about the naming data behind a prediction.

import { errorNotice, h } from "../../ui/index.js";

/** The languages' caveats, and a way to get the answers of those that were fitted to a mode map for want of them. */
export function sourceNotes(languages, onAdded) {
  const distinct = [...new Map(languages.map((language) => [language.id, language])).values()];
  const lacking = Map.groupBy(
    distinct.filter((language) => language.missing_source),
    (language) => language.missing_source,
  );
  return [
    distinct.map(({ name, note }) => note && h("p", { class: "hint" }, `${name}: ${note}`)),
    [...lacking].map(([source, group]) => {
      const offer = errorNotice({ source }, onAdded);
      const names = group.map((language) => language.name).join(" and ");
      offer.prepend(h("p", `For ${names} the mode map was used. That can overstate the predicted effects.`));
      return offer;
    }),
  ];
}
