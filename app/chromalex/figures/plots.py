"""Marks on a pair of axes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from chromalex.figures.axes import bottom_axis, left_axis, strip_rows
from chromalex.figures.chart import Chart, Panel
from chromalex.figures.layers import Row, segment
from chromalex.figures.legend import Key
from chromalex.figures.records import Series, plot_records
from chromalex.figures.scales import Axis, Scale, settle
from chromalex.figures.theme import Ramp

_TOP = 10
_RIGHT = 12


@dataclass(frozen=True)
class Mark:
    """Something drawn on a plot: `draw` gets the two scales, and gives rows in their units."""

    draw: Callable[[Scale, Scale], Iterable[Row]]
    x: Iterable[Any] = ()
    y: Iterable[Any] = ()
    """The values that the axes must hold."""
    key: Key | None = None
    zero: Literal["x", "y"] | None = None
    """The axis that must reach 0."""
    padded: bool = False
    """Whether it needs room at the ends of the horizontal axis."""
    ramp: Ramp | None = None
    series: Series | None = None
    """What it adds to the figure's table."""


Marks: TypeAlias = "Mark | Iterable[Marks] | None"


def flatten(marks: Marks) -> Iterator[Mark]:
    """The marks of nested lists, without the None that a condition leaves."""
    if isinstance(marks, Mark):
        yield marks
    else:
        for each in marks or ():
            yield from flatten(each)


def plot(
    *marks: Marks,
    x: Axis | str = "",
    y: Axis | str = "",
    height: int | Callable[[int], float] | None = None,
    aspect: float | None = None,
    legend: bool = True,
) -> Chart:
    """Marks on two axes, each an `Axis` or just its label. Marks that have a `label` make the legend.

    `height` is in pixels with the margins, or a function of the width. With `aspect`, a unit across is that
    many times as long as a unit up. Bands lie under bars, then rules, lines, dots and text.
    """
    drawn = list(flatten(marks))
    across, up = _scale("x", x, drawn), _scale("y", y, drawn)

    def panel(width: int, least_left: int) -> Panel:
        usual = max(120, len(up.places) * 22 + 56) if up.places else 280
        total = round(height(width)) if callable(height) else height or usual
        left, bottom = 60, 44
        # Each axis's margin depends on the other's length, so start from a guess and go round twice.
        for last in (False, True):
            xs = replace(across, length=width - left - _RIGHT)
            ys = replace(up, length=max(total - _TOP - bottom, 40))
            if aspect:
                _equalize(xs, ys, aspect)
            x_axis, bottom = bottom_axis(xs, left)
            y_axis, needed = left_axis(ys, width, left if last else least_left)
            left = left if last else needed
        rows = [row for mark in drawn for row in mark.draw(xs, ys)]
        strip = xs.axis.strip
        under = [*strip_rows(xs, ys.length), segment(0, ys.length + 0.5, xs.length, ys.length + 0.5)]
        pointer = {"continuous": not xs.places, "hues": strip and [strip.positions, strip.labels]}
        return Panel(
            xs, ys, left, _TOP, bottom, rows, under if strip else [], {"x": x_axis, "y": y_axis}, pointer
        )

    labels = up.axis.label, across.axis.label
    return Chart(
        [("", panel)],
        keys=[mark.key for mark in drawn if mark.key and mark.key.label],
        legend=legend,
        ramp=next((mark.ramp for mark in drawn if mark.ramp), None),
        description=" against ".join(labels) if all(labels) else "",
        records=lambda: plot_records((mark.series for mark in drawn if mark.series), across, up),
    )


def _scale(direction: Literal["x", "y"], given: Axis | str, marks: list[Mark]) -> Scale:
    axis = Axis(given) if isinstance(given, str) else given
    if any(mark.zero == direction for mark in marks):
        axis = replace(axis, zero=True)
    padded = any(mark.padded for mark in marks)
    padding = 0.05 if direction == "y" else 0 if not padded else 0.015 if axis.strip else 0.04
    values = [] if None not in axis.domain else [each for mark in marks for each in getattr(mark, direction)]
    return settle(axis, values, padding, direction)


def _equalize(x: Scale, y: Scale, aspect: float) -> None:
    unit = min(x.step / aspect, y.step)
    for scale, wanted in ((x, x.length / unit / aspect), (y, y.length / unit)):
        extra = (wanted - (scale.high - scale.low)) / 2
        scale.low, scale.high = scale.low - extra, scale.high + extra
