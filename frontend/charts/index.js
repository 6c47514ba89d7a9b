export { chartBox } from "../ui/figure.js";
export { facets, stacked } from "./compose.js";
export { withLegend, withRamp } from "./legend.js";
export { arrow, arrows, custom, labels, ruleX, ruleY, spanX } from "./annotations.js";
export { band, bars, dots, heatmap, histogram, line } from "./marks.js";
export { munsellGrid } from "./munsell.js";
export { plot } from "./plot.js";
export { DASHES, INK, inkOn, MUTED, ramp, SERIES, SHAPES } from "./palette.js";
export { haloText, svgRoot, svgText, symbol, textWidth } from "./svg.js";
