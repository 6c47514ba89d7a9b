"""Turns each sheet of a workbook into CSV, in a process of its own.

The spreadsheet library allocates every cell up to a sheet's far corner, filled or not, and ends the process
if it cannot. A small file can thus ask for gigabytes, and only a capped process can refuse it safely.
"""

import csv
import io
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence

import python_calamine as calamine

from chromalex.errors import ChromalexError, InputError, TooLargeError
from chromalex.io.limits import (
    MAX_CELLS,
    MAX_FILES,
    MAX_UNPACKED_BYTES,
    MAX_WORKBOOK_MEMORY,
    MAX_WORKBOOK_SECONDS,
    check_limit,
)

# By sheet name: the text in UTF-8, where line n is the sheet's row n, and whether the sheet is hidden.
Sheets = dict[str, tuple[bytes, bool]]


def sheets_as_csv(content: bytes, name: str) -> Sheets:
    command = [sys.executable, "-P", "-m", __name__]
    try:
        child = subprocess.run(
            command,
            input=pickle.dumps((content, name)),
            capture_output=True,
            timeout=MAX_WORKBOOK_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        raise _too_large(name) from None
    answer: Sheets | ChromalexError = pickle.loads(child.stdout)
    if isinstance(answer, ChromalexError):
        raise answer
    return answer


def damaged(name: str) -> InputError:
    return InputError(
        f"{name}: the file is damaged or locked with a password. Save it again, as CSV or xlsx."
    )


def _too_large(name: str) -> TooLargeError:
    return TooLargeError(
        f"{name}: opening this workbook takes more than {MAX_WORKBOOK_MEMORY:,} bytes of memory or "
        f"{MAX_WORKBOOK_SECONDS} seconds, which is the limit. Delete any stray cells far from the table, "
        "or save it as CSV."
    )


def _convert(content: bytes, name: str) -> Sheets:
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    check_limit(len(book.sheet_names), MAX_FILES, "sheets", name)
    converted, cells, size = {}, 0, 0
    for about in book.sheets_metadata:
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        sheet = _with_merges(book, about.name)
        cells += (sheet.total_height + 1) * sheet.width
        check_limit(cells, MAX_CELLS, "cells up to the last one in use", name)
        text = io.StringIO()
        csv.writer(text).writerows(_rows(sheet))
        converted[about.name] = text.getvalue().encode(), about.visible != calamine.SheetVisibleEnum.Visible
        size += len(converted[about.name][0])
        check_limit(size, MAX_UNPACKED_BYTES, "bytes once unpacked", name)
    if not converted:
        raise damaged(name)
    return converted


def _with_merges(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _rows(sheet: calamine.CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    left = sheet.start[1]
    try:
        merged_down = {start: end[0] for start, end in sheet.merged_cell_ranges if end[0] > start[0]}
    except calamine.MergedCellsNotSupported:
        merged_down = {}
    # A label merged down several rows belongs to each of them.
    carried: dict[int, tuple[str, int]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        texts = [cell if isinstance(cell, str) else _cell_text(cell) for cell in row]
        if merged_down:
            for column, text in enumerate(texts):
                if (index, column + left) in merged_down:
                    carried[column] = (text, merged_down[index, column + left])
                elif column in carried and index <= carried[column][1]:
                    texts[column] = carried[column][0]
        yield texts


def _cell_text(cell: object) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value
    return str(cell).removesuffix(".0")


def _answer(content: bytes, name: str) -> Sheets | ChromalexError:
    if sys.platform == "linux":
        import resource

        limits = (MAX_WORKBOOK_MEMORY, *resource.getrlimit(resource.RLIMIT_DATA))
        resource.setrlimit(resource.RLIMIT_DATA, (min(limit for limit in limits if limit > 0),) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        return _convert(content, name)
    except ChromalexError as error:
        return error
    except BaseException as error:  # A panic in the library is not an Exception.
        too_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        return _too_large(name) if too_large else damaged(name)


if __name__ == "__main__":
    pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
