// Colors for what is not itself a color. Series also differ by dash or shape, so that they survive gray printing.

export const INK = "#1c1c1c";
export const MUTED = "#666666";
export const GRID = "#ebebeb";
// Black, then Okabe and Ito's colors (2008), which stay apart under color-vision deficiencies.
export const SERIES = [INK, "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c"];
export const DASHES = [null, "6 3", "2 3", "8 3 2 3"];
export const SHAPES = ["circle", "square", "triangle", "diamond"];

const SEQUENTIAL = ["#f7f7f7", "#b4c8d9", "#6592b8", "#2b5a8a", "#0f2545"];
const DIVERGING = ["#14508a", "#7fabd0", "#f7f7f7", "#e3a074", "#9c3a08"];

const channels = (hex) => [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));

/** A function from a value in `domain` to a color; null stays null. */
export function ramp([low, high], { diverging = false } = {}) {
  const stops = (diverging ? DIVERGING : SEQUENTIAL).map(channels);
  return (value) => {
    if (value === null || value === undefined) return null;
    const place =
      Math.min(Math.max(high === low ? 0.5 : (value - low) / (high - low), 0), 1) * (stops.length - 1);
    const index = Math.min(Math.floor(place), stops.length - 2);
    const mixed = stops[index].map((from, channel) =>
      Math.round(from + (stops[index + 1][channel] - from) * (place - index)),
    );
    return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  };
}

/** Black or white, whichever reads better on `hex`. */
export function inkOn(hex) {
  const [red, green, blue] = channels(hex).map((channel) => (channel / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.19 ? "#000000" : "#ffffff";
}
