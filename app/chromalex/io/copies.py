"""Rows that an import was given twice: the same block, the same table in any format, or an earlier export."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from chromalex.arrays import Ints
from chromalex.errors import InputError
from chromalex.io.rows import Rows
from chromalex.io.table import Table, header_key

# Two people can give the same few answers.
_TOO_MANY_FOR_CHANCE = 10


def leave_out_copies(parts: Sequence[Rows]) -> None:
    hashes = cache(lambda rows: _row_hashes(rows.table))
    ordered = cache(lambda rows: np.sort(hashes(rows)))

    def is_copy(rows: Rows, other: Rows) -> bool:
        """Sheets of one workbook are chosen by name, so they are never taken for copies."""
        if rows.table.sheet.file is other.table.sheet.file:
            return False
        if not _tells_people_apart(rows):
            return len(rows.table) == len(other.table) and np.array_equal(hashes(rows), hashes(other))
        if not rows.has("target") and len(np.unique(ordered(other))) < 0.9 * len(other.table):
            # Rounded errors recur, so one person's can all be among another's.
            starts_it = np.array_equal(hashes(rows), hashes(other)[: len(rows.table)])
            return starts_it or np.array_equal(ordered(rows), ordered(other))
        return all(_holds(ordered(other), some) for some in (hashes(rows)[:1], hashes(rows)))

    originals: list[Rows] = []
    for rows in sorted(parts, key=lambda rows: -len(rows.table)):
        table, shown = rows.table, rows.table.columns
        if table.repeated.any():
            rows.leave_out(table.repeated, "a copy of an earlier block of rows", shown[0])
            rows.notes.append(f"{table.sheet.label} holds the same block of rows twice. It was read once.")
        original = next((other for other in originals if is_copy(rows, other)), None)
        relabeled = original is not None and _labels(rows) != _labels(original)
        if original is None or (relabeled and len(table) < _TOO_MANY_FOR_CHANCE):
            originals.append(rows)
        elif relabeled:
            raise InputError(
                f"file: {table.label} has the same rows as {original.table.label}, and would be labeled "
                "differently. Remove the copy or, if it is not one, put each file's label in a column."
            )
        else:
            rows.leave_out(np.ones(len(table), dtype=bool), f"a copy of {original.table.label}", shown[0])
            rows.notes.append(
                f"The rows of {table.label} are in {original.table.label} too, and were read once."
            )


def _tells_people_apart(rows: Rows) -> bool:
    """Whether finding these rows among another file's, in any order, is more than two people agreeing.

    A reconstruction is one of hundreds of colors, but everyone can get the same choices right.
    """
    return rows.settings.kind == "reconstruction" and len(rows.table) >= _TOO_MANY_FOR_CHANCE


def _labels(rows: Rows) -> tuple[object, ...]:
    return rows.constants, rows.person("anyone")


def _row_hashes(table: Table) -> Ints:
    """A number for each row, whatever the order of the columns."""
    total = np.zeros(len(table), dtype=np.int64)
    for name in table.names:
        column, key = table.column(name), header_key(name)
        total += np.array([hash((key, text)) for text in column.values], dtype=np.int64)[column.codes]
    return total


def _holds(ordered: Ints, wanted: Ints) -> bool:
    return bool((ordered[np.searchsorted(ordered, wanted) % len(ordered)] == wanted).all())
