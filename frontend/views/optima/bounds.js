// How a bound on W is printed.

import { badge, fmt } from "../../ui/index.js";

// Two sums of the same terms differ by less than this share.
const ROUNDING = 1e-10;
const DIGITS = 4;

export const isBelow = (w, other) => other - w > ROUNDING * Math.abs(other);

export const printW = (w) => fmt.fixed(w, DIGITS);

/** Rounded up, so that the printed number is a bound too. */
export const printBound = (bound) => printW(Math.ceil(bound * 10 ** DIGITS) / 10 ** DIGITS);

export const provedMark = ({ proved, gap }) =>
  proved ? badge("proved optimal", "good") : badge(`gap ${printBound(gap)}`, "warning");
