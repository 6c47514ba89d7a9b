"""Libraries that hold only some data: a part of a home, or a bundle's datasets in a home of their own."""

import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from copy import copy
from pathlib import Path

from chromalex.service.bundles.manifest import Manifest
from chromalex.service.bundles.originals import original_files, original_settings
from chromalex.service.projections import KnownProjections
from chromalex.service.store.database import Database
from chromalex.service.store.datasets import Datasets
from chromalex.service.store.home import create_home
from chromalex.service.store.library import Library
from chromalex.service.store.sources import Sources
from chromalex.work import Work


class _SomeSources(Sources):
    def __init__(self, sources: Sources, names: Collection[str]) -> None:
        vars(self).update(vars(sources))  # with what has been parsed already
        self._names = names

    def has(self, name: str) -> bool:
        return name in self._names and super().has(name)


class _SomeUploads(Datasets):
    def __init__(self, datasets: Datasets, ids: Collection[str]) -> None:
        vars(self).update(vars(datasets))
        self._ids = ids

    def language_digests(self) -> dict[str, str]:
        digests = super().language_digests()
        return {key: digest for key, digest in digests.items() if key.rpartition("-")[0] in self._ids}


def narrowed(library: Library, datasets: Collection[str], sources: Collection[str]) -> Library:
    """The library as if only those datasets' languages, and those sources, were at hand."""
    part = copy(library)
    part.datasets = _SomeUploads(library.datasets, datasets)
    part.sources = _SomeSources(library.sources, sources)
    return part


@contextmanager
def scratch_library(
    manifest: Manifest, members: Mapping[str, bytes], sources: Sources, work: Work, scratch: Path | None
) -> Iterator[Library]:
    """Imports a bundle's files into a home that is deleted afterwards. Only public sources are borrowed."""
    if scratch:
        create_home(scratch)
    with (
        tempfile.TemporaryDirectory(prefix="chromalex-", dir=scratch) as home,
        closing(Database(Path(home))) as database,
    ):
        library = Library(database, Path(home))
        library.sources = _SomeSources(sources, [source.name for source in manifest.sources])
        projected = [entry.id for entry in manifest.imports if entry.id and entry.projected]
        library.experiments = KnownProjections(database, projected)
        for entry in manifest.imports:
            work.report(0, stage="Reading the files")
            files, lookup = original_files(entry, members, sources)
            settings = original_settings(entry)
            # What an experiment says of its answers is not in their file.
            library.datasets.add(
                files, settings, entry.id, entry.notes if entry.from_experiment else (), lookup
            )
        yield library
