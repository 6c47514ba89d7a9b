"""Exports that were joined into one file, as a table for each run of rows under the same header."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from chromalex.arrays import Bools
from chromalex.datasets.cells import BLANKS, is_measurement
from chromalex.datasets.limits import MAX_HEADERS, check_limit
from chromalex.datasets.table import Column, Head, Table, header_key
from chromalex.errors import InputError

_SAMPLED_ROWS = 200


def split_at_headers(table: Table, known: Collection[str]) -> Iterator[Table]:
    """The header rows themselves are in none of the tables. `known` are the keys of the usual headers."""
    header_rows = np.flatnonzero(_is_header(table, known))
    if not len(header_rows):
        yield table
        return
    check_limit(len(header_rows), MAX_HEADERS, "header rows", table.label)
    heads = [table.head, *(_head(table, row) for row in header_rows.tolist())]
    spans = map(np.arange, [0, *header_rows + 1], [*header_rows, len(table)])
    blocks = [(head, rows) for head, rows in zip(heads, spans, strict=True) if len(rows)]
    if not blocks:
        raise InputError(f"{table.label}: the file has only headers. Export the data again.")
    seen: set[tuple[object, ...]] = set()
    for keys, run in groupby(blocks, lambda block: _keys(block[0])):
        same_heads, spans_of_run = zip(*run, strict=True)
        repeated = []
        for rows in spans_of_run:
            content = (keys, *(column.codes[rows].tobytes() for column in table.columns.raw))
            repeated.append(np.full(len(rows), content in seen))
            seen.add(content)
        part = table.only(np.concatenate(spans_of_run))
        numbers = np.repeat(np.arange(len(spans_of_run)), list(map(len, spans_of_run)))
        yield replace(part, head=same_heads[0], blocks=numbers, repeated=np.concatenate(repeated))


def _is_header(table: Table, known: Collection[str]) -> Bools:
    """A header has words where its columns have measurements, and some of them are names of columns."""
    own = _keys(table.head)
    measured = [
        column
        for key, column in zip(own, table.columns.raw, strict=False)
        if key in known and _holds_measurements(column)
    ]
    found = np.zeros(len(table), dtype=bool)
    if not measured:
        return found
    rows = np.flatnonzero(np.any([column.where(_is_word) for column in measured], axis=0))
    # With a name over every such column, the other cells may be anything, such as speakers' numbers.
    found[rows] = np.all(
        [each[rows].where(lambda text: header_key(text) in known) for each in measured], axis=0
    )
    # Otherwise none may be a measurement. One of the first header's names is enough; of others, it takes two.
    weights = dict.fromkeys(known, 1) | dict.fromkeys(set(own).intersection(known), 2)
    names = np.zeros(len(rows))
    for column in table.columns.raw:
        unmeasured = ~column[rows].where(lambda text: is_measurement(text.strip()))
        rows = rows[unmeasured]
        names = names[unmeasured] + column[rows].apply(lambda text: weights.get(header_key(text), 0))
    found[rows[names >= 2]] = True
    return found


def _holds_measurements(column: Column) -> bool:
    return any(is_measurement(text.strip()) for text in column[:_SAMPLED_ROWS].values)


def _is_word(text: str) -> bool:
    # The first test spares a million numbers the others.
    return text[:1] not in "-0123456789" and text.strip() not in BLANKS and not is_measurement(text.strip())


def _head(table: Table, row: int) -> Head:
    names = [table.columns.cell(position, row) for position in range(len(table.columns.raw))]
    while not names[-1]:
        names.pop()
    return replace(table.head, names=names, skip=int(table.row_numbers[row]), above=0, is_first=False)


def _keys(head: Head) -> tuple[str, ...]:
    return tuple("|".join(map(header_key, head.names)).rstrip("|").split("|"))
