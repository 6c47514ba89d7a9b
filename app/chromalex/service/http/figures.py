"""Draws the figures of a result that the client already has, and serves the browser's copy of Vega."""

import gzip
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field
from pydantic_core import to_json

from chromalex.assets import cache_path
from chromalex.errors import InputError
from chromalex.figures import Drawable
from chromalex.figures.converter import convert
from chromalex.figures.drawable import draw, drawable_types
from chromalex.figures.output import FigureFormat
from chromalex.schema import Name, Record, validated
from chromalex.service.http.responses import FIGURE_FILES, figure_response
from chromalex.service.registry import ANALYSES

router = APIRouter(prefix="/figures", tags=["Figures"])
scripts = APIRouter(include_in_schema=False)
_bundling = threading.Lock()


class FigureRequest(Record):
    name: Name | None = None
    """The default is the result's first figure."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Every figure takes `width`, in pixels."""


class DrawRequest(Record):
    kind: Name
    """The kind of analysis that gave the result, or the name of its schema, such as `LanguageResult`."""
    result: dict[str, Any]

    def record(self) -> Drawable:
        """The result as its own class."""
        found = ANALYSES[self.kind].result if self.kind in ANALYSES else drawable_types().get(self.kind)
        if found is None:
            raise InputError(f"kind: {self.kind!r} is neither an analysis nor the name of a result's schema.")
        return validated(found, self.result)


class SpecsRequest(DrawRequest):
    figures: list[FigureRequest] = Field(max_length=200)


class ExportRequest(DrawRequest, FigureRequest):
    format: FigureFormat = "svg"


class Drawn(Record):
    spec: dict[str, Any] | None = None
    """Vega-Lite, with its data."""
    error: str | None = None
    """Why there is no `spec`."""


class Specs(Record):
    names: list[str]
    """Every figure that the result has."""
    titles: dict[str, str]
    """What each of those shows."""
    figures: list[Drawn]


@contextmanager
def _doubting_the_result() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    # The schema cannot tell whether a result that a client sends still agrees with itself.
    except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration) as error:
        raise InputError(
            f"result: it cannot be drawn ({error!r:.200}). Send it as the server gave it."
        ) from error


@router.post("", response_model=Specs, summary="Figures of a result as Vega-Lite, with nothing recomputed")
def draw_figures(body: SpecsRequest) -> Response:
    record, drawn = body.record(), []
    for asked in body.figures:
        try:
            with _doubting_the_result():
                drawn.append(f'{{"spec":{draw(record, asked.name, asked.options).to_json()}}}')
        except InputError as error:
            drawn.append(to_json({"error": str(error)}).decode())
    titles = record.figure_titles()
    listing = f'"names":{to_json(list(titles)).decode()},"titles":{to_json(titles).decode()}'
    return Response(f'{{{listing},"figures":[{",".join(drawn)}]}}', media_type="application/json")


@router.post(
    "/export",
    response_class=Response,
    responses={200: {"content": FIGURE_FILES}},
    summary="One figure of a result as a file, or as CSV what it shows, with nothing recomputed",
)
def export_figure(body: ExportRequest) -> Response:
    with _doubting_the_result():
        return figure_response(draw(body.record(), body.name, body.options), body.format)


@scripts.get("/static/vega.js")
def vega_script(request: Request) -> Response:
    headers = {"ETag": f'"{_release()}"', "Vary": "Accept-Encoding"}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    with _bundling:
        packed = _packed_vega()
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(packed), media_type="text/javascript", headers=headers)
    return Response(packed, media_type="text/javascript", headers=headers | {"Content-Encoding": "gzip"})


@cache
def _release() -> str:
    return version("vl-convert-python")


@cache
def _packed_vega() -> bytes:
    """It takes a second to make, so it is kept in the user's cache folder, if there is one to write in."""
    if file := cache_path(f"vega-{_release()}.js.gz"):
        with suppress(OSError):
            return file.read_bytes()
    packed = gzip.compress(convert("javascript_bundle").encode(), 6)
    if file:
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(packed)
            draft.replace(file)
    return packed
