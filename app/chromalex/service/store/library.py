"""Gives analyses the datasets and public sources of a home folder."""

from collections.abc import Callable, Collection, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar

import sqlalchemy as sa

from chromalex.errors import InputError
from chromalex.io.answers import NamingData
from chromalex.io.observations import (
    Choices,
    NamingCounts,
    Points,
    Prior,
    Ratings,
    Reconstructions,
    Study1Data,
)
from chromalex.io.public import Survey
from chromalex.service.store.database import Database
from chromalex.service.store.dataset_rows import CONTENTS, DATASETS
from chromalex.service.store.datasets import Datasets
from chromalex.service.store.experiments import ExperimentStore
from chromalex.service.store.sources import Sources

Content = TypeVar("Content")

_CACHED_LANGUAGES = 1024
_DESCRIPTIONS: dict[type, str] = {
    Reconstructions: "reconstruction trials",
    Ratings: "goodness ratings",
    Choices: "2AFC choices",
    NamingCounts: "naming on a line, Munsell hues or a circle",
    Points: "colors to partition",
    Prior: "a prior",
    NamingData: "naming on the chips or a palette",
}


@dataclass
class Reads:
    """These are what a request read from the home, each once and in order."""

    datasets: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    # What the datasets' imports decided or doubted.
    notes: list[str] = field(default_factory=list)


class Library:
    """The library turns ids into data. It refuses an unknown id, or a source that has not been added."""

    def __init__(self, database: Database, home: Path) -> None:
        self._database = database
        self.datasets = Datasets(database)
        self.experiments = ExperimentStore(database)
        self.sources = Sources(home)
        # A server's temporary files, which it clears when it starts: a kill must leave no copy of answers.
        self.scratch = home / "scratch"
        self._stored_language = lru_cache(_CACHED_LANGUAGES)(
            lambda key, _digest: (self.datasets.content(key), self._origin(key))
        )
        self._reads: Reads | None = None

    def noting(self, reads: Reads) -> Self:
        """The same library, which adds to `reads` every dataset and source that it gives out."""
        library = copy(self)
        library._reads = reads
        return library

    def dataset(self, dataset_id: str, content: type[Content]) -> Content:
        found = self.datasets.content(dataset_id)
        if not isinstance(found, content):
            raise InputError(
                f"dataset: {dataset_id!r} holds {_DESCRIPTIONS[type(found)]}, and this needs "
                f"{_DESCRIPTIONS[content]}. Choose another dataset."
            )
        self._note(self._origin(dataset_id))
        return found

    def versions(self, dataset_ids: Collection[str]) -> dict[str, list[str]]:
        """For each of these datasets that is still stored, its name and then the hashes of its contents."""
        name = sa.func.json_extract(DATASETS.c.summary, "$.name")
        query = sa.select(DATASETS.c.id, name, CONTENTS.c.digest).join_from(DATASETS, CONTENTS)
        found: dict[str, list[str]] = {}
        if dataset_ids:
            with self._database.reading() as connection:
                rows = connection.execute(query.where(DATASETS.c.id.in_(dataset_ids)).order_by(CONTENTS.c.id))
                for key, own, digest in rows:
                    found.setdefault(key, [own]).append(digest)
        return found

    def uploaded_languages(self) -> Mapping[str, NamingData]:
        return _Languages(self.datasets.language_digests(), self._language)

    def has_source(self, name: str) -> bool:
        if found := self.sources.has(name):
            self._note(Reads(sources=[name]))
        return found

    def survey(self, name: Survey) -> Mapping[str, NamingData]:
        """By language id: `wcs-1`..`wcs-110`; `bk-1`..`bk-20`; `marjieh-english` and `marjieh-russian`."""
        return self._source(name)

    def wcs_table(self) -> Points:
        return self._source("wcs-table")

    def study1(self) -> Study1Data:
        return self._source("cibelli")

    def _language(self, language_id: str, digest: str) -> NamingData:
        language, origin = self._stored_language(language_id, digest)
        self._note(origin)
        return language

    def _source(self, name: str) -> Any:
        parsed = self.sources.parsed(name)
        self._note(Reads(sources=[name]))
        return parsed

    def _origin(self, content_id: str) -> Reads:
        return Reads([self.datasets.owner(content_id)], notes=self.datasets.import_notes(content_id))

    def _note(self, more: Reads) -> None:
        for name, noted in vars(self._reads).items() if self._reads else ():
            noted += [each for each in getattr(more, name) if each not in noted]


class _Languages(Mapping[str, NamingData]):
    """Loads a language only when it is asked for."""

    def __init__(self, digests: dict[str, str], load: Callable[[str, str], NamingData]) -> None:
        self._digests = digests
        self._load = load

    def __getitem__(self, language_id: str) -> NamingData:
        return self._load(language_id, self._digests[language_id])

    def __contains__(self, language_id: object) -> bool:
        return language_id in self._digests

    def __iter__(self) -> Iterator[str]:
        return iter(self._digests)

    def __len__(self) -> int:
        return len(self._digests)
