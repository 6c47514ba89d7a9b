// Small things that the pages on color memory share.

export const column = (rows, key) => rows.map((row) => row[key]);

export const CLASS_NAMES = { across: "Across the boundary", good: "Good exemplar", poor: "Poor exemplar" };

export const nearestHue = ({ hues }, at) =>
  hues.reduce((best, hue) => (Math.abs(hue.position - at) < Math.abs(best.position - at) ? hue : best)).hue;

/** The 40 standard Munsell hues, from 2.5R. */
export const HUES = "R YR Y GY G BG B PB P RP"
  .split(" ")
  .flatMap((family) => [2.5, 5, 7.5, 10].map((step) => step + family));
