"""Display colors for terms, kept far enough apart to tell one from another."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product

import numpy as np

from chromalex.arrays import Floats

# In ΔE. A color keeps its place if it is this far from the others, and one that must move goes farther.
LEAST_APART, _MOVED_APART = 12.0, 20.0
# A term is truer to its colors when made lighter or darker than when given another hue.
_COSTS = np.array([0.4, 1, 1])
# From linear sRGB to XYZ over that of its white. Figures are drawn without loading colour-science.
_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]])


def distinct_colors(colors: Sequence[str]) -> tuple[str, ...]:
    """The `#rrggbb` colors, with any that is too like an earlier one moved to the nearest that is free.

    >>> distinct_colors(["#008000", "#0000ff", "#008000"])[:2]
    ('#008000', '#0000ff')
    """
    return _distinct(tuple(colors))


@lru_cache(512)
def _distinct(colors: tuple[str, ...]) -> tuple[str, ...]:
    lab, kept = _lab(colors), np.zeros(len(colors), dtype=bool)
    for index, color in enumerate(lab):
        kept[index] = (_distances(lab[kept], color) >= LEAST_APART).all()
    if kept.all():
        return colors
    (codes, spare), moved = _spare(), list(colors)
    room = np.full(len(spare), np.inf)
    for color in lab[kept]:
        room = np.minimum(room, _distances(spare, color))
    for index in np.flatnonzero(~kept).tolist():
        # Many terms fill sRGB, and then the most room that is left has to do.
        free = room >= min(_MOVED_APART, room.max())
        chosen = np.where(free, _distances(spare * _COSTS, lab[index] * _COSTS), np.inf).argmin()
        moved[index], room = codes[chosen], np.minimum(room, _distances(spare, spare[chosen]))
    return tuple(moved)


@cache
def _spare() -> tuple[list[str], Floats]:
    codes = ["#" + bytes(levels).hex() for levels in product(range(0, 256, 12), repeat=3)]
    return codes, _lab(codes)


def _distances(lab: Floats, color: Floats) -> Floats:
    return np.asarray(np.linalg.norm(lab - color, axis=1))


def _lab(colors: Sequence[str]) -> Floats:
    srgb = np.array([list(bytes.fromhex(color[1:])) for color in colors]).reshape(-1, 3) / 255
    xyz = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92) @ _TO_XYZ.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])
