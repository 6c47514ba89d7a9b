"""Panels, a legend and a color bar, laid out at an exact width as one Vega-Lite specification."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from chromalex.figures.layers import Row, Spec, layers, words
from chromalex.figures.legend import Key, legend_rows, ramp_rows
from chromalex.figures.records import Fields
from chromalex.figures.scales import Scale
from chromalex.figures.text import shorten, wrap
from chromalex.figures.theme import CONFIG, Ramp

_GAP = 16
_TITLE_LINE = 16


@dataclass
class Panel:
    """A panel at a known width. Its scales' lengths are the size of its frame."""

    x: Scale
    y: Scale
    left: int
    top: int
    bottom: int
    """The margins around the frame, in pixels. The right one takes what is left."""
    rows: list[Row]
    """In the units of the scales."""
    margin_rows: list[Row] = field(default_factory=list)
    """In pixels from the frame's top left corner."""
    axes: Spec = field(default_factory=dict)
    """For `x` and `y`, a Vega-Lite axis with its `values` and a list of their `labels`."""
    pointer: Spec = field(default_factory=dict)
    """What the dashboard needs to follow the pointer."""


# From a width and the least left margin, which lines a panel up with the others.
PanelAt = Callable[[int, int], Panel]


@dataclass(frozen=True)
class Chart:
    """What a figure's function returns. `plot`, `munsell_grid` and `panels` make one."""

    parts: Sequence[tuple[str, PanelAt]]
    """Each panel with its heading."""
    keys: Sequence[Key] = ()
    legend: bool = True
    legend_below: bool = False
    ramp: Ramp | None = None
    min_width: int = 0
    columns: int | None = None
    description: str = ""
    """What it shows, for a screen reader."""
    title: str = ""
    """Not drawn: it goes into the SVG's `<title>`."""
    records: Callable[[], Iterable[Fields]] = tuple
    """Gives the rows of its table."""

    def about(self, **columns: Any) -> Self:
        """The chart with these values at the start of every row of its table."""
        return replace(self, records=lambda: (columns | record for record in self.records()))

    def titled(self, title: str) -> Self:
        """The chart with that title."""
        return replace(self, title=title)

    def with_keys(self, *keys: Key | None) -> Self:
        """The chart with more entries in its legend."""
        return replace(self, keys=[*(self.keys if self.legend else ()), *filter(None, keys)], legend=True)

    def with_ramp(self, ramp: Ramp) -> Self:
        """The chart with a color bar under it."""
        return replace(self, ramp=ramp)


def panels(
    charts: Iterable[tuple[str, Chart]],
    *,
    min_width: int = 280,
    columns: int | None = None,
    legend: bool = True,
) -> Chart:
    """Small multiples under their headings, in as many columns as fit, with one legend and table for all."""
    given = list(charts)

    def records() -> Iterable[Fields]:
        return ({"panel": heading or None} | row for heading, chart in given for row in chart.records())

    return Chart(
        [(heading or own, part) for heading, chart in given for own, part in chart.parts],
        keys=[key for _, chart in given if chart.legend for key in chart.keys],
        legend=legend,
        legend_below=all(chart.legend_below for _, chart in given),
        ramp=next((chart.ramp for _, chart in given if chart.ramp), None),
        min_width=min_width,
        columns=columns,
        description="; ".join(heading for heading, _ in given if heading),
        records=records,
    )


