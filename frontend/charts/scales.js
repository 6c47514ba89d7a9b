// From data to pixels, with round-number ticks.

import { fmt } from "../ui/format.js";

export const defined = (value) => value !== null && value !== undefined && !Number.isNaN(value);

export const extent = (values) =>
  values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);

function tickStep(span, count) {
  const rough = span / Math.max(count, 3);
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((factor) => rough <= factor * power * 1.42);
}

export function linearTicks(domain, count, whole = false) {
  const [low, high] = extent(domain);
  if (!(high > low)) return [{ value: low, label: fmt.number(low) }];
  const step = Math.max(tickStep(high - low, count), whole ? 1 : 0);
  const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, label: digits > 6 ? fmt.number(value, 8) : fmt.fixed(value, digits) };
  });
}

function logTicks(domain, count) {
  const [low, high] = extent(domain);
  const decades = Math.log10(high / low);
  if (decades < 0.7) return linearTicks(domain, count);
  const ticks = [];
  for (
    let power = Math.floor(Math.log10(low));
    power <= Math.log10(high) + 1e-9;
    power += Math.ceil(decades / count)
  ) {
    ticks.push(...(decades * 2 < count ? [1, 2, 5] : [1]).map((factor) => factor * 10 ** power));
  }
  return ticks
    .filter((value) => value >= low * 0.9999 && value <= high * 1.0001)
    .map((value) => ({ value, label: fmt.number(value) }));
}

/** Settle an axis's type and domain from the values on it. `padding` is a share of their span.
 * With `zero` the axis reaches 0; with `floored` it ends there, unpadded, if the values do. */
export function resolveAxis(axis, data, padding) {
  const values = [...data, ...(axis.strip?.positions ?? [])].filter(defined);
  const type =
    axis.type ?? ((axis.domain ?? values).some((value) => typeof value === "string") ? "band" : "linear");
  if (type === "band") return { ...axis, type, domain: axis.domain ?? [...new Set(values)] };
  const log = type === "log";
  const usable = log
    ? values.filter((value) => value > 0).map(Math.log)
    : [...values, ...(axis.zero ? [0] : [])];
  const [low, high] = usable.length ? extent(usable) : [0, 1];
  const flat = high - low <= 1e-12 * Math.max(Math.abs(high), 1e-3);
  const room = flat ? (Math.abs(high) > 1e-12 ? Math.abs(high) * 0.05 : 1) : (high - low) * padding;
  const fitted = log
    ? [Math.exp(low - room), Math.exp(high + room)]
    : [low === 0 && (axis.zero || (axis.floored && !flat)) ? 0 : low - room, high + room];
  const whole =
    values.length > 1 && !flat && !axis.domain && values.every(Number.isInteger) && high - low > 1;
  return { whole, ...axis, type, domain: fitted.map((end, index) => axis.domain?.[index] ?? end) };
}

/** A function from a value to a pixel. It has `step` (the width of a band), `invert` and `ticks(count)`. */
export function makeScale(axis, [start, end]) {
  const { type, domain, strip, format } = axis;
  const relabel = (ticks) =>
    ticks.map(({ value, label }) => ({ value, label: String(format ? format(value) : label) }));
  const given = axis.ticks?.map((tick) =>
    tick?.constructor === Object
      ? tick
      : relabel([{ value: tick, label: typeof tick === "number" ? fmt.number(tick, 6) : tick }])[0],
  );
  if (type === "band") {
    const step = (end - start) / Math.max(domain.length, 1);
    const places = new Map(domain.map((value, index) => [value, start + (index + 0.5) * step]));
    return Object.assign((value) => places.get(value), {
      axis,
      step,
      ticks: () => given ?? relabel(domain.map((value) => ({ value, label: value }))),
    });
  }
  const [forward, back] =
    type === "log" ? [(value) => Math.log(Math.max(value, Number.MIN_VALUE)), Math.exp] : [Number, Number];
  const [low, high] = domain.map(forward);
  const [least, most] = extent(domain);
  const inside = ({ value }) => value >= least - 1e-9 && value <= most + 1e-9;
  const named = given ?? strip?.labels?.map((label, index) => ({ value: strip.positions[index], label }));
  return Object.assign((value) => start + ((forward(value) - low) / (high - low || 1)) * (end - start), {
    axis,
    invert: (pixel) => back(low + ((pixel - start) / (end - start)) * (high - low)),
    ticks: (count) =>
      named?.filter((tick) => tick.label && inside(tick)) ??
      relabel(type === "log" ? logTicks(domain, count) : linearTicks(domain, count, axis.whole)),
  });
}
