"""The marks that carry data. Each takes parallel lists or arrays, in which None or NaN leaves a gap.

An option typed `Each` is one value for all, or a list with one for each. `tips` are tooltips. `picks` are
the values that the dashboard's `onClick` receives. `dodge=(i, n)` sets series i of n beside the others.
In the figure's table a mark goes by its `name`, or else its `label`, and `about` adds columns to its rows.
A `name` of None keeps decoration out of the table.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeAlias, TypeVar

import numpy as np

from chromalex.figures.layers import Row, box, segment, symbol, words
from chromalex.figures.legend import Key
from chromalex.figures.plots import Mark
from chromalex.figures.records import About, Series, each, slug
from chromalex.figures.scales import Scale, defined
from chromalex.figures.text import number, text_width
from chromalex.figures.theme import INK, SOLID, WHITE, Dash, Ramp, ink_on

T = TypeVar("T")
Each: TypeAlias = T | Iterable[T]
Values = Iterable[Any]
# The share of a category's room that its marks fill.
_FILL = 0.72


def _series(mark: str, name: str | None, label: str, about: About | None, **values: list[Any]) -> Series:
    return Series(mark, name if name is None else name or label, values, about or {})


def _ends(role: str, error: Any, lows: list[Any], highs: list[Any]) -> dict[str, list[Any]]:
    """An `error` is a standard error."""
    ends = {f"{role}_low": lows, f"{role}_high": highs} if any(map(defined, lows)) else {}
    return ends if error is None else ends | {f"{role}_se": each(error, len(lows))}


def _runs(*columns: list[Any]) -> Iterator[list[tuple[Any, ...]]]:
    """The columns, split wherever one has a gap."""
    for whole, points in groupby(zip(*columns, strict=True), lambda point: all(map(defined, point))):
        if whole:
            yield list(zip(*points, strict=True))


def _places(scale: Scale, values: Sequence[Any]) -> Sequence[float]:
    return [scale.place(value) for value in values] if scale.places else values


def _describe(value: Any) -> str:
    return value if isinstance(value, str) else number(value, 4)


def _interval(
    values: list[Any], error: Any, low: Any = None, high: Any = None
) -> tuple[list[Any], list[Any]]:
    if error is None:
        return each(low, len(values)), each(high, len(values))
    centers, errors = np.array(values, float), np.array(each(error, len(values)), float)
    return (centers - errors).tolist(), (centers + errors).tolist()


def _whisker(at: float, low: Any, high: Any, along: Scale, color: str, horizontal: bool) -> Iterator[Row]:
    def point(value: float) -> tuple[float, float]:
        return (value, at) if horizontal else (at, value)

    if defined(low) and defined(high):
        yield segment(*point(along.clamp(low)), *point(along.clamp(high)), color)
        for end in filter(along.holds, (low, high)):
            yield symbol(*point(end), "stroke", 3, None, color, 1, angle=90 * horizontal)


def line(
    x: Values, y: Values, *, color: str = INK, width: float = 1.75, dash: Dash = SOLID, opacity: float = 1,
    step: bool = False, label: str = "", name: str | None = "", about: About | None = None,
) -> Mark:  # fmt: skip
    """A curve. The pointer reads it out under its `label` or `name`, unless `name` is None."""
    xs, ys = each(x, 0), each(y, 0)
    style = {"stroke": color, "strokeWidth": width, "strokeDash": dash, "opacity": opacity}
    style |= {
        "interpolate": "step-after" if step else "linear",
        "name": name if name is None else name or label,
    }

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        for run_x, run_y in _runs(xs, ys):
            yield Row("line", {"x": _places(across, run_x), "y": _places(up, run_y)} | style)

    series = _series("line", name, label, about, x=xs, y=ys)
    return Mark(draw, xs, ys, Key(label, color, "line", dash), series=series)


def band(
    x: Values, low: Each[float | None], high: Each[float | None], *, color: str = INK, opacity: float = 0.18,
    label: str = "", name: str | None = "", about: About | None = None,
) -> Mark:  # fmt: skip
    """The area between two curves. Given the `name` of a line, it is that line's interval in the table."""
    xs = each(x, 0)
    lows, highs = each(low, len(xs)), each(high, len(xs))

    def draw(across: Scale, _: Scale) -> Iterator[Row]:
        for at, under, over in _runs(xs, lows, highs):
            yield Row(
                "area", {"x": _places(across, at), "y": over, "y2": under, "fill": color, "opacity": opacity}
            )

    series = _series("band", name, label, about, x=xs, y_low=lows, y_high=highs)
    return Mark(draw, xs, lows + highs, Key(label, color, opacity=opacity), series=series)


