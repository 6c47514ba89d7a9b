"""Rows that an import was given twice: the same file, its table in another format, or the same block."""

from collections.abc import Sequence

import numpy as np

from chromalex.errors import InputError
from chromalex.io.rows import Rows
from chromalex.io.table import Table, header_key

# Two people can give the same few answers.
_TOO_MANY_FOR_CHANCE = 10


def leave_out_copies(parts: Sequence[Rows]) -> None:
    originals: list[Rows] = []
    for rows in parts:
        table, shown = rows.table, rows.table.columns
        if table.repeated.any():
            rows.leave_out(table.repeated, "a copy of an earlier block of rows", shown[0])
            rows.notes.append(f"{table.sheet.label} holds the same block of rows twice. It was read once.")
        original = next((other for other in originals if _is_copy(table, other.table)), None)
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
            rows.notes.append(f"The rows of {original.table.label} were given twice, and were read once.")


def _labels(rows: Rows) -> tuple[object, ...]:
    return rows.constants, rows.person("anyone")


def _is_copy(table: Table, other: Table) -> bool:
    """Sheets of one workbook are chosen by name, so they are never taken for copies."""
    return (
        table.sheet.file is not other.sheet.file
        and len(table) == len(other)
        and list(map(header_key, table.names)) == list(map(header_key, other.names))
        and all(table.columns[at].same_as(other.columns[at]) for at in range(len(table.names)))
    )
