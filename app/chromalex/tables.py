"""Tables as data frames, and as CSV that spreadsheets open safely."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from pydantic import BaseModel

# A spreadsheet runs such a cell as a formula. It skips blanks first, and some take the full-width signs too.
_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-=+@－＝＋＠]")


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
    table = table if isinstance(table, pd.DataFrame) else frame(table)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, table.columns))
    writer.writerows(zip(*(_cells(column) for _, column in table.items()), strict=True))
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def _cells(column: "pd.Series[Any]") -> list[Any]:
    values = column.astype(object).where(column.notna(), None).tolist()
    return values if column.dtype.kind in "iuf" else list(map(_cell, values))


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False)
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value