def specification(chart: Chart, width: int) -> Spec:
    """The chart in Vega-Lite. All that a redraw is likely to change is in `datasets` and `params`."""
    total = len(chart.parts)
    fitting = max(1, min(chart.columns or total, total, (width + _GAP) // (chart.min_width + _GAP)))
    # Even rows: four panels go two by two, not three and one.
    across = math.ceil(total / math.ceil(total / fitting))
    each = (width - _GAP * (across - 1)) // across
    drawn = [part(each, 0) for _, part in chart.parts]
    left = max(panel.left for panel in drawn)
    drawn = [
        one if one.left == left else at(each, left) for one, (_, at) in zip(drawn, chart.parts, strict=True)
    ]
    # Bold is a little wider than what `wrap` measures.
    headings = [[shorten(line, each * 0.92) for line in wrap(text, each * 0.92)] for text, _ in chart.parts]
    above = max(map(len, headings)) * _TITLE_LINE + max(panel.top for panel in drawn)
    below = max(panel.bottom for panel in drawn)
    keys = chart.keys if chart.legend else ()

    guides, y = legend_rows(() if chart.legend_below else keys, width, 0)
    frames = []
    for first in range(0, total, across):
        for column, panel in enumerate(drawn[first : first + across]):
            x = column * (each + _GAP)
            for line, text in enumerate(headings[first + column]):
                guides.append(words(x + 2, y + 7 + line * _TITLE_LINE, text, fontWeight="bold"))
            guides += _shifted(panel.margin_rows, x + left, y + above)
            frames.append(_frame(panel, x + left, y + above))
        y += above + max(int(panel.y.length) for panel in drawn[first : first + across]) + below + _GAP // 2
    # The last row needs only its own margin.
    y -= _GAP // 2 + below - max(panel.bottom for panel in drawn[first:])
    if chart.legend_below and keys:
        rows, depth = legend_rows(keys, width, y + 4)
        guides, y = guides + rows, y + depth
    if chart.ramp:
        rows, depth = ramp_rows(chart.ramp, width, y)
        guides, y = guides + rows, y + depth

    datasets: Spec = {}
    params: Spec = {}
    views = [_view(panel, f"panel{index}", datasets, params) for index, panel in enumerate(drawn)]
    top, inner = frames[0]["top"], max(int(panel.x.length) for panel in drawn)
    for view in views:
        view["width"] = inner
    views[0]["layer"] += layers(_shifted(guides, -left, -top), "guides", datasets, scaled=False)
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "config": CONFIG,
        # Vega gives a concatenation no size, but for the width of a single column, so the padding sets it.
        "autosize": "none",
        "padding": {
            "left": left,
            "top": top,
            "right": width - left - inner * (across == 1),
            "bottom": y - top,
        },
        "columns": across,
        "bounds": "flush",
        "align": "each",
        "spacing": {"row": above + below + _GAP // 2, "column": each + _GAP - inner},
        "concat": views,
        "params": [{"name": name, "value": value} for name, value in params.items()],
        "datasets": datasets,
        "usermeta": {"description": chart.description, "panels": frames},
    }


def _frame(panel: Panel, left: int, top: int) -> Spec:
    place = {"left": left, "top": top, "width": panel.x.length, "height": panel.y.length}
    return place | {"domain": [panel.x.low, panel.x.high], "log": panel.x.axis.log} | panel.pointer


def _shifted(rows: list[Row], right: float, down: float) -> list[Row]:
    moves = {"x": right, "x2": right, "y": down, "y2": down}
    return [
        Row(layer, datum | {name: round(datum[name] + by, 2) for name, by in moves.items() if name in datum})
        for layer, datum in rows
    ]


def _view(panel: Panel, name: str, datasets: Spec, params: Spec) -> Spec:
    # The axes hang on a layer, so a panel with no data still needs one.
    rows = panel.rows or [words(panel.x.low, panel.y.low, "")]
    drawn = layers(rows, name, datasets, scaled=True)
    for channel, scale in (("x", panel.x), ("y", panel.y)):
        stem, axis = f"{name}_{channel}", panel.axes.get(channel)
        params[f"{stem}_domain"] = [scale.low, scale.high]
        if axis:
            params |= {f"{stem}_ticks": axis["values"], f"{stem}_labels": axis.pop("labels")}
            axis["values"] = {"expr": f"{stem}_ticks"}
            axis["labelExpr"] = f"{stem}_labels[indexof({stem}_ticks, datum.value)]"
        settings = {"domain": {"expr": f"{stem}_domain"}, "nice": False}
        kind = {"type": "log"} if scale.axis.log else {"type": "linear", "zero": False}
        drawn[0]["encoding"][channel] |= {"scale": settings | kind, "axis": axis}
    return {"height": int(panel.y.length), "layer": drawn}
