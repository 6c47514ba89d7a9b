"""Results as JSON, CSV or a download."""

from typing import Any, Literal
from urllib.parse import quote

from fastapi import Response
from pydantic import BaseModel, Field

from chromalex.analyses.base import Model, Result, Table
from chromalex.analyses.execution import pick_table
from chromalex.tables import to_csv

# For an endpoint's `responses`, so that the schema lists its CSV twin.
ALSO_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


class Format(Model):
    format: Literal["json", "csv"] = "json"
    table: str | None = Field(None, max_length=100)
    """With `format=csv`, which of the result's tables to send. The default is its first."""


def json_response(model: BaseModel, status_code: int = 200) -> Response:
    return Response(model.model_dump_json(), status_code, media_type="application/json")


def table_response(result: Result, table: str | None, stem: str) -> Response:
    name, rows = pick_table(result, table)
    return csv_response(rows, f"{stem}.csv" if name == stem else f"{stem}-{name}.csv")


def csv_response(rows: Table, filename: str) -> Response:
    return download(to_csv(rows), filename, "text/csv")


def download(content: bytes, filename: str, media_type: str = "application/octet-stream") -> Response:
    """The name is percent-encoded, so it may be any text of a user's."""
    encoded = quote(filename, safe="")
    disposition = f'filename="{filename}"' if encoded == filename else f"filename*=utf-8''{encoded}"
    return Response(
        content, media_type=media_type, headers={"Content-Disposition": f"attachment; {disposition}"}
    )
