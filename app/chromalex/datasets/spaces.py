"""Stimulus values in the space that a file declares: the chips, a line, Munsell hues or a circle."""

import math
import re
from collections.abc import Sequence

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import CHIP_COUNT, ROWS
from chromalex.datasets import cells
from chromalex.datasets.roles import CHIP_HEADERS
from chromalex.datasets.rows import Rows
from chromalex.datasets.settings import Space
from chromalex.datasets.table import Column, header_key
from chromalex.errors import InputError
from chromalex.memory.observations import StimulusSpace

HUE_TURN = 100
_USUAL_VALUE, _USUAL_CHROMA = 6.0, 8.0
_DEGREES = re.compile(r"(deg(ree)?s?|°)\W*$", re.IGNORECASE)
_RADIANS = re.compile(r"(?<!g)rad(ian)?s?\W*$", re.IGNORECASE)
_DECLARE = "Set `space` to line, munsell, or circle with its `period` (360 for degrees)"


def find_space(parts: Sequence[Rows], role: str) -> StimulusSpace | None:
    """The declared space, or the only one that the values of `role` allow. None is the chips."""
    settings = parts[0].settings
    written = [value for rows in parts if rows.has(role) for value in rows.column(role)[rows.kept].values]
    kind = settings.space or (
        "circle" if settings.period or settings.periods else _evident(parts, role, written)
    )
    if kind != "circle" and (settings.period or settings.periods):
        raise InputError(f"period: only a circle has one, and `space` is {kind}. Remove one or the other.")
    if kind == "chips":
        if settings.kind != "naming":
            raise InputError(f"space: only naming data can be on the chips. {_DECLARE}.")
        return None
    if kind == "munsell":
        return _munsell_space(written, settings.value, settings.chroma, parts[0].notes)
    if kind == "circle" and settings.period is None:
        raise InputError("period: give the full turn in the file's units, such as 360, 180 or radians.")
    return StimulusSpace(kind, period=settings.period)


def _evident(parts: Sequence[Rows], role: str, written: list[str]) -> Space:
    naming = parts[0].settings.kind == "naming"
    hues = [text for text in written if not math.isnan(cells.hue(text))]
    if 2 * len(hues) > len(written) and not (naming and "/" in hues[0]):
        return "munsell"
    if naming:
        return "chips"
    for rows in parts:
        column = rows.column(role)
        # Only the papers' own scale, 0 to 1, cannot be taken for angles.
        values = rows.parse(column)
        rows.refuse(
            (values < 0) | (values > 1), column, f"could be a position on a line or an angle. {_DECLARE}."
        )
        rows.notes.append(
            "The stimuli were taken to lie on a line. If they wrap around, set `space` to circle."
        )
    return "line"


def _munsell_space(
    written: list[str], value: float | None, chroma: float | None, notes: list[str]
) -> StimulusSpace:
    colors = filter(None, (cells.munsell_color(text) for text in written if "/" in text))
    rings = {(color.value, color.chroma) for color in colors if color.hue is not None}
    if value and chroma:
        rings.add((value, chroma))
    if len(rings) > 1:
        named = " and ".join(f"{ring[0]:g}/{ring[1]:g}" for ring in sorted(rings)[:2])
        raise InputError(
            f"space: Munsell hues must share one value and chroma, and these have {named}. Filter the rows."
        )
    if not rings:
        value, chroma = value or _USUAL_VALUE, chroma or _USUAL_CHROMA
        notes.append(f"The hues were taken to be at {value:g}/{chroma:g}. If not, set `value` and `chroma`.")
    else:
        value, chroma = rings.pop()
    return StimulusSpace("munsell", value=value, chroma=chroma)


def stimuli(rows: Rows, role: str, space: StimulusSpace) -> Floats:
    """Positions on a line, hue numbers, or radians in [0, 2π)."""
    column = rows.column(role)
    if space.kind == "munsell":
        return rows.require(column.apply(cells.hue), column, role, "a Munsell hue such as 7.5BG")
    values = rows.numbers(role)
    if space.kind == "line":
        return values
    angles = in_radians(rows, role, values, column)
    if role in ("target", "stimulus") and rows.kept.any():
        _check_coverage(rows, role, float(np.ptp(angles[rows.kept])) / math.tau)
    return wrapped(angles, space)


