"""Upload, preview, list, download and delete datasets; and the simulated examples."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Form, Path, Query, Response, UploadFile
from pydantic import Field, field_validator
from pydantic_core import from_json

from chromalex.figures.drawable import draw, parse_options
from chromalex.io.files import File
from chromalex.io.limits import MAX_FILES
from chromalex.io.preview import DatasetPreview, preview
from chromalex.io.settings import Kind, Space
from chromalex.io.tidy import exported_frame
from chromalex.io.uploads import UploadSettings
from chromalex.schema import Record
from chromalex.service import intake
from chromalex.service.examples import EXAMPLES, example_file, find_example, template_file
from chromalex.service.http.dependencies import ServicesDep
from chromalex.service.http.responses import (
    ALSO_CSV,
    ALSO_CSV_AND_FIGURES,
    Format,
    csv_response,
    download,
    figure_response,
    json_response,
)
from chromalex.service.store.datasets import DatasetInfo, DatasetName, DatasetPage

router = APIRouter(tags=["Datasets"])

MULTIPART = Form(media_type="multipart/form-data")
_LISTS = ("ignore", "difference", "filters", "no_answer", "sheets", "merge")
_CSV_FILE: dict[str, Any] = {"response_class": Response, "responses": ALSO_CSV}


class DatasetUpload(UploadSettings):
    """Fields that hold a list or an object are sent as JSON text. A list may also repeat its field."""

    file: list[UploadFile] = Field(min_length=1, max_length=MAX_FILES)
    """CSV, Excel, R, MATLAB or JSON files, or a zip of them. Several files are appended as one dataset."""
    lookup: UploadFile | None = None
    """A table that translates the files' own stimulus codes into chips or other colors."""

    @field_validator("columns", "constants", "periods", "lookup_columns", "spellings", mode="before")
    @classmethod
    def _object(cls, given: object) -> object:
        return _from_json(given) if isinstance(given, str) else given

    @field_validator(*_LISTS, mode="before")
    @classmethod
    def _list(cls, given: object) -> object:
        if not isinstance(given, list):
            return given
        items = [
            _from_json(item) if isinstance(item, str) and item.startswith(("[", "{")) else item
            for item in given
        ]
        return items[0] if len(items) == 1 and isinstance(items[0], list) else items

    def settings(self) -> UploadSettings:
        return UploadSettings.of(self)

    def lookup_file(self) -> File | None:
        return uploaded([self.lookup])[0] if self.lookup else None


class DatasetFilter(Record):
    kind: Kind | None = None
    space: Space | None = None
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, lt=2**31)
    format: Literal["json", "csv"] = "json"


class ExampleSummary(Record):
    name: str
    title: str
    about: str
    settings: dict[str, Any]
    """What a file like this declares."""


class ExampleList(Record):
    examples: list[ExampleSummary]


def _from_json(text: str) -> object:
    try:
        return from_json(text)
    except ValueError as error:
        raise ValueError(f"this field is JSON text, and cannot be read: {error}") from None


def uploaded(uploads: Sequence[UploadFile]) -> list[File]:
    """Under their own names, without any folder that the client sent along."""
    return [
        File(PureWindowsPath(each.filename or "").name[-200:] or "file", each.file.read()) for each in uploads
    ]


def _created(info: DatasetInfo) -> Response:
    response = json_response(info, 201)
    response.headers["Location"] = f"/api/v1/datasets/{info.id}"
    return response


@router.post("/datasets", status_code=201, response_model=DatasetInfo, summary="Import files as a dataset")
def add_dataset(upload: Annotated[DatasetUpload, MULTIPART], services: ServicesDep) -> Response:
    """The same files with the same settings give the dataset that is `already_stored`, and not a copy."""
    files = uploaded(upload.file)
    return _created(intake.take_in(services.library, files, upload.settings(), upload.lookup_file()))


@router.post("/datasets/preview", response_model=DatasetPreview, summary="See how files would be imported")
def preview_dataset(upload: Annotated[DatasetUpload, MULTIPART]) -> Response:
    return json_response(preview(uploaded(upload.file), upload.settings(), upload.lookup_file()))


@router.get(
    "/datasets", response_model=DatasetPage, responses=ALSO_CSV, summary="List datasets, newest first"
)
def list_datasets(query: Annotated[DatasetFilter, Query()], services: ServicesDep) -> Response:
    page = services.library.datasets.page(query.kind, query.space, query.limit, query.offset)
    if query.format == "json":
        return json_response(page)
    return csv_response(
        [each.model_dump(mode="json", exclude={"levels", "factors"}) for each in page.datasets],
        "datasets.csv",
    )


@router.get(
    "/datasets/{id}",
    response_model=DatasetInfo,
    responses=ALSO_CSV_AND_FIGURES,
    summary="Get a dataset's import report, its figure or, as CSV, every row as it was understood",
)
def get_dataset(id: str, services: ServicesDep, asked: Annotated[Format, Query()]) -> Response:
    datasets = services.library.datasets
    info = datasets.get(id)
    if asked.format == "json":
        return json_response(info)
    if asked.wants_table:
        return csv_response(exported_frame(datasets.whole_content(info)), f"{info.name}.csv")
    return figure_response(draw(info, asked.figure, parse_options(asked.options)), asked.format, info.name)


@router.get(
    "/datasets/{id}/files/{position}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
    summary="Download an original file, counting from 0",
)
def get_original(id: str, position: Annotated[int, Path(ge=0)], services: ServicesDep) -> Response:
    file = services.library.datasets.original(id, position)
    return download(file.content, file.name)


@router.patch("/datasets/{id}", response_model=DatasetInfo, summary="Rename a dataset")
def rename_dataset(id: str, change: DatasetName, services: ServicesDep) -> Response:
    return json_response(services.library.datasets.rename(id, change.name))


@router.post(
    "/datasets/{id}/readings",
    status_code=201,
    response_model=DatasetInfo,
    summary="Read a dataset's stored files again, as a new dataset",
)
def reread_dataset(
    id: str,
    changes: Annotated[dict[str, Any], Body(examples=[{"columns": {"target": "shown"}, "filters": None}])],
    services: ServicesDep,
) -> Response:
    """The body has the settings that change, and null unsets one. The earlier dataset stays as it is."""
    return _created(intake.read_again(services.library, id, changes))


@router.delete("/datasets/{id}", status_code=204, summary="Delete a dataset and its original files")
def delete_dataset(id: str, services: ServicesDep) -> None:
    services.library.datasets.delete(id)


@router.get("/examples", summary="List the simulated example files")
def list_examples() -> ExampleList:
    return ExampleList(
        examples=[
            ExampleSummary(name=name, title=each.title, about=each.about, settings=each.settings)
            for name, each in EXAMPLES.items()
        ]
    )


@router.get("/examples/{name}", **_CSV_FILE, summary="Download a simulated example, or its blank template")
def get_example(name: str, template: bool = False) -> Response:
    file = template_file(name) if template else example_file(name)
    return download(file.content, file.name, "text/csv")


@router.post(
    "/examples/{name}", status_code=201, response_model=DatasetInfo, summary="Import a simulated example"
)
def import_example(name: str, services: ServicesDep) -> Response:
    """Importing it again gives the same dataset, not a copy."""
    settings = find_example(name).import_settings()
    return _created(services.library.datasets.add([example_file(name)], settings, f"simulated-{name}"))
