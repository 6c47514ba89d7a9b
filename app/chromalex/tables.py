"""Writes tables as CSV that spreadsheets open safely."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# A spreadsheet runs such a cell as a formula. It skips blanks first, and some take the full-width signs too.
_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-=+@－＝＋＠]")


def to_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """UTF-8, with a byte-order mark if there is text beyond ASCII, which Excel would otherwise garble."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_cells(columns))
    writer.writerows(_cells(map(row.get, columns)) for row in rows)
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def _cells(values: Iterable[Any]) -> list[Any]:
    return [value if type(value) in (int, float) else _cell(value) for value in values]


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and _FORMULA.match(value):
        return "'" + value
    return value