def in_radians(rows: Rows, role: str, values: Floats, column: Column) -> Floats:
    period = rows.period(role) or math.nan
    _check_unit(rows, role, period, values[rows.kept])
    rows.refuse(
        np.abs(values) > 2 * period,
        column,
        f"is more than two turns of a circle whose period is {period:g}. Correct the period of {role}, or "
        "filter the row out if this is a code for no answer.",
    )
    return values / period * math.tau


def _check_unit(rows: Rows, role: str, period: float, values: Floats) -> None:
    header, radians = rows.matches.get(role, ""), period < 7
    fix = f"the period of the {role} is {period:g}. Give it its own in `periods`"
    if (_DEGREES if radians else _RADIANS).search(header):
        raise InputError(
            f"periods: {header!r} is headed as {'degrees' if radians else 'radians'}, but {fix}."
        )
    if period >= 90 and len(values) >= 20 and np.abs(values).max() <= math.tau and (values % 1).any():
        rows.notes.append(f"Check the units: every {role} is small enough to be in radians, but {fix} if so.")


def _check_coverage(rows: Rows, role: str, turns: float) -> None:
    span = f"the {role} values of {rows.table.sheet.label} span {turns:.0%} of the declared period"
    if turns > 1.5:
        raise InputError(f"period: {span}. Give the full turn in that column's units.")
    if 0 < turns <= 0.5:
        rows.notes.append(f"Check the units: {span}. If they go all the way round, correct that period.")


def wrapped(values: Floats, space: StimulusSpace) -> Floats:
    if space.kind == "munsell":
        return HUE_TURN - (-values) % HUE_TURN
    # Twice, because the remainder of a tiny negative angle rounds up to 2π itself.
    return values % math.tau % math.tau if space.kind == "circle" else values


def chip_indices(rows: Rows, role: str) -> Ints:
    column = rows.column(role)
    _check_chip_numbers(rows, role, column)
    indices = column.apply(cells.chip, np.int32)
    rows.require(np.where(indices < 0, np.nan, indices), column, "chip", "one of the 330 WCS chips")
    return indices


def _check_chip_numbers(rows: Rows, role: str, column: Column) -> None:
    """Plain numbers could be anyone's, so they pass as WCS numbers only if something says that they are."""
    numbers = column.apply(cells.number)
    plain = np.isfinite(numbers)
    otherwise = f" If these are not the chips: {_DECLARE}." if rows.settings.kind == "naming" else ""
    rows.refuse(
        plain & ~np.isin(numbers, np.arange(1, CHIP_COUNT + 1)),
        column,
        f"is not a WCS chip number, from 1 to {CHIP_COUNT}. Correct it or filter it out.{otherwise}",
    )
    used = np.unique(numbers[plain & rows.kept])
    if rows.settings.space == "chips" or rows.settings.kind != "naming" or len(used) == CHIP_COUNT:
        return
    if rows.table.head.names and header_key(rows.matches.get(role, "")) not in CHIP_HEADERS:
        rows.refuse(
            plain, column, f"could be a WCS chip number or another stimulus. Set `space` to chips.{otherwise}"
        )
    if len(used) > 1 and used[-1] == len(used):
        rows.notes.append(
            f"Chips 1 to {len(used)} were read as WCS chip numbers, which are scattered over the grid. "
            "If the numbering is your own, give grid codes or Munsell notations instead."
        )


def grid_indices(rows: Rows) -> Ints:
    """Chips from a row and a column of the grid."""
    row_column = rows.column("row")
    # Marjieh et al. count rows upward from black; other numberings cannot be told apart.
    upward = header_key(rows.matches.get("row", "")) == "ycoordinate"
    if upward:
        row = len(ROWS) - rows.numbers("row")
    else:
        rows.refuse(
            row_column.where(cells.looks_numeric), row_column, "is not a grid row. Use the letters A to J."
        )
        row = row_column.apply(lambda text: ROWS.find(text.upper()) if len(text) == 1 else -1)
    indices = cells.grid_chips(row, rows.numbers("column"))
    rows.leave_out(indices < 0, "row and column are not a cell of the grid", row_column)
    return indices
