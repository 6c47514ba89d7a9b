// How a bound on W is printed.

import { badge, fmt } from "../../ui/index.js";

export const SAME_W = 1e-6;
const DIGITS = 4;

export const printW = (w) => fmt.fixed(w, DIGITS);

/** Rounded up, so that the printed number is a bound too. */
export const printBound = (bound) => printW(Math.ceil(bound * 10 ** DIGITS) / 10 ** DIGITS);

export const provedMark = ({ proved, gap }) =>
  proved ? badge("proved optimal", "good") : badge(`gap ${printBound(gap)}`, "warning");
