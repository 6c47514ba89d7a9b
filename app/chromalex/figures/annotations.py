"""The marks that point things out: rules, spans, arrows and text.

Those that have a `name`, a `label` or a `text` are in the figure's table too, and the rest are decoration.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from chromalex.figures.layers import Row, box, haloed, segment, symbol, words
from chromalex.figures.legend import Key
from chromalex.figures.marks import Each, Values
from chromalex.figures.plots import Mark
from chromalex.figures.records import About, Series, each
from chromalex.figures.scales import Scale, defined
from chromalex.figures.text import shorten, text_width
from chromalex.figures.theme import INK, MUTED, SOLID, Dash

_SIZE = 11
_BETWEEN = 8


def rule_x(
    x: Each[Any], *, text: str = "", row: int = 0, color: str = MUTED, width: float = 1, dash: Dash = SOLID,
    label: str = "", name: str = "",
) -> Mark:  # fmt: skip
    """Vertical lines. `row` moves their text down a line, to keep the notes of nearby rules apart."""
    values = each(x, 1)

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        for value in filter(across.holds, values):
            at, before = across.place(value), across.pixel(value)
            yield segment(at, up.low, at, up.high, color, width, dash)
            if text:
                after = across.length - before
                flipped = text_width(text, _SIZE) + 4 > after and before > after
                side, room = ("right", before) if flipped else ("left", after)
                note = words(
                    at, up.high, shorten(text, room, _SIZE), MUTED if color == MUTED else INK, _SIZE, side
                )
                note.datum.update(dx=-4 if flipped else 4, dy=6 + 14 * row)
                yield from haloed(note)

    series = Series("rule", name or label or text or None, {"x": values})
    return Mark(draw, x=values, key=Key(label, color, "line", dash), padded=True, series=series)


def rule_y(
    y: Each[Any], *, text: str = "", color: str = MUTED, width: float = 1, dash: Dash = SOLID,
    label: str = "", name: str = "",
) -> Mark:  # fmt: skip
    """Horizontal lines, with their text at the right."""
    values = each(y, 1)

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        for value in filter(up.holds, values):
            at, dy = up.place(value), 9 if up.length - up.pixel(value) < 14 else -8
            yield segment(across.low, at, across.high, at, color, width, dash)
            if text:
                ink = MUTED if color == MUTED else INK
                yield from haloed(words(across.high, at, text, ink, _SIZE, "right", dx=-2, dy=dy))

    series = Series("rule", name or label or text or None, {"y": values})
    return Mark(draw, y=values, key=Key(label, color, "line", dash), series=series)


def span_x(
    start: float, end: float, *, text: str = "", color: str = INK, opacity: float = 0.07, label: str = "",
    name: str = "",
) -> Mark:  # fmt: skip
    """A shaded stretch of the horizontal axis."""

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        left, right = across.clamp(start), across.clamp(end)
        yield box(left, up.low, right, up.high, color, opacity=opacity)
        if text:
            yield from haloed(words((left + right) / 2, up.high, text, MUTED, _SIZE, "center", dy=8))

    series = Series("span", name or label or text or None, {"x_low": [start], "x_high": [end]})
    return Mark(draw, x=[start, end], key=Key(label, color, opacity=opacity), series=series)


def segments(
    x: Values, y: Values, x2: Values, y2: Values, *, color: Each[str] = INK, width: float = 1.25,
    dash: Dash = SOLID, arrow: bool = False, label: str = "", tips: Each[str | None] = None, name: str = "",
    about: About | None = None,
) -> Mark:  # fmt: skip
    """Straight lines between pairs of points. With `arrow`, each has a head, which shrinks on a short one."""
    ends = [each(values, 0) for values in (x, y, x2, y2)]
    colors, notes = each(color, len(ends[0])), each(tips, len(ends[0]))

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        for a, b, c, d, ink, tip in zip(*ends, colors, notes, strict=True):
            if not all(map(defined, (a, b, c, d))):
                continue
            end = across.place(c), up.place(d)
            yield segment(across.place(a), up.place(b), *end, ink, width, dash, tip=tip)
            if arrow:
                right, down = across.pixel(c) - across.pixel(a), up.pixel(b) - up.pixel(d)
                head, angle = min(6, math.hypot(right, down) * 0.6), math.degrees(math.atan2(down, right))
                yield symbol(*end, "arrowhead", head, None, ink, width, angle=round(angle, 1))

    key = Key(label, colors[0], "line", dash) if colors else None
    values = dict(zip(("x", "y", "x_end", "y_end"), ends, strict=True))
    series = Series("arrow" if arrow else "segment", name or label or None, values, about or {})
    return Mark(draw, ends[0] + ends[2], ends[1] + ends[3], key, padded=True, series=series)


def labels(
    x: Values, y: Each[Any], text: Each[str], *, dx: Each[float] = 0, dy: Each[float] = 0,
    align: Each[str] = "center", color: Each[str] = INK, size: float = _SIZE,
) -> Mark:  # fmt: skip
    """Text at data points, moved by `dx` and `dy` pixels. Centered text slides inward at the edges."""
    xs = each(x, 0)
    ys, *options = (each(option, len(xs)) for option in (y, text, dx, dy, align, color))

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        for a, b, note, right, down, side, ink in zip(xs, ys, *options, strict=True):
            if not (note and across.holds(a) and up.holds(b)):
                continue
            shown, at = shorten(note, across.length - 3, size), across.pixel(a)
            half = text_width(shown, size) / 2
            shift = min(max(at + right, half + 3), across.length - half) - at if side == "center" else right
            yield from haloed(words(across.place(a), up.place(b), shown, ink, size, side, dx=shift, dy=down))

    return Mark(draw, xs, ys)


def names_above(x: Values, names: Sequence[str], *, size: float = 12) -> Mark:
    """Names along the top, each as near its place as the others allow. The longest are cut to make room."""
    xs = each(x, 0)

    def draw(across: Scale, up: Scale) -> Iterator[Row]:
        placed = sorted(
            (across.pixel(at), name) for at, name in zip(xs, names, strict=True) if across.holds(at)
        )
        longest = across.length
        while longest > size and (
            sum(min(text_width(name, size), longest) + _BETWEEN for _, name in placed) > across.length
        ):
            longest *= 0.95
        shown = [shorten(name, longest, size) for _, name in placed]
        widths = np.array([text_width(name, size) + _BETWEEN for name in shown])
        if not placed or widths.sum() > across.length + _BETWEEN:
            return
        # How far each is from where it would be if all were packed at the left. That must not fall.
        packed = widths.cumsum() - widths / 2
        slack = np.array([at for at, _ in placed]) - packed
        even = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
        centers = packed + even.clip(0, max(across.length - widths.sum(), 0))
        for center, text, (_, name) in zip(centers.tolist(), shown, placed, strict=True):
            tip = name if text != name else None
            yield from haloed(words(across.low, up.high, text, INK, size, "center", dx=center, dy=6, tip=tip))

    return Mark(draw, x=xs)
