"""The mode map, the rotation curve and the rank as SVG, for those who work without the dashboard."""

from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from chromalex.arrays import Bools, Ints
from chromalex.color.chips import HUE_COLUMNS, ROWS, chips
from chromalex.naming.svg_drawing import GRID, INK, MUTED, WIDTH, Drawing, Scale, shorten, text_width
from chromalex.partitions.objective import UNNAMED

if TYPE_CHECKING:
    from chromalex.naming.description import LanguageResult
    from chromalex.naming.ranking import RankResult
    from chromalex.naming.rotation import RotationsResult

_CHIP = 17
_NO_CHIP = -2


def mode_map_svg(language: "LanguageResult") -> str:
    drawing, table = Drawing(f"Mode map of {language.name}", language.provenance), chips()
    labels = np.array([UNNAMED if label is None else label for label in language.labels])
    grid = np.where(table.grid >= 0, labels[table.grid], _NO_CHIP)
    for (row, column), label in np.ndenumerate(grid):
        if label != _NO_CHIP:
            _swatch(drawing, *_corner(row, column), _CHIP, language.colors[label] if label >= 0 else None)
    for row, letter in enumerate(ROWS):
        drawing.text(5, _corner(row + 0.5, 0)[1], letter, font_size=10, fill=MUTED)
    for column in range(HUE_COLUMNS + 1):
        x = _corner(0, column)[0] + _CHIP / 2
        drawing.text(x, _corner(1 if column else 0, 0)[1] - 7, str(column), font_size=10, fill=MUTED)
        if column % 4 == 2:
            hue = table.munsell[table.grid[1, column]].split()[0]
            drawing.text(x, _corner(9, 0)[1] + 9, hue, font_size=10, fill=MUTED)
    _outline(drawing, grid)
    names = _term_names(language)
    for label, name in enumerate(names):
        _name_category(drawing, grid == label, name, language.colors[label])

    entries: list[tuple[str, str | None]] = list(zip(names, language.colors, strict=True))
    x, y = 12.0, _corner(len(ROWS), 0)[1] + 12
    for name, color in entries + [("unnamed", None)] * bool((labels == UNNAMED).any()):
        if x + 16 + text_width(name) > WIDTH:
            x, y = 12, y + 18
        _swatch(drawing, x, y, 12, color, MUTED)
        drawing.text(x + 16, y + 6, name, "start")
        x += 32 + text_width(name)
    return drawing.svg(y + 18)


def _corner(row: float, column: float) -> tuple[float, float]:
    """The neutrals stand a little apart from the hues."""
    return 12 + column * _CHIP + (8 if column else 0), 16 + row * _CHIP


def _swatch(drawing: Drawing, x: float, y: float, size: float, color: str | None, edge: str = "") -> None:
    """Crossed if it has no color. An edge in its own color fills the seams that PDF viewers leave."""
    drawing.add(
        "rect", x=x, y=y, width=size, height=size, fill=color or "#fff", stroke=edge or color or "none"
    )
    if color is None:
        drawing.add("path", d=f"M{x + size / 2 - 3} {y + size / 2 - 3}l6 6m0-6l-6 6", stroke="#b0b0b0")


def _outline(drawing: Drawing, grid: Ints) -> None:
    """The edges between categories. Hue wraps around, so columns 1 and 40 are neighbors."""
    for row, column, down, across in ((0, 0, len(ROWS), 1), (1, 1, len(ROWS) - 2, HUE_COLUMNS)):
        x, y = _corner(row, column)
        drawing.add(
            "rect", x=x, y=y, width=across * _CHIP, height=down * _CHIP, fill="none", stroke="#8c8c8c"
        )
    below = (grid[:-1] != grid[1:]) & (np.minimum(grid[:-1], grid[1:]) != _NO_CHIP)
    hues = grid[:, [HUE_COLUMNS, *range(1, HUE_COLUMNS + 1), 1]]
    edges = ["M{} {}h".format(*_corner(row + 1, column)) for row, column in np.argwhere(below)]
    edges += ["M{} {}v".format(*_corner(row, column + 1)) for row, column in np.argwhere(np.diff(hues))]
    path = "".join(f"{edge}{_CHIP}" for edge in edges)
    drawing.add("path", d=path, fill="none", stroke=INK, stroke_width=2, stroke_linecap="square")


