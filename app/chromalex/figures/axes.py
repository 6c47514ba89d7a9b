"""Axes that fit their labels to the room there is, and the strip of hues under one."""

import re
from collections.abc import Callable
from itertools import pairwise

from chromalex.figures.layers import Row, Spec, box
from chromalex.figures.scales import Scale, Ticks
from chromalex.figures.text import shorten, text_width, wrap

_SIZE = 11
_LINE = 14
_STRIP = 14
_SLANTED_WIDTH = 110
# The hues to keep as room runs out: those at 5 and 10 in each family, then the principal ones.
_HUE_STEPS = ("(5|10)[A-Z]", "5[A-Z]")


def _thinned(ticks: Ticks, scale: Scale, size: Callable[[str], float]) -> Ticks:
    """As many evenly chosen ticks as fit without their labels touching."""

    def fits(kept: Ticks) -> bool:
        return all(
            abs(scale.pixel(a) - scale.pixel(b)) >= (size(first) + size(second)) / 2
            for (a, first), (b, second) in pairwise(kept)
        )

    hues = [[tick for tick in ticks if re.match(step, tick[1])] for step in _HUE_STEPS if scale.axis.strip]
    choices = [ticks, *(kept for kept in hues if len(kept) > 2)]
    strided = (choices[-1][::stride] for stride in range(2, len(ticks) + 2))
    return next(filter(fits, choices), None) or next(filter(fits, strided), [])


def bottom_axis(scale: Scale, left: int) -> tuple[Spec, int]:
    """The horizontal axis, and the margin that it needs. Categories wrap, or else slant."""
    axis, ticks = scale.axis, scale.ticks(scale.length / 80)
    named = bool(scale.places) and axis.ticks is None

    def lines(label: str) -> list[str]:
        return (wrap(label, scale.step - 6, _SIZE) if named else None) or [label]

    def width(label: str) -> float:
        return max(text_width(line, _SIZE) for line in lines(label)) + (3 if scale.places else 8)

    cramped = named and any(len(lines(label)) > 3 or width(label) > scale.step for _, label in ticks)
    slanted = cramped and any(len(label) > 3 for _, label in ticks)
    ticks = _thinned(ticks, scale, (lambda _: _LINE) if slanted else width)
    if slanted:
        rooms = [min(_SLANTED_WIDTH, (left + scale.pixel(value)) * 1.4) for value, _ in ticks]
        labels = [[shorten(label, room, _SIZE)] for (_, label), room in zip(ticks, rooms, strict=True)]
        depth = round(max(text_width(label, _SIZE) for (label,) in labels) * 0.72 + 8)
    else:
        labels = [lines(label) for _, label in ticks]
        depth = _LINE * max(map(len, labels), default=0)
    title, offset = wrap(axis.label, scale.length + 16), _STRIP if axis.strip else 0
    spec = {
        "values": [value for value, _ in ticks],
        "labels": labels,
        "title": title or None,
        "titleY": depth + 11,
        "grid": bool(axis.grid),
        "offset": offset,
        "domain": not axis.strip,
    }
    # A label at the very end slides inward, or the edge of the figure would cut it.
    overhangs = (
        not slanted and ticks and scale.pixel(ticks[-1][0]) + width(ticks[-1][1]) / 2 > scale.length + 16
    )
    spec |= (
        {"labelAngle": -45, "labelAlign": "right"} if slanted else {"labelFlush": 12 if overhangs else False}
    )
    return spec, offset + 8 + depth + (len(title) * _LINE + 6 if title else 0)


def left_axis(scale: Scale, width: int, least_margin: int) -> tuple[Spec, int]:
    """The vertical axis, and the margin that it needs."""
    ticks = _thinned(scale.ticks(scale.length / 48), scale, lambda _: _SIZE)
    labels = [shorten(label, width * 0.42, _SIZE) for _, label in ticks]
    title = wrap(scale.axis.label, scale.length + 20)
    # Labels share a least width, so that plots above one another line up and a live one does not jitter.
    room = max(34, *(text_width(label, _SIZE) for label in labels)) if labels else 0
    margin = max(least_margin, round(len(title) * _LINE + room + 14))
    return {
        "values": [value for value, _ in ticks],
        "labels": labels,
        "title": title or None,
        "titleX": len(title) * _LINE - margin,
        "grid": not scale.places if scale.axis.grid is None else scale.axis.grid,
    }, margin


def strip_rows(scale: Scale, top: float) -> list[Row]:
    """The hues under an axis, in pixels. Each color reaches halfway to its neighbors."""
    if not (strip := scale.axis.strip):
        return []
    labels = strip.labels or [""] * len(strip.colors)
    hues = sorted(zip(map(scale.pixel, strip.positions), strip.colors, labels, strict=True))
    at = [pixel for pixel, _, _ in hues]
    first, last = (at[1] - at[0], at[-1] - at[-2]) if len(at) > 1 else (_STRIP, _STRIP)
    middles = [(a + b) / 2 for a, b in pairwise([at[0] - first, *at, at[-1] + last])]
    edges = [round(min(max(middle, 0), scale.length)) for middle in middles]
    return [
        box(start, top, end, top + _STRIP, color, tip=label)
        for (start, end), (_, color, label) in zip(pairwise(edges), hues, strict=True)
        if end > start
    ]
