"""The chips as the World Color Survey lays them out: rows A to J, neutrals at left, then 40 hue columns.

The grid's coordinates are in chips, with y running down, so that any mark can be laid over it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from chromalex.arrays import Bools, Ints
from chromalex.color.chips import HUE_COLUMNS, ROWS, chips
from chromalex.color.distinct import distinct_colors
from chromalex.color.palette import Palette
from chromalex.figures.chart import Chart, Panel
from chromalex.figures.layers import Row, box, haloed, segment, symbol, words
from chromalex.figures.legend import Key
from chromalex.figures.plots import Mark, Marks, flatten
from chromalex.figures.records import About, map_records
from chromalex.figures.scales import Axis, Scale
from chromalex.figures.text import text_width
from chromalex.figures.theme import INK, MUTED, WHITE, faded, ink_on

UNNAMED_KEY = Key("unnamed", "#b0b0b0", "cross")
_UNSEEN_KEY = Key("not shown", "#c4c4c4", "circle")
_NEUTRAL_GAP = 0.5
_ACROSS = HUE_COLUMNS + 1 + _NEUTRAL_GAP
_UNNAMED, _NO_CHIP, _UNSEEN = -1, -2, -3
_RADII = {"speck": 0.07, "dot": 0.16, "ring": 0.3}


def _left(column: int) -> float:
    return column + _NEUTRAL_GAP if column else 0


def chip_center(index: int) -> tuple[float, float]:
    """Where a chip is on the grid. Its index is its number less one."""
    return _left(int(chips().column[index])) + 0.5, int(chips().row[index]) + 0.5


def munsell_grid(
    labels: Sequence[int | None] | None = None,
    colors: Sequence[str] | None = None,
    names: Sequence[str] | None = None,
    *,
    fills: Sequence[str | None] | None = None,
    opacity: Sequence[float] | None = None,
    seen: Sequence[bool] | None = None,
    marks: Sequence[tuple[int, str]] = (),
    tips: Sequence[str] | None = None,
    overlay: Callable[[float], Marks] | None = None,
    compact: bool = False,
    tags: bool = True,
    legend: bool = True,
    about: About | None = None,
) -> Chart:
    """A map of the chips, with outlines between the categories that `labels` gives them. None is unnamed.

    A chip is painted by `fills`, or else in its category's color, or else in its own. `names` are written
    inside the categories, unless `tags` is false, and in the legend. `marks` pair a chip's index with `dot`,
    `ring`, `star` or another shape. `overlay` gives further marks, from the size of a chip in pixels.
    A chip that was not `seen` has only a speck: no paint, outline or name, since nothing is known of it.
    A `compact` grid has no axes, names, legend or tooltips. `about` adds columns to the figure's table.
    """
    table, colors = chips(), colors and distinct_colors(colors)
    codes = np.array([_UNNAMED if label is None else label for label in labels or [0] * len(table.hex)])
    blank = np.zeros(len(codes), dtype=bool) if seen is None else ~np.array(seen, dtype=bool)
    codes[blank] = _UNSEEN
    grid = np.where(table.grid >= 0, codes[table.grid], _NO_CHIP)
    own = [
        colors[code] if colors and labels else table.hex[i] for i, code in enumerate(codes.clip(0).tolist())
    ]
    paints = [fill or WHITE for fill in fills] if fills else np.where(codes < 0, WHITE, own).tolist()
    paints = np.where(blank, WHITE, paints).tolist()
    unnamed = np.flatnonzero(codes == _UNNAMED).tolist()
    specks = [] if compact else np.flatnonzero(blank).tolist()

    def tip(index: int) -> str:
        about = "unnamed" if codes[index] < 0 else names[codes[index]] if names else ""
        place = f"{ROWS[table.row[index]]}{table.column[index]} · {table.munsell[index]} · chip {index + 1}"
        return f"{place}\n{'not shown' if blank[index] else tips[index] if tips else about}".strip()

    def panel(width: int, least_left: int) -> Panel:
        left, top = max(least_left, 1 if compact else 14), 1 if compact else 16
        size = (width - left - 2) / _ACROSS
        x = Scale(Axis(), 0, _ACROSS, length=width - left - 2)
        y = Scale(Axis(), len(ROWS), 0, length=round(size * len(ROWS)))
        rows = [
            *_patches(paints, opacity),
            *_chip_frames(blank),
            *_outlines(grid, size, cased=bool(fills or not colors)),
        ]
        rows += [color_mark(*chip_center(index), "speck", _UNSEEN_KEY.color, size) for index in specks]
        rows += [symbol(*chip_center(index), "cross", size * 0.24, UNNAMED_KEY.color) for index in unnamed]
        rows += [
            color_mark(*chip_center(index), shape, ink_on(paints[index]), size) for index, shape in marks
        ]
        if names and tags and not compact:
            rows += _name_tags(grid, names, paints, {index for index, _ in marks}, size)
        extra: list[Mark] = list(flatten(overlay(size))) if overlay else []
        rows += [row for mark in extra for row in mark.draw(x, y)]
        if compact:
            return Panel(x, y, left, top, 2, rows)
        pointer = {"chips": table.grid.tolist(), "tips": [tip(index) for index in range(len(codes))]}
        return Panel(x, y, left, top, 2 + max(0, round(12 - size)), rows, list(_axes(size)), pointer=pointer)

    used = np.unique(codes[codes >= 0]).tolist()
    keys = [Key(names[code], colors[code]) for code in used] if names and colors and not fills else []
    return Chart(
        [("", panel)],
        keys=keys + [UNNAMED_KEY] * bool(unnamed) + [_UNSEEN_KEY] * bool(specks),
        legend=legend and not compact,
        legend_below=True,
        description="The Munsell grid, with hue across and lightness down",
        records=lambda: map_records(Palette.wcs(), labels, colors, names, fills, seen, about or {}),
    )


def _runs(values: Sequence[Any]) -> Iterator[tuple[Any, int, int]]:
    """Each stretch of equal values, with its start and its end."""
    start = 0
    for value, members in groupby(values):
        yield value, start, (start := start + len(list(members)))


def _patches(paints: Sequence[str], opacity: Sequence[float] | None) -> Iterator[Row]:
    """One rectangle for each run of a color, edged in it too, or viewers would leave seams between them."""
    for row, cells in enumerate(chips().grid.tolist()):
        looks = [(paints[index], opacity[index] if opacity else 1) if index >= 0 else None for index in cells]
        for first, part in ((0, looks[:1]), (1, looks[1:])):
            for look, start, end in _runs(part):
                if look:
                    x, fill = _left(first), faded(*look)
                    yield box(x + start, row, x + end, row + 1, fill, fill)


def _chip_frames(blank: Bools) -> Iterator[Row]:
    """Among blank chips the others are framed, or a white one would look blank too."""
    for x, y in map(chip_center, np.flatnonzero(~blank & blank.any()).tolist()):
        yield box(x - 0.5, y - 0.5, x + 0.5, y + 0.5, None, "#8c8c8c", strokeWidth=0.5)


def _outlines(grid: Ints, size: float, cased: bool) -> Iterator[Row]:
    """The frames, and the edges between categories. Hue wraps around, so columns 1 and 40 are neighbors.

    Where the fills do not show the categories, the edges are cased in white to stand out on dark chips too.
    """
    yield box(0, 0, 1, len(ROWS), None, "#8c8c8c")
    yield box(_left(1), 1, _ACROSS, len(ROWS) - 1, None, "#8c8c8c")
    below = (grid[:-1] != grid[1:]) & (np.minimum(grid[:-1], grid[1:]) >= _UNNAMED)
    ring = grid[:, [HUE_COLUMNS, *range(1, HUE_COLUMNS + 1), 1]]
    beside = (np.diff(ring) != 0) & (np.minimum(ring[:, :-1], ring[:, 1:]) >= _UNNAMED)
    hues = _left(1)
    edges: list[tuple[float, float, float, float]] = []
    for row, cells in enumerate(below.tolist(), 1):
        edges += [(0, row, 1, row)] * cells[0]
        edges += [(hues + start, row, hues + end, row) for edge, start, end in _runs(cells[1:]) if edge]
    for column, cells in enumerate(beside.T.tolist()):
        edges += [(hues + column, start, hues + column, end) for edge, start, end in _runs(cells) if edge]
    weight = 2 if size >= 12 else 1
    for color, width in [(WHITE, weight + 2)] * cased + [(INK, weight)]:
        yield from (segment(*edge, color, width, strokeCap="square") for edge in edges)


def color_mark(x: float, y: float, shape: str, ink: str, size: float) -> Row:
    """A `dot`, a `ring` or another shape, for a color that is drawn `size` pixels wide."""
    paint = (None, ink, max(1, size / 12)) if shape == "ring" else (ink, None, 0)
    return symbol(x, y, "circle" if shape in _RADII else shape, size * _RADII.get(shape, 0.24), *paint)


def _name_tags(
    grid: Ints, names: Sequence[str], paints: Sequence[str], marked: set[int], size: float
) -> Iterator[Row]:
    """Each name deep inside its category and clear of marks. One with no room is left to the legend."""
    font, indices, cells = min(12, max(9, size * 0.62)), chips().grid.tolist(), grid.tolist()
    best: dict[int, tuple[float, int, int]] = {}
    sparse = (grid == _UNSEEN).any()
    for row, labels in enumerate(cells):
        for label, start, end in [(labels[0], 0, 1), *((a, b + 1, c + 1) for a, b, c in _runs(labels[1:]))]:
            span = (
                math.ceil((text_width(names[label], font) * 1.08 + 1) / size) if label >= 0 else len(labels)
            )
            for column in range(start, end - span + 1):
                under, upright = slice(column, column + span), 1
                while upright <= min(row, len(cells) - 1 - row) and (
                    cells[row - upright][under] == cells[row + upright][under] == labels[under]
                ):
                    upright += 1
                depth: float = upright * (1 + min(column - start, end - span - column))
                # Where chips stand apart, none is deep, and the one with most of its kind around is best.
                around = grid[max(row - 2, 0) : row + 3, max(column - 4, 0) : column + span + 4]
                depth += (around == label).sum() / 1000 if sparse else 0
                score = depth / (1 if marked.isdisjoint(indices[row][under]) else 1000)
                if score > best.get(label, (0,))[0]:
                    best[label] = score, indices[row][column], span
    for label, (_, index, span) in best.items():
        (x, y), fill = chip_center(index), paints[index]
        tag = words(x + (span - 1) / 2, y, names[label], ink_on(fill), font, "center", fontWeight="bold")
        yield from haloed(tag, fill)


def _axes(size: float) -> Iterator[Row]:
    def note(x: float, y: float, text: str) -> Row:
        return words(x, y, text, MUTED, min(10, size + 0.5), "center")

    yield from (note(-9, (row + 0.5) * size, letter) for row, letter in enumerate(ROWS))
    for column in range(HUE_COLUMNS + 1):
        x = (_left(column) + 0.5) * size
        if size >= 15 or column % 5 == 0:
            yield note(x, size - 7 if column else -8, str(column))
        if column % 4 == 2:
            yield note(x, 9 * size + min(9, size * 0.7), chips().munsell[chips().grid[4, column]].split()[0])
