"""The other items of a reconstruction trial's display, and how many items there were."""

import math

import numpy as np

from chromalex.arrays import Bools, Floats
from chromalex.color.spaces import StimulusSpace
from chromalex.errors import InputError
from chromalex.io import cells
from chromalex.io.no_answer import likely_codes
from chromalex.io.non_target_coding import from_target, undeclared_coding
from chromalex.io.roles import by_role
from chromalex.io.rows import Rows
from chromalex.io.spaces import check_coverage, in_radians, wrapped
from chromalex.io.table import Column

_ABSENT = {".", *map(str.casefold, cells.BLANKS)}
_ENOUGH_TO_COVER = 20


def read_set_size(rows: Rows) -> Floats | None:
    """The number of items on each trial, NaN where it is not given."""
    if not rows.has("set_size"):
        return None
    declared = "set_size" in rows.constants or "set_size" in by_role(rows.settings, "columns")
    column = rows.column("set_size") if declared else rows.table.column(rows.matches["set_size"])
    sizes = rows.parse(column)
    counts = (sizes >= 1) & (sizes % 1 == 0)
    wrong = ~counts & ~column.where(_is_absent)
    if not declared and (wrong & rows.kept).sum() >= (counts & rows.kept).sum():
        # Labels such as "low" and "high" can still be the conditions.
        return None
    rows.leave_out(wrong, "set size is not a whole number from 1", rows.column("set_size"))
    return sizes


def read_non_targets(
    rows: Rows, space: StimulusSpace, target: Floats | None, response: Floats, set_size: Floats | None
) -> list[Floats]:
    """Each column of non-targets as stimuli or, with no `target`, less the target. NaN is an absent item."""
    if not rows.non_targets:
        return []
    coding = rows.settings.non_target_coding or ("relative_to_target" if target is None else "absolute")
    if coding == "absolute" and target is None:
        raise InputError(
            "non_target_coding: absolute non-targets cannot be placed without the target. Give its column "
            "in `columns`, or set `columns.non_targets` to none."
        )
    rows.uses |= dict.fromkeys(rows.non_targets, "non_targets")
    columns = [rows.table.column(name) for name in rows.non_targets]
    as_hues = space.kind == "munsell" and coding == "absolute"
    values = np.column_stack([_read(rows, name, as_hues) for name in rows.non_targets])
    if set_size is not None:
        _check_count(rows, columns, ~np.isnan(values), set_size)
    if not as_hues:
        _check_codes(rows, columns, values, signed=coding != "absolute")
    if space.kind == "circle":
        values = _angles(rows, values, "error" if target is None else "target")
    errors = response if target is None else response - target
    if rows.settings.non_target_coding is None and not as_hues:
        coding = undeclared_coding(rows, space, values, target, errors)
    if coding != "absolute":
        values = from_target(values, coding, errors) + (0 if target is None else target[:, None])
    elif space.kind == "circle" and len(given := _given(rows, values)) >= _ENOUGH_TO_COVER:
        check_coverage(rows, "non-target", float(np.ptp(given)) / math.tau)
    return list(wrapped(values, space).T)


def _is_absent(text: str) -> bool:
    return text.casefold() in _ABSENT


def _given(rows: Rows, values: Floats) -> Floats:
    return values[rows.kept[:, None] & ~np.isnan(values)]


def _read(rows: Rows, name: str, as_hues: bool) -> Floats:
    column = rows.table.column(name)
    absent = column.where(_is_absent) | rows.is_among(column, rows.settings.no_answer)
    values = np.where(absent, np.nan, column.apply(cells.hue) if as_hues else rows.parse(column))
    unreadable, expected = np.isnan(values) & ~absent, "a Munsell hue" if as_hues else "a number"
    # Leaving out so many would leave out whole set sizes.
    if (unreadable & rows.kept).sum() > max(1, (~absent & rows.kept).sum() / 10):
        rows.refuse(
            unreadable,
            column,
            f"in {name!r} is not {expected}. If it marks an absent item, add it to `no_answer`. Otherwise "
            "check `columns.non_targets` and `non_target_coding`.",
        )
    rows.leave_out(unreadable, f"a non-target is not {expected}", column)
    return values


def _check_count(rows: Rows, columns: list[Column], present: Bools, set_size: Floats) -> None:
    surplus = present & (present.cumsum(axis=1) > set_size[:, None] - 1) & rows.kept[:, None]
    if surplus.any():
        row, place = np.argwhere(surplus)[0]
        rows.refuse(
            surplus[:, place],
            columns[place],
            f"in {rows.non_targets[place]!r} is one non-target too many for a set size of {set_size[row]:g}, "
            "which counts the target. Where an item is absent, leave its cell empty or write NA.",
        )
    if short := np.count_nonzero((present.sum(axis=1) < set_size - 1) & rows.kept):
        rows.notes.append(
            f"{rows.table.label}: rows with fewer non-targets than their set size implies: {short:,}."
        )


def _check_codes(rows: Rows, columns: list[Column], values: Floats, *, signed: bool) -> None:
    if not rows.settings.no_answer or not len(given := _given(rows, values)):
        return
    codes = likely_codes(given, angles=True)
    if signed:
        codes = np.union1d(likely_codes(given, angles=True, signed=True), codes[codes == 0])
    for name, column, each in zip(rows.non_targets, columns, values.T, strict=True):
        rows.refuse(
            np.isin(each, codes),
            column,
            f"in {name!r} could be a code for an absent item. If so, empty those cells or, if no response "
            "has that value, add it to `no_answer`. If nothing here is a code, make `no_answer` empty.",
        )


def _angles(rows: Rows, values: Floats, sibling: str) -> Floats:
    if rows.period(sibling) != rows.settings.period and "non_targets" not in by_role(
        rows.settings, "periods"
    ):
        raise InputError(f"periods: the {sibling} has a period of its own. Give that of `non_targets` too.")
    angles = [
        in_radians(rows, "non_targets", np.nan_to_num(each), rows.table.column(name), name)
        for name, each in zip(rows.non_targets, values.T, strict=True)
    ]
    return np.where(np.isnan(values), np.nan, np.column_stack(angles))
