// What the page says about its result, and the ways on from there.

import { button, errorNotice, fmt, h, href, notice } from "../../ui/index.js";

const MOST_OFFERED = 8;

export const leftOutOffers = (leftOut, onLanguage, onUsual) =>
  h(
    "div",
    { class: "row" },
    onUsual && button("Back to the usual colors", onUsual),
    leftOut
      .filter(({ source }) => source === "upload")
      .slice(0, MOST_OFFERED)
      .map(({ id, name, colors }) =>
        button(`Score ${name} on its ${fmt.count(colors, "color")}`, () => onLanguage(id)),
      ),
  );

export function storedNotice({ id, title, result: { stops, systems, standard } }, onLeave) {
  const kept = systems.length
    ? `Its optimal systems were kept at ${fmt.count(systems.length, "value")} of β, and the nearest is shown.`
    : "It kept no optimal systems.";
  return notice(
    stops.iteration_limit ? "warning" : "info",
    h(
      "p",
      "This is a stored job: ",
      h("a", { href: href(`/jobs/${id}`) }, title),
      `. ${stops.message} ${standard ? "" : kept} Choose a language that it lacks, and it is run again with that one too.`,
    ),
    h("div", button("Leave the job", onLeave)),
  );
}

export function sourceOffer(source, onAdded) {
  const offer = errorNotice({ source }, onAdded);
  const whose = source === "wcs" ? "the 110 WCS languages" : "English and Russian";
  offer.prepend(
    h("p", `To plot ${whose}, efficiency needs every speaker's answers, not just the mode maps.`),
  );
  return offer;
}
