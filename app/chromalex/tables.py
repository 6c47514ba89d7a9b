"""Tables as data frames, and as CSV that spreadsheets open safely."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd
from pydantic import BaseModel

# A spreadsheet runs such a cell as a formula. It skips blanks first, and some take the full-width signs too.
_BLANKS, _SIGN = r"\s\x00-\x1f\u200b-\u200f\u2060\ufeff", "[-=+@－＝＋＠]"
FORMULA = re.compile(rf"[\t\r]|[{_BLANKS}]*{_SIGN}")
# A spreadsheet that splits on semicolons ignores our quotes, so for it a cell begins within ours. This finds
# where such a cell is a formula, however many apostrophes it has already. A bare number is harmless.
INNER_FORMULA = re.compile(
    rf"(?<=[;\t\r\n])(?='*(?:(?![\t\r\n])[{_BLANKS}\"])*{_SIGN})"
    r"(?! *[-+][\d.]+ *(?:;|\Z))"
)
_BLOCK_CELLS = 100_000


def frame(rows: Iterable[BaseModel | Mapping[str, Any]]) -> pd.DataFrame:
    """A data frame of records, in which whole numbers stay whole where some are missing.

    >>> frame([{"n": 1}, {"n": None}])["n"].dtype
    Int64Dtype()
    """
    records = [row.model_dump(mode="json") if isinstance(row, BaseModel) else row for row in rows]
    table = pd.DataFrame(records)
    for name in table.columns[table.isna().any()]:
        if pd.api.types.infer_dtype(values := [row.get(name) for row in records]) == "integer":
            table[name] = pd.array(values, "Int64")
    return table


def by_point(curves: Iterable[BaseModel]) -> pd.DataFrame:
    """A data frame of records that hold lists of equal length, with a row for each place in the lists."""
    parts = [pd.DataFrame(dict(curve)) for curve in curves]
    return pd.concat(parts, ignore_index=True).infer_objects() if parts else pd.DataFrame()


def to_csv(table: pd.DataFrame | Iterable[Mapping[str, Any]]) -> bytes:
    """A table as CSV in UTF-8, with text that a spreadsheet would run as a formula made inert.

    Text beyond ASCII brings a byte-order mark, without which Excel would garble it.
    """
    return b"".join(csv_blocks(table))


def csv_blocks(table: pd.DataFrame | Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """The same CSV a few thousand rows at a time, so that it need never be held whole."""
    table = table if isinstance(table, pd.DataFrame) else frame(table)
    header = _lines([map(_cell, table.columns)])
    is_ascii = header.isascii() and all(_is_ascii(column) for _, column in table.items())
    yield header.encode("ascii" if is_ascii else "utf-8-sig")
    step = _BLOCK_CELLS // (len(table.columns) + 1) + 1
    for start in range(0, len(table), step):
        columns = (_cells(column) for _, column in table.iloc[start : start + step].items())
        yield _lines(zip(*columns, strict=True)).encode()


def _lines(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _is_ascii(column: "pd.Series[Any]") -> bool:
    if column.dtype.kind in "iufb":
        return True
    values = column if column.dtype == object else column.unique()
    return all(str(value).isascii() for value in values)


def _cells(column: "pd.Series[Any]") -> list[Any]:
    values = column.astype(object).where(column.notna(), None).tolist()
    return values if column.dtype.kind in "iuf" else list(map(_cell, values))


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    if ";" in value or not value.isprintable():
        value = INNER_FORMULA.sub("'", value)
    return "'" + value if FORMULA.match(value) else value
