"""Figures: each is one Vega-Lite definition, written in Python over a result."""

from chromalex.figures import text
from chromalex.figures.annotations import labels, names_above, rule_x, rule_y, segments, span_x
from chromalex.figures.chart import Chart, panels
from chromalex.figures.colormap import color_map
from chromalex.figures.drawable import Drawable, figure, include_figures
from chromalex.figures.legend import Key
from chromalex.figures.marks import band, bars, dots, heatmap, histogram, line
from chromalex.figures.munsell import UNNAMED_KEY, chip_center, munsell_grid
from chromalex.figures.output import Figure
from chromalex.figures.plots import Mark, Marks, plot
from chromalex.figures.scales import Axis, HueStrip
from chromalex.figures.sheets import Layout
from chromalex.figures.theme import (
    DASHED,
    DASHES,
    DOTTED,
    INK,
    MUTED,
    SERIES,
    SHAPES,
    SOLID,
    WHITE,
    Dash,
    Ramp,
    ink_on,
)

__all__ = [
    "DASHED", "DASHES", "DOTTED", "INK", "MUTED", "SERIES", "SHAPES", "SOLID", "UNNAMED_KEY", "WHITE",
    "Axis", "Chart", "Dash", "Drawable", "Figure", "HueStrip", "Key", "Layout", "Mark", "Marks", "Ramp",
    "band", "bars", "chip_center", "color_map", "dots", "figure", "heatmap", "histogram", "include_figures",
    "ink_on", "labels", "line", "munsell_grid", "names_above", "panels", "plot", "rule_x", "rule_y",
    "segments", "span_x", "text",
]  # fmt: skip
