"""A first look at data as they were read, in which a wrong column or unit is plain to see."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chromalex.color.palette import Palette
from chromalex.figures import (
    INK,
    MUTED,
    SERIES,
    SHAPES,
    Axis,
    Chart,
    Drawable,
    Mark,
    Ramp,
    color_map,
    dots,
    figure,
    histogram,
    panels,
    plot,
    rule_y,
)  # fmt: skip
from chromalex.io.tidy import Row

SAMPLE_ROWS = 1000
_MOST_PANELS = 12
# Odd, so that one bin is centered on no error.
_ERROR_BINS = 45
# Over all panels: each would otherwise repeat the whole sample, and take seconds to draw.
_MOST_GRAY_DOTS = 2000


class DatasetSample(Drawable):
    period: float | None
    rows: int
    """Rows kept."""
    sample: list[Row]
    """Up to 1,000 rows as understood. A Munsell hue also has a number: 10R is 10, 10RP is 100."""


def _has(*columns: str) -> Callable[[DatasetSample], bool]:
    return lambda data: bool(data.sample) and all(name in data.sample[0] for name in columns)


def _values(rows: list[Row], column: str) -> list[Any]:
    return [row.get(f"{column}_number", row[column]) for row in rows]


def _dots(rows: list[Row], x: str, y: str, **style: Any) -> Mark:
    return dots(_values(rows, x), _values(rows, y), r=2.5, opacity=0.6, **style)


def _stimulus_axis(data: DatasetSample, column: str) -> Axis:
    label = column.capitalize()
    if len(data.sample) < data.rows and column != "distractor":
        label += f", in {len(data.sample):,} of {data.rows:,} rows"
    if f"{column}_number" not in data.sample[0]:
        return Axis(label, (0, data.period) if data.period else (None, None), column=column)
    hues = {(row[f"{column}_number"], row[column]) for row in data.sample}
    ticks = {number: str(hue) for number, hue in sorted(hues) if float(number or 0) % 5 == 0}
    axis = Axis(label, ticks=ticks) if len(ticks) > 1 else Axis(f"{label} (hue number)")
    names = dict(hues)
    return replace(axis, column=f"{column}_number", describe=lambda number: {column: names[number]})


def _groups(rows: list[Row], column: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(str(row[column]), []).append(row)
    return groups


def _by_term(data: DatasetSample, column: str) -> Chart:
    """Color terms get a panel each, because any series color would be the wrong one for them."""
    x, y = _stimulus_axis(data, "stimulus"), Axis(column.capitalize(), zero=column == "count")
    terms = list(_groups(data.sample, "term").items())[:_MOST_PANELS]
    xs, ys = _values(data.sample, "stimulus"), _values(data.sample, column)
    distinct = sorted(set(zip(xs, ys, strict=True)))
    kept = distinct[:: math.ceil(len(distinct) * len(terms) / _MOST_GRAY_DOTS)]
    # It spans the whole sample, so that every panel has the same axes.
    behind = replace(dots(*zip(*kept, strict=True), color="#e6e6e6", r=2.5, tips="", name=None), x=xs, y=ys)
    return panels(
        (term, plot(behind, _dots(rows, "stimulus", column), x=x, y=y, height=180)) for term, rows in terms
    )


def _error_histograms(data: DatasetSample, conditions: dict[str, list[Row]]) -> Chart:
    reach = data.period / 2 if data.period else max(map(abs, _values(data.sample, "error"))) or 1
    edges = np.linspace(-reach, reach, _ERROR_BINS + 1)
    x = Axis("Error", (-reach, reach))
    y = Axis("Trials" if len(data.sample) == data.rows else "Trials in the sample")

    def chart(rows: list[Row], **size: Any) -> Chart:
        counts, _ = np.histogram(np.clip(_values(rows, "error"), -reach, reach), edges)
        return plot(histogram(edges, counts), x=x, y=y, **size)

    def title(name: str, rows: list[Row]) -> str:
        return f"Set size {name}" if name == str(rows[0].get("set_size")) else name

    if len(conditions) == 1:
        return chart(data.sample)
    return panels((title(name, rows), chart(rows, height=180)) for name, rows in conditions.items())


@figure(DatasetSample, when=_has("error"))
def errors(data: DatasetSample) -> Chart:
    """The error of the response at each target or, with no targets, the errors of the first 12 conditions."""
    conditions = _groups(data.sample, "condition")
    if "set_size" in data.sample[0]:
        conditions = dict(sorted(conditions.items(), key=lambda group: group[1][0]["set_size"] or 0))
    if "target" not in data.sample[0]:
        return _error_histograms(data, dict(list(conditions.items())[:_MOST_PANELS]))
    if not 1 < len(conditions) <= len(SERIES):
        conditions = {"": data.sample}
    marks = [
        _dots(rows, "target", "error", label=name, color=SERIES[index], shape=SHAPES[index % len(SHAPES)])
        for index, (name, rows) in enumerate(conditions.items())
    ]
    return plot(rule_y(0), marks, x=_stimulus_axis(data, "target"), y="Error")


@figure(DatasetSample, when=_has("rating"))
def ratings(data: DatasetSample) -> Chart:
    """The ratings for each of the first 12 terms, over those for all."""
    return _by_term(data, "rating")


@figure(DatasetSample, when=_has("stimulus", "count"))
def answers(data: DatasetSample) -> Chart:
    """How often each stimulus was given each of the first 12 terms, over the counts for all."""
    return _by_term(data, "count")


@figure(DatasetSample, when=_has("distractor"))
def pairs(data: DatasetSample) -> Chart:
    """The pairs that were shown."""
    x, y = _stimulus_axis(data, "target"), _stimulus_axis(data, "distractor")
    return plot(_dots(data.sample, "target", "distractor"), x=x, y=y)


@figure(DatasetSample, when=_has("probability"))
def prior(data: DatasetSample) -> Chart:
    """The probability of each color."""
    shares = _values(data.sample, "probability")
    ramp = Ramp(0, max(shares), "Probability")
    if "chip" in data.sample[0]:
        return color_map(Palette.wcs(), values=shares, ramp=ramp)
    palette = Palette(pd.DataFrame(data.sample)[list("Lab")], white=_values(data.sample, "white_point")[0])
    return color_map(palette, values=shares, ramp=ramp)


@figure(DatasetSample, when=_has("a", "b"))
def points(data: DatasetSample) -> Chart:
    """The colors in CIELAB, seen down the lightness axis."""
    rows = sorted(data.sample, key=lambda row: row["L"] or 0)
    colors = [str(row.get("hex", INK)) for row in rows]
    tips = [" ".join(str(row[name]) for name in ("hex", "term") if name in row) or None for row in rows]
    about = {name: [row.get(name) for row in rows] for name in ("L", "hex", "term")}
    marks = dots(_values(rows, "a"), _values(rows, "b"), color=colors, outline=MUTED, tips=tips, about=about)
    return plot(marks, x="a*", y="b*", aspect=1, height=420)