def dots(
    x: Values, y: Values, *, color: Each[str] = INK, r: Each[float] = 3.5, shape: Each[str] = "circle",
    hollow: Each[bool] = False, outline: str | None = None, opacity: float = 1,
    error: Each[float | None] = None, low: Values | None = None, high: Values | None = None,
    dodge: tuple[int, int] = (0, 1), label: str = "", tips: Each[str | None] = None,
    picks: Values | None = None, name: str | None = "", about: About | None = None,
) -> Mark:  # fmt: skip
    """Points, with error bars of ± `error` or from `low` to `high`. `tips=""` gives them no tooltip."""
    xs, ys = each(x, 0), each(y, 0)
    colors, radii, shapes, hollows, notes, values = (
        each(option, len(xs)) for option in (color, r, shape, hollow, tips, picks)
    )
    lows, highs = _interval(ys, error, low, high)
    edge = outline or (WHITE if isinstance(color, str) else INK)

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        sideways = bool(up.places) and not across.places
        slot = up.step if sideways else across.step if across.places else 6 * dodge[1]
        shift = ((dodge[0] + 0.5) / dodge[1] - 0.5) * slot * _FILL
        for i in range(len(xs)):
            if not (across.holds(xs[i]) and up.holds(ys[i])):
                continue
            at = across.moved(xs[i], shift * (not sideways)), up.moved(ys[i], -shift * sideways)
            yield from _whisker(at[0], lows[i], highs[i], up, colors[i], False)
            paint = (WHITE, colors[i], 1.5) if hollows[i] else (colors[i], edge, 0.6)
            tip = f"{label}\n{_describe(xs[i])}, {_describe(ys[i])}".strip() if notes[i] is None else notes[i]
            yield symbol(*at, shapes[i], radii[i], *paint, opacity=opacity, tip=tip, pick=values[i])

    key = Key(label, colors[0], shapes[0], hollow=hollows[0]) if xs else None
    series = _series("point", name, label, about, x=xs, y=ys, **_ends("y", error, lows, highs))
    return Mark(draw, xs, ys + lows + highs, key, padded=True, series=series)


def bars(
    x: Values, y: Values, *, color: Each[str] = "#9a9a9a", hollow: Each[bool] = False,
    error: Each[float | None] = None, dodge: tuple[int, int] = (0, 1), label: str = "",
    tips: Each[str | None] = None, about: About | None = None,
) -> Mark:  # fmt: skip
    """Bars from zero over categories, which are strings. They lie horizontally if `y` has the categories."""
    xs, ys = each(x, 0), each(y, 0)
    horizontal = any(isinstance(value, str) for value in ys)
    names, sizes = (ys, xs) if horizontal else (xs, ys)
    colors, hollows, notes = (each(option, len(xs)) for option in (color, hollow, tips))
    lows, highs = _interval(sizes, error)

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        side, along = (up, across) if horizontal else (across, up)
        slot = min(_FILL, 56 * dodge[1] / side.step)
        half = max(slot / dodge[1] / 2 - (dodge[1] > 1) / side.step, 0.5 / side.step)
        for i in range(len(xs)):
            if not (side.holds(names[i]) and defined(sizes[i])):
                continue
            middle = side.place(names[i]) + ((dodge[0] + 0.5) / dodge[1] - 0.5) * slot
            a, b, c, d = middle - half, along.clamp(0), middle + half, along.clamp(sizes[i])
            paint = (WHITE, colors[i]) if hollows[i] else (colors[i], None)
            tip = notes[i] or f"{label}\n{names[i]}: {_describe(sizes[i])}".strip()
            yield box(*((b, a, d, c) if horizontal else (a, b, c, d)), *paint, tip=tip)
            yield from _whisker(middle, lows[i], highs[i], along, INK, horizontal)

    key, held = Key(label, colors[0], hollow=hollows[0]) if xs else None, sizes + lows + highs
    series = _series(
        "bar", "", label, about, x=xs, y=ys, **_ends("x" if horizontal else "y", error, lows, highs)
    )
    if horizontal:
        return Mark(draw, held, names, key, "x", True, series=series)
    return Mark(draw, names, held, key, "y", series=series)


def histogram(
    edges: Values, counts: Values, *, color: Each[str] = "#a6a6a6", opacity: float = 1, label: str = ""
) -> Mark:
    """Counts between edges, of which there is one more. `numpy.histogram` bins raw values."""
    ends, heights = each(edges, 0), each(counts, 0)
    colors = each(color, len(heights))

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        for start, end, height, fill in zip(ends, ends[1:], heights, colors, strict=False):
            tip = f"{_describe(start)} to {_describe(end)}: {_describe(height)}"
            corners = across.clamp(start), up.clamp(0), across.clamp(end), up.clamp(height)
            # An empty bin's white edge would cut a gap in the axis.
            yield box(*corners, fill, WHITE if height else None, strokeWidth=0.5, opacity=opacity, tip=tip)

    key = Key(label, colors[0], opacity=opacity) if colors else None
    series = _series("bin", "", label, None, x_low=ends[:-1], x_high=ends[1:], y=heights)
    return Mark(draw, ends, heights, key, "y", True, series=series)


def heatmap(
    x: Sequence[str], y: Sequence[str], values: Sequence[Sequence[float | None]], ramp: Ramp, *,
    format: Callable[[float], str] = lambda value: number(value, 2),
    tips: Sequence[Sequence[str]] | None = None,
) -> Mark:  # fmt: skip
    """A cell for `values[row][column]`, with a row for each of `y`. Cells with room show their number."""

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        for row, cells in enumerate(values):
            for column, value in enumerate(cells):
                a, b = across.place(x[column]), up.place(y[row])
                if value is None or not defined(value):
                    yield segment(across.moved(x[column], -2), b, across.moved(x[column], 2), b, "#bbbbbb")
                    continue
                text, fill = format(value), ramp(value)
                tip = tips[row][column] if tips else f"{y[row]}, {x[column]}: {text}"
                yield box(a - 0.5, b - 0.5, a + 0.5, b + 0.5, fill, fill, strokeWidth=0.5, tip=tip)
                if up.step > 12 and text_width(text, 10) + 4 < across.step:
                    yield words(a, b, text, ink_on(fill), 10, "center")

    shades = {slug(ramp.label.partition(" (")[0]) or "value": [value for cells in values for value in cells]}
    series = _series("cell", "", "", shades, x=[*x] * len(y), y=[row for row in y for _ in x])
    return Mark(draw, x, y, ramp=ramp, series=series)
