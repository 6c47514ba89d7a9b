"""Results as JSON, CSV or a download."""

from typing import Any, Literal
from urllib.parse import quote

import pandas as pd
from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from chromalex.errors import InputError
from chromalex.figures.drawable import draw, parse_options
from chromalex.figures.output import Figure, FigureFormat
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.tables import csv_blocks

# For an endpoint's `responses`, so that the schema lists its other formats.
ALSO_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}
_MEDIA_TYPES = {
    "csv": "text/csv",
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "vega-lite": "application/vnd.vegalite+json",
}
FIGURE_FILES: dict[str, Any] = {media_type: {} for media_type in _MEDIA_TYPES.values()}
ALSO_CSV_AND_FIGURES: dict[int | str, dict[str, Any]] = {200: {"content": FIGURE_FILES}}


class Format(Record):
    format: Literal["json", "csv", "svg", "png", "pdf", "vega-lite"] = "json"
    table: str | None = Field(None, max_length=100)
    """With `format=csv`, which of the result's tables to send. The default is its first."""
    figure: str | None = Field(None, max_length=100)
    """Which of the result's figures to send, by default its first. With `format=csv`, what that shows."""
    options: str | None = Field(None, max_length=10_000)
    """The figure's options as a JSON object, such as `{"width": 480}`."""

    @property
    def wants_table(self) -> bool:
        """Whether it asks for a table of the result's own, and not a figure or the table of one."""
        of_figure = self.figure is not None or self.options is not None
        if self.format == "csv" and of_figure and self.table is not None:
            raise InputError("table: ask for a table or for a figure's data, not both.")
        return self.format == "csv" and not of_figure


def json_response(model: BaseModel, status_code: int = 200) -> Response:
    return Response(model.model_dump_json(), status_code, media_type="application/json")


def result_response(result: Result, asked: Format, kind: str) -> Response:
    if asked.format == "json":
        return json_response(result)
    if asked.wants_table:
        return csv_response(result.table(asked.table), "-".join(filter(None, (kind, asked.table))) + ".csv")
    return figure_response(draw(result, asked.figure, parse_options(asked.options)), asked.format)


def figure_response(figure: Figure, format: FigureFormat, stem: str = "") -> Response:
    ending = "vl.json" if format == "vega-lite" else format
    return download(figure.to_bytes(format), f"{stem or figure.file_stem}.{ending}", _MEDIA_TYPES[format])


def csv_response(rows: pd.DataFrame | list[dict[str, Any]], filename: str) -> Response:
    return StreamingResponse(csv_blocks(rows), media_type="text/csv", headers=_attachment(filename))


def download(content: bytes, filename: str, media_type: str = "application/octet-stream") -> Response:
    return Response(content, media_type=media_type, headers=_attachment(filename))


def _attachment(filename: str) -> dict[str, str]:
    """The name is percent-encoded, so it may be any text of a user's."""
    encoded = quote(filename, safe="")
    disposition = f'filename="{filename}"' if encoded == filename else f"filename*=utf-8''{encoded}"
    return {"Content-Disposition": f"attachment; {disposition}"}
