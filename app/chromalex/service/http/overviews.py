"""Any result in words and tables, for a page that knows nothing of its kind."""

from typing import Any

from pydantic_core import from_json

from chromalex.result import Result
from chromalex.schema import Record

_ROWS_SHOWN = 500


class TableStart(Record):
    name: str
    columns: list[str]
    rows: list[list[Any]]
    """The first 500."""
    total: int


class Overview(Record):
    headlines: list[str]
    tables: list[TableStart]


def overview(result: Result) -> Overview:
    tables = [
        TableStart(
            name=name,
            columns=list(map(str, table.columns)),
            rows=from_json(table.head(_ROWS_SHOWN).to_json(orient="values", double_precision=15)),
            total=len(table),
        )
        for name, table in result.tables().items()
        if len(table)
    ]
    return Overview(headlines=result.headlines(), tables=tables)
