"""Trials, choices, ratings and naming in a bundle: their import, and whatever was done to them since."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from chromalex.arrays import Ints
from chromalex.color.spaces import Projection
from chromalex.errors import InputError
from chromalex.io.catalogue import SOURCES
from chromalex.io.files import File, joint_name
from chromalex.io.frames import Observations, Origin
from chromalex.io.settings import ImportSettings
from chromalex.memory.data import Choices, Ratings, Trials
from chromalex.naming.data import Naming
from chromalex.papers.cibelli.reconstruction import read_study1_trials
from chromalex.schema import Record
from chromalex.service.bundles.frames import SavedFrame, load_frame, save_frame
from chromalex.service.bundles.originals import Packing

_CLASSES: dict[str, type[Observations]] = {each.kind: each for each in (Trials, Choices, Ratings, Naming)}


class SavedObservations(Record):
    type: Literal["observations"] = "observations"
    imported: int
    """The place of their import in the manifest, from 0."""
    rows: SavedFrame | None = None
    """Which of the imported rows were kept, from 0, unless all were."""
    changed: SavedFrame | None = None
    """The columns that were added or changed after the import."""
    columns: list[str | int]


def read_again(files: Sequence[File], settings: ImportSettings | None, lookup: File | None) -> Observations:
    if settings:
        return _CLASSES[settings.kind].of_files(files, settings, lookup)
    (published,) = SOURCES["cibelli"].files
    if files[0].sha256 != published.sha256:
        raise InputError("settings: only the authors' file of Study 1 is read without any.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, published.name).write_bytes(files[0].content)
        return read_study1_trials(folder)


def add_origin(given: Observations, packing: Packing) -> tuple[int, Observations]:
    """Adds the import, and gives its place with the observations as they were when they had been read."""
    origin = _origin(given)
    fresh = read_again(origin.files, origin.settings, origin.lookup)
    place = packing.add_import(
        origin.files,
        origin.lookup,
        fresh.report,
        name=(origin.settings and origin.settings.name) or joint_name(origin.files),
        settings=origin.settings and origin.settings.model_dump(mode="json", exclude_defaults=True),
        projected=isinstance(given.space, Projection),
    )
    packing.imports[place].rows_read = packing.imports[place].rows_read or len(fresh)
    return place, fresh


def save_observations(
    given: Observations, place: int, fresh: Observations, packing: Packing
) -> SavedObservations:
    frame, name = given.frame.reset_index(drop=True), packing.imports[place].name
    rows = _places(given, fresh)
    read = fresh.frame.iloc[rows].reset_index(drop=True)
    changed = [label for label, column in frame.items() if not _same(column, read.get(label))]
    saved = SavedObservations(imported=place, columns=list(frame.columns))
    if not np.array_equal(rows, np.arange(len(fresh))):
        saved.rows = save_frame(pd.DataFrame({"row": rows}), packing, f"{place + 1}-rows.csv")
    if not np.array_equal(np.sort(rows), np.arange(len(fresh))):
        source = f" from “{name}”" * (name != "data frame")
        packing.notes.append(f"Of the {len(fresh):,} rows kept{source}, {len(rows):,} were selected.")
    if changed:
        saved.changed = save_frame(frame[changed], packing, f"{place + 1}-changed.csv")
        if edited := [str(each) for each in changed if not _same_text(frame[each], read.get(each))]:
            packing.notes.append(f"Columns of “{name}” that were set after its import: {', '.join(edited)}.")
    return saved


def load_observations(
    saved: SavedObservations, fresh: Observations, members: Mapping[str, bytes]
) -> Observations:
    loaded, frame = fresh.snapshot(), fresh.frame
    if saved.rows:
        frame = frame.iloc[load_frame(saved.rows, members)["row"].to_numpy()]
    frame = frame.reset_index(drop=True)
    for label, column in load_frame(saved.changed, members).items() if saved.changed else ():
        frame[label] = column
    loaded.frame = frame[saved.columns]
    return loaded


def _places(given: Observations, fresh: Observations) -> Ints:
    """Where each row was in the import: by its label or, as after `reset_index`, by its values."""
    # A row whose label is unknown stands on any other, and has its values among the changes.
    by_label = np.maximum(_origin(given).index.get_indexer(given.frame.index), 0)
    hashable = [label for label, column in given.frame.items() if column.dtype != "O"]
    shared = [label for label in hashable if label in fresh.frame]
    now, read = (pd.util.hash_pandas_object(each.frame[shared], index=False) for each in (given, fresh))
    if np.array_equal(now, read.iloc[by_label]):
        return by_label
    wanted, known = (pd.MultiIndex.from_arrays([each, each.groupby(each).cumcount()]) for each in (now, read))
    by_value = known.get_indexer(wanted)
    return by_value if (by_value >= 0).all() else by_label


def _origin(given: Observations) -> Origin:
    if given.origin is None:
        raise InputError(
            f"result: its {type(given).__name__} came from neither a file nor a data frame, so a bundle "
            "cannot say how to make them. Make them from their `frame`, and run the analysis again."
        )
    return given.origin


def _same(column: "pd.Series[Any]", other: Any) -> bool:
    if other is None or column.dtype != other.dtype:
        return False
    # Unordered categories count as equal in any order, which an analysis may go by.
    return column.equals(other) and (
        column.dtype != "category" or column.cat.categories.equals(other.cat.categories)
    )


def _same_text(column: "pd.Series[Any]", other: Any) -> bool:
    """Whether only the type differs, as when a frame's own types replace those that the import found."""
    if other is None:
        return False
    if column.dtype.kind in "iuf" and other.dtype.kind in "iuf":
        now, read = (each.to_numpy(float, na_value=np.nan) for each in (column, other))
        return np.allclose(now, read, rtol=1e-6, atol=0, equal_nan=True)
    return bool((column.isna() | (column.astype(str) == other.astype(str))).all())
