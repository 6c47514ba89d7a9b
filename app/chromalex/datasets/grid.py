"""A 10 by 41 grid of terms, laid out as the WCS chart is, rewritten as a table of chips and terms."""

import numpy as np

from chromalex.color.chips import HUE_COLUMNS, ROWS
from chromalex.datasets import cells
from chromalex.datasets.files import Sheet
from chromalex.datasets.table import Column, Columns, Head, Table, first_rows
from chromalex.errors import InputError

_HUE_STEP = 2.5
_WIDTH = HUE_COLUMNS + 1
_NEUTRAL_HEADERS = ("n", "neutral", "neutrals", "achromatic")
_LETTERS = {letter: row for row, name in enumerate(ROWS) for letter in (name, name.lower())}

Lines = dict[int, list[str]]


def read_grid(sheet: Sheet, declared: bool) -> Table | None:
    """None if the sheet does not look like a grid, unless it is `declared` one."""
    lines = first_rows(sheet)
    wide = sum(len(line) >= HUE_COLUMNS for line in lines.values())
    if not declared and (wide < len(ROWS) // 2 or len(lines) > 3 * len(ROWS)):
        return None
    header = next((number for number, line in lines.items() if _column_numbers(line)), 0)
    body = {number: line for number, line in lines.items() if number > header}
    label, rows = _rows(body, _column_numbers(lines[header]) if header else {})
    columns = _column_numbers(lines[header]) if header else _unheaded_columns(body, rows or {}, label)
    if rows is None or not columns:
        if not declared and label is None:
            return None
        raise InputError(
            f"layout: {sheet.label} is not a grid of 10 rows by 41 columns, neutrals first. Label its rows "
            "A to J and its columns 0 to 40, or set `layout` to another."
        )
    if header and 0 not in columns.values():
        # The neutrals' column, just left of the hues, often has no heading.
        beside = min(columns) - 1
        columns |= {beside: 0} if beside >= 0 and beside != label else {}
    return _as_table(sheet, body, rows, columns)


def _column_numbers(line: list[str]) -> dict[int, int]:
    """Grid columns by position, if the line heads them with numbers or with Munsell hues."""
    found = {}
    for position, text in enumerate(line):
        number = 0 if text.casefold() in _NEUTRAL_HEADERS else cells.number(text)
        number = cells.hue(text) / _HUE_STEP if np.isnan(number) else number
        if number in range(_WIDTH + 1):
            found[position] = int(number)
    numbers = sorted(found.values())
    if numbers == list(range(1, _WIDTH + 1)):
        return {position: number - 1 for position, number in found.items()}
    return found if numbers in (list(range(_WIDTH)), list(range(1, _WIDTH))) else {}


def _rows(body: Lines, columns: dict[int, int]) -> tuple[int | None, dict[int, int] | None]:
    """The position of the row labels, if any, and the grid row of each line that is one."""
    for position in range(max(map(len, body.values()), default=0)):
        letters = {
            n: _LETTERS[text] for n, line in body.items() if (text := _cell(line, position)) in _LETTERS
        }
        order = list(letters.values())
        in_order = order in (sorted(set(order)), sorted(set(order), reverse=True))
        if position not in columns and len(order) >= len(ROWS) - 2 and in_order:
            return position, letters
    # Without labels, only the place of each of the ten rows says which it is.
    numbers = list(body)
    full = [number for number in numbers if sum(map(bool, body[number])) > 2]
    if len(numbers) > len(ROWS) and len(full) in (len(ROWS), len(ROWS) - 2):
        # Below a title. Rows A and J are either as full as the others or hold one cell each.
        numbers = numbers[max(numbers.index(full[0]) - (len(full) < len(ROWS)), 0) :]
    return None, dict(zip(numbers, range(len(ROWS)), strict=True)) if len(numbers) == len(ROWS) else None


def _unheaded_columns(body: Lines, rows: dict[int, int], label: int | None) -> dict[int, int]:
    first = 0 if label is None else label + 1
    widths = [len(body[number]) for number in rows]
    overflow = any(any(body[number][first + _WIDTH :]) for number in rows)
    if overflow or max(widths, default=0) < first + _WIDTH:
        return {}
    return {first + column: column for column in range(_WIDTH)}


def _cell(line: list[str], position: int) -> str:
    return line[position] if position < len(line) else ""


def _as_table(sheet: Sheet, body: Lines, rows: dict[int, int], columns: dict[int, int]) -> Table:
    answers = []
    for number, row in rows.items():
        terms = {column: _cell(body[number], position) for position, column in sorted(columns.items())}
        if ROWS[row] in "AJ":
            # White and black may be written once, or all along their rows.
            written = set(terms.values()) - {""}
            if len(written) > 1:
                raise InputError(
                    f"{sheet.label}, row {number}: grid row {ROWS[row]} is one chip, but has the terms "
                    f"{' and '.join(map(repr, sorted(written)[:2]))}. Give it one."
                )
            terms = {0: "".join(written)}
        answers += [(number, f"{ROWS[row]}{column}", term) for column, term in sorted(terms.items()) if term]
    if not answers:
        raise InputError(f"{sheet.label}: the grid is empty. Write a term in each cell that was named.")
    numbers, *texts = zip(*answers, strict=True)
    long = Columns([Column.of(values, np.arange(len(numbers))) for values in texts])
    head, lengths = Head(["chip", "term"], 0, 0, 2), np.full(len(numbers), 2)
    blocks = np.zeros_like(lengths)
    return Table(sheet, head, long, np.array(numbers), lengths, blocks, blocks > 0, from_grid=True)
