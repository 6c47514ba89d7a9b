"""Legends and color bars. Vega's own cannot wrap to a width, or show a line and its band as one entry."""

from collections.abc import Sequence
from dataclasses import dataclass

from chromalex.figures.layers import Row, box, segment, symbol, words
from chromalex.figures.scales import round_ticks
from chromalex.figures.text import shorten, text_width
from chromalex.figures.theme import INK, SOLID, WHITE, Dash, Ramp

_ROW = 18
_RAMP_STEPS = 48


@dataclass(frozen=True)
class Key:
    """An entry of a legend. Entries that share a label are drawn as one."""

    label: str
    color: str = INK
    shape: str = "box"
    """`box`, `line`, or the shape of a dot."""
    dash: Dash = SOLID
    hollow: bool = False
    opacity: float = 1
    length: float | None = None
    """In pixels, for a line or an `arrow` that serves as a scale bar."""


def _sample(key: Key, x: float, y: float, width: float) -> list[Row]:
    if key.shape in ("line", "arrow"):
        head = [symbol(x + width, y, "arrowhead", 6, None, key.color, 1.25)] * (key.shape == "arrow")
        return [segment(x, y, x + width, y, key.color, 1.25 if head else 1.75, key.dash), *head]
    fill, stroke, weight = (WHITE, key.color, 1.5) if key.hollow else (key.color, "#8c8c8c", 0.5)
    if key.shape == "box":
        return [box(x, y - 6, x + width, y + 6, fill, stroke, strokeWidth=weight, opacity=key.opacity)]
    return [symbol(x + width / 2, y, key.shape, 4, fill, stroke, weight, opacity=key.opacity)]


def legend_rows(keys: Sequence[Key], width: float, top: float) -> tuple[list[Row], int]:
    """The entries, flowing from left to right, and the height that they take."""
    groups: dict[str, list[Key]] = {}
    for key in dict.fromkeys(keys):
        groups.setdefault(key.label, []).append(key)
    rows, x, y = [], 2.0, _ROW // 2
    for label, members in groups.items():
        room = max(key.length or (22 if key.shape == "line" else 12) for key in members)
        text = shorten(label, width - room - 10)
        length = room + 5 + text_width(text)
        if x > 2 and x + length > width:
            x, y = 2, y + _ROW
        rows += [row for key in members for row in _sample(key, x, top + y, room)]
        rows.append(words(x + room + 5, top + y, text))
        x += length + 16
    return rows, y + _ROW // 2 + 8 if groups else 0


def ramp_rows(ramp: Ramp, width: float, top: float) -> tuple[list[Row], int]:
    """A centered color bar with its label and ticks, and the height that they take."""
    length, heading = min(220, width - 48), 22 if ramp.label else 8
    left, y, step, span = (width - length) / 2, top + heading, length / _RAMP_STEPS, ramp.high - ramp.low
    rows = [words(width / 2, y - 10, shorten(ramp.label, width, 11), size=11, align="center")]
    for index in range(_RAMP_STEPS):
        color = ramp(ramp.low + span * index / (_RAMP_STEPS - 1))
        rows.append(box(left + index * step, y, left + length, y + 9, color))
    for value, label in round_ticks(ramp.low, ramp.high, 3):
        x = left + length * ((value - ramp.low) / span if span else 0.5)
        rows += [segment(x, y + 9, x, y + 12), words(x, y + 20, label, size=11, align="center")]
    return rows, heading + 28
