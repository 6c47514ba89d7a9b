"""Results as JSON, CSV or a download."""

from typing import Any, Literal
from urllib.parse import quote

from fastapi import Response
from pydantic import BaseModel, Field

from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.tables import to_csv

# For an endpoint's `responses`, so that the schema lists its other formats.
ALSO_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}
ALSO_CSV_AND_SVG: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}, "image/svg+xml": {}}}}


class Format(Record):
    format: Literal["json", "csv", "svg"] = "json"
    table: str | None = Field(None, max_length=100)
    """With `format=csv`, which of the result's tables to send. The default is its first."""
    figure: str | None = Field(None, max_length=100)
    """With `format=svg`, which figure. A language, its rotations and its rank have figures."""


def json_response(model: BaseModel, status_code: int = 200) -> Response:
    return Response(model.model_dump_json(), status_code, media_type="application/json")


def result_response(result: Result, asked: Format, kind: str) -> Response:
    stem = "-".join(filter(None, (kind, asked.figure if asked.format == "svg" else asked.table)))
    if asked.format == "svg":
        return download(result.svg(asked.figure).encode(), f"{stem}.svg", "image/svg+xml")
    if asked.format == "csv":
        return csv_response(result.table(asked.table), f"{stem}.csv")
    return json_response(result)


def csv_response(rows: Table, filename: str) -> Response:
    return download(to_csv(rows), filename, "text/csv")


def download(content: bytes, filename: str, media_type: str = "application/octet-stream") -> Response:
    """The name is percent-encoded, so it may be any text of a user's."""
    encoded = quote(filename, safe="")
    disposition = f'filename="{filename}"' if encoded == filename else f"filename*=utf-8''{encoded}"
    return Response(
        content, media_type=media_type, headers={"Content-Disposition": f"attachment; {disposition}"}
    )