def _term_names(language: "LanguageResult") -> list[str]:
    """Each term's word in its first spelling, with the abbreviation if two terms share it."""
    pairs = list(zip(language.terms, language.words, strict=True))
    names = [word if word == term else word.split("/")[0].strip() for term, word in pairs]
    return [
        shorten(name if names.count(name) == 1 else f"{name} ({term})")
        for name, term in zip(names, language.terms, strict=True)
    ]


def _name_category(drawing: Drawing, inside: Bools, name: str, color: str) -> None:
    """On a long run of its chips near its middle row. A name with no room is left to the legend."""
    middle, places = np.argwhere(inside)[:, 0].mean(), []
    for row, cells in enumerate(inside):
        for is_inside, members in groupby(range(1, HUE_COLUMNS + 1), cells.__getitem__):
            run = list(members)
            if is_inside and len(run) * _CHIP >= 1.08 * text_width(name):
                places.append((len(run) / (1 + abs(row - middle)), row + 0.5, (run[0] + run[-1] + 1) / 2))
    if places:
        luminance = (np.array(list(bytes.fromhex(color[1:]))) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
        ink = "#000" if luminance > 0.19 else "#fff"
        drawing.text(*_corner(*max(places)[1:]), name, font_size=11, font_weight="bold", fill=ink)


def rotation_curve_svg(result: "RotationsResult") -> str:
    drawing = Drawing(f"Rotation curve of {result.language.name}", result.provenance)
    partial = None in result.language.labels
    values = result.change if partial else result.w
    shared = result.shared_change if partial and not result.fragment else []
    change = "Change in W on shared chips" if result.fragment else "Change in W"
    x, y = Scale(-20, 20, 76, WIDTH - 12), Scale.around(values + shared, 260, 26 if shared else 10)
    drawing.x_axis(x, y.end, y.start, "Rotation (hue columns)")
    drawing.y_axis(y, x.start, x.end, change if partial else "Well-formedness, W")
    drawing.line((x.start, y(values[0])), (x.end, y(values[0])), stroke=MUTED, stroke_dasharray="2 3")

    def curve(heights: list[float]) -> list[tuple[float, float]]:
        return sorted(zip(map(x, result.shifts), map(y, heights), strict=True))

    if shared:
        drawing.line(*curve(shared), stroke=MUTED, stroke_width=1.5, stroke_dasharray="6 3")
        for left, name, dashes in ((x.start, "Whole map", "none"), (x.start + 110, "On shared chips", "6 3")):
            drawing.line((left, 10), (left + 24, 10), stroke_width=1.5, stroke_dasharray=dashes)
            drawing.text(left + 30, 10, name, "start")
    drawing.line(*curve(values), stroke_width=1.5)
    for across, down in curve(values):
        drawing.add("circle", cx=across, cy=down, r=2.5)
    drawing.add("circle", cx=x(0), cy=y(values[0]), r=5, fill="#fff", stroke=INK, stroke_width=1.5)
    return drawing.svg(y.start + 44)


def rank_svg(result: "RankResult") -> str:
    rows, own = result.languages, next(row for row in result.languages if row.subject)
    drawing = Drawing(f"Rank of {own.name} among WCS languages with {result.k} terms", result.provenance)
    # W itself can be shown only if every language was scored on the same chips.
    if all(row.shared_chips == own.shared_chips for row in rows):
        values, chance, label = [row.w for row in rows], own.random_mean, f"W on {own.shared_chips} chips"
    else:
        values, chance, label = [row.z or 0.0 for row in rows], 0.0, "W, in SDs above random (z)"
    names = [f"{shorten(row.name, 30)} · {row.rank}" for row in rows]
    x = Scale.around([*values, chance], 12 + 1.08 * max(map(text_width, names)), WIDTH - 24)
    top, bottom = 20, 20 + 18 * len(rows)
    drawing.x_axis(x, top, bottom, label)
    drawing.line((x(chance), top), (x(chance), bottom), stroke=MUTED, stroke_dasharray="2 3")
    drawing.text(x(chance), 10, "Random mean", font_size=11, fill=MUTED)
    for place, (row, name, value) in enumerate(zip(rows, names, values, strict=True)):
        y = top + 18 * place + 9
        drawing.line((x.start, y), (x(value), y), stroke=GRID)
        drawing.text(x.start - 6, y, name, "end", font_weight="bold" if row.subject else "normal")
        radius, fill = (5, INK) if row.subject else (3, "#fff")
        drawing.add("circle", cx=x(value), cy=y, r=radius, fill=fill, stroke=INK, stroke_width=1.5)
    return drawing.svg(bottom + 44)
