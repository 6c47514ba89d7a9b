// Numbers and dates as they are printed: a true minus sign, and a dash for what is undefined.

const formats = new Map();

function print(value, options) {
  const key = JSON.stringify(options);
  if (!formats.has(key))
    formats.set(key, new Intl.NumberFormat("en-US", { signDisplay: "negative", ...options }));
  return formats.get(key).format(value).replaceAll("-", "−").replace("E", "e");
}

const decimals = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });

const printers = {
  /** To `significant` digits, but whole numbers are never rounded away. */
  number(value, significant = 3) {
    const size = Math.abs(value);
    if (size >= 10 ** significant && size < 1e12) return print(value, decimals(0));
    const notation = size > 0 && (size < 1e-4 || size >= 1e12) ? "scientific" : "standard";
    return print(value, { maximumSignificantDigits: significant, notation });
  },
  fixed: (value, digits = 2) => print(value, decimals(digits)),
  signed: (value, digits = 2) => print(value, { ...decimals(digits), signDisplay: "exceptZero" }),
  integer: (value) => print(value, decimals(0)),
  percent: (share, digits = 0) => print(share, { style: "percent", ...decimals(digits) }),
  p: (value) => (value < 0.001 ? "< 0.001" : print(value, decimals(3))),
  count: (n, noun, plural = `${noun}s`) => `${print(n, decimals(0))} ${n === 1 ? noun : plural}`,
  date: (iso) => new Date(iso).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short" }),
  duration(seconds) {
    if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
    if (seconds < 120) return `${print(seconds, decimals(seconds < 10 ? 1 : 0))} s`;
    return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${print(seconds / 3600, decimals(1))} h`;
  },
};

// A table passes its row as a second argument, so that `format: fmt.number` has to ignore objects.
export const fmt = Object.fromEntries(
  Object.entries(printers).map(([name, printer]) => [
    name,
    (value, ...rest) =>
      value === null || value === undefined || Number.isNaN(value)
        ? "–"
        : printer(value, ...(rest[0] instanceof Object ? [] : rest)),
  ]),
);
