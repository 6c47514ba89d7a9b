"""The service from Python: any kind of request, and the home's datasets, with no server."""

import atexit
import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from chromalex.color.spaces import StimulusSpace
from chromalex.io.files import FRAME_FORMAT, File, Paths, frame_file, lookup_file, read_paths
from chromalex.io.preview import DatasetPreview, preview
from chromalex.io.settings import space_settings
from chromalex.io.uploads import UploadSettings
from chromalex.result import Result
from chromalex.running import on_threads, progress_bar
from chromalex.schema import validated
from chromalex.service import intake
from chromalex.service.jobs.executors import open_workers
from chromalex.service.registry import find_analysis
from chromalex.service.request_files import with_files_imported
from chromalex.service.settings import Settings, load_settings
from chromalex.service.store.database import Database
from chromalex.service.store.datasets import DatasetInfo, DatasetName, DatasetPage
from chromalex.service.store.library import Library
from chromalex.work import Work


def run(kind: str, *, files_to: str | os.PathLike[str] | None = None, **fields: Any) -> Any:
    """Runs the analysis `kind` on its request's fields, as HTTP would, and returns its result.

    Ids refer to what is stored in CHROMALEX_HOME. In place of one, `{"file": path, **settings}` imports a
    file or a data frame. Files that come with the result, such as a proof's certificate, are written to the
    folder `files_to`.

    >>> run("optimize", k=3).categories_used
    3
    """
    return run_request({"kind": kind, **fields}, files_to, Path())


def run_request(
    fields: Mapping[str, Any], files_to: str | os.PathLike[str] | None = None, folder: Path | None = None
) -> Result:
    """The paths of files in the request start at `folder`. Without one, it may name no file."""
    analysis = find_analysis(fields.get("kind"))
    own = {name: value for name, value in fields.items() if name != "kind"}
    request = validated(analysis.request, with_files_imported(analysis, own, folder, add_dataset))
    settings = current_settings()
    if analysis.route:
        return analysis.execute(request, _library(settings.home), Work())
    with work_for(settings) as work, progress_bar(work, analysis.kind):
        result = analysis.execute(request, _library(settings.home), work)
    if files_to is not None:
        save_files(result, files_to)
    return result


def save_files(result: Result, folder: str | os.PathLike[str]) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in result.files.items():
        Path(folder, name).write_bytes(content)


@contextmanager
def work_for(settings: Settings) -> Iterator[Work]:
    if settings.dask_address:
        with (
            closing(open_workers(settings)) as workers,
            closing(Work(workers.executor, workers.count)) as work,
        ):
            yield work
    else:
        with on_threads(settings.workers) as work:
            yield work


@cache
def _library(home: Path) -> Library:
    database = Database(home)
    atexit.register(database.close)  # which moves the log's changes into the one file that users back up
    return Library(database, home)


def add_dataset(paths: Paths | pd.DataFrame, **settings: Any) -> DatasetInfo:
    """Stores a data frame, a file or several files as one dataset, with the settings of `POST /datasets`.

    The same data with the same settings give the dataset that is `already_stored`. The `kind` may be left out
    where the columns show it. A `lookup` is a path, a data frame, or a dictionary from code to color.
    """
    lookup = lookup_file(settings.pop("lookup", None))
    return intake.take_in(own_library(), *_upload(paths, settings), lookup)


def preview_dataset(paths: Paths | pd.DataFrame, **settings: Any) -> DatasetPreview:
    """Shows how `add_dataset` would read the same arguments, and stores nothing."""
    lookup = lookup_file(settings.pop("lookup", None))
    return preview(*_upload(paths, settings), lookup)


def reread_dataset(dataset_id: str, **changes: Any) -> DatasetInfo:
    """Reads a dataset's stored files again as a new dataset, with some settings changed. None unsets one.

    The earlier dataset stays as it is, and so the results that used it can still be repeated.
    """
    lookup = lookup_file(changes.pop("lookup", None))
    if isinstance(changes.get("space"), StimulusSpace):
        changes = dict.fromkeys(("period", "value", "chroma")) | _spelled_out(changes)
    return intake.read_again(own_library(), dataset_id, changes, lookup)


def rename_dataset(dataset_id: str, name: str) -> DatasetInfo:
    """Gives a stored dataset another name. Its id and its data stay the same."""
    return own_library().datasets.rename(dataset_id, validated(DatasetName, {"name": name}).name)


def _upload(given: Paths | pd.DataFrame, settings: dict[str, Any]) -> tuple[list[File], UploadSettings]:
    if isinstance(given, pd.DataFrame):
        return [frame_file(given)], validated(UploadSettings, FRAME_FORMAT | _spelled_out(settings))
    return read_paths(given), validated(UploadSettings, _spelled_out(settings))


def _spelled_out(settings: dict[str, Any]) -> dict[str, Any]:
    space = settings.get("space")
    return settings | space_settings(space) if isinstance(space, StimulusSpace) else settings


def list_datasets(**filters: Any) -> DatasetPage:
    """Lists the stored datasets, newest first. The filters are `kind`, `space`, `limit` and `offset`."""
    return own_library().datasets.page(**filters)


def delete_dataset(dataset_id: str) -> None:
    """Deletes a stored dataset with its original files."""
    own_library().datasets.delete(dataset_id)


def add_source(path: str | Path) -> list[str]:
    """Adds the public data files in a folder, or one of them, and returns the names of their sources."""
    return own_library().sources.add(Path(path))


def fetch_source(name: str) -> None:
    """Downloads a public data set, such as `wcs`, from its publishers."""
    own_library().sources.fetch(name, current_settings().source_mirror)


def import_source(name: str) -> list[DatasetInfo]:
    """Stores a public data set that has been added, such as `gibson`, as datasets."""
    return intake.import_source(own_library(), name)


def own_library() -> Library:
    return _library(current_settings().home)


def current_settings() -> Settings:
    return _settings_under(
        tuple((name, os.environ[name]) for name in os.environ if name.startswith("CHROMALEX_"))
    )


@lru_cache(maxsize=1)
def _settings_under(_environment: tuple[tuple[str, str], ...]) -> Settings:
    """Reading the settings takes longer than a small analysis, so it is done again only when they change."""
    return load_settings()
