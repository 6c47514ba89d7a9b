// Small things that the pages on color memory share.

export const column = (rows, key) => rows.map((row) => row[key]);

/** The 40 standard Munsell hues, from 2.5R. */
export const HUES = "R YR Y GY G BG B PB P RP"
  .split(" ")
  .flatMap((family) => [2.5, 5, 7.5, 10].map((step) => step + family));
