"""The public data sets, kept as plain files so that a command can add one while a server runs."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from chromalex.errors import InputError, MissingSourceError, StorageError
from chromalex.io import public
from chromalex.io.catalogue import SOURCES, SourceFile, find_source
from chromalex.io.files import File
from chromalex.io.published import PUBLISHED, published_as
from chromalex.io.unzipped import MEMBERS, zipped_again
from chromalex.service.store.downloads import download
from chromalex.service.store.home import create_home
from chromalex.service.store.packing import pack, unpack
from chromalex.version import __version__

_READERS: dict[str, Callable[[Path], Any]] = {
    "wcs": partial(public.read_survey, "wcs"),
    "berlin-kay": partial(public.read_survey, "berlin-kay"),
    "marjieh": partial(public.read_survey, "marjieh"),
    "wcs-table": public.read_wcs_table,
    "cibelli": public.read_study1,
}


class Sources:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._parsed: dict[str, Any] = {}
        self._parsing = {name: threading.Lock() for name in _READERS}

    def has_file(self, name: str, file: SourceFile) -> bool:
        return (self._folder(name) / file.name).is_file()

    def has(self, name: str) -> bool:
        return name in SOURCES and all(self.has_file(name, file) for file in SOURCES[name].files)

    def files(self, name: str) -> list[File]:
        """Checked again, since they may have been changed on disk."""
        find_source(name)
        files = public.source_files(name, self._folder(name))
        for file in files:
            if not published_as(file):
                (self._folder(name) / file.name).unlink(missing_ok=True)
                raise MissingSourceError(name)
        return files

    def add(self, *paths: Path) -> list[str]:
        """Adds the published files among files and folders, and gives the sources that they belong to."""
        for path in paths:
            if not path.exists():
                raise InputError(f"{path}: there is no such file or folder.")
        sizes = {file.size for _, file in PUBLISHED.values()} | {size for size, _ in MEMBERS.values()}
        found = (each for path in paths for each in (path.rglob("*") if path.is_dir() else [path]))
        fitting = (each for each in found if each.is_file() and each.stat().st_size in sizes)
        return self.add_files((File(each.name, each.read_bytes()) for each in fitting), str(paths[0]))

    def add_files(self, files: Iterable[File], what: str) -> list[str]:
        """Files are known by their content, so their names do not matter."""
        names, given = set(), list(files)
        for file in [*zipped_again(given), *given]:
            if published := published_as(file):
                create_home(self._home)
                _write(self._folder(published[0]) / published[1].name, file.content)
                names.add(published[0])
        if not names:
            expected = ", ".join(dict.fromkeys(file.name for _, file in PUBLISHED.values()))
            raise InputError(
                f"{what}: this is not one of the published files, byte for byte. Add them as they were "
                f"downloaded, not saved again: {expected}. Import your own data as a dataset."
            )
        return [name for name in SOURCES if name in names]

    def fetch(self, name: str, mirror: str | None = None) -> None:
        """Downloads the files not yet here. A `mirror` serves them by name, in place of their publishers."""
        for file in find_source(name).files:
            if not self.has_file(name, file):
                create_home(self._home)
                _write(self._folder(name) / file.name, download(file, mirror))

    def prepare(self, name: str) -> None:
        """Parses a complete source now, so that the first page to need it does not wait."""
        if name in _READERS and self.has(name):
            self.parsed(name)

    def remember(self, name: str, parsed: Any) -> bytes:
        """Keeps what a source was parsed into, so that it is parsed only once, and gives that packed."""
        packed = pack(parsed)
        # With a full disk the data can still be served.
        with suppress(StorageError):
            create_home(self._home)
            _write(self._cache(name), packed)
        return packed

    def parsed(self, name: str) -> Any:
        if not self.has(name):
            raise MissingSourceError(name)
        with self._parsing[name]:
            if name not in self._parsed:
                self._parsed[name] = self._load(name)
        return self._parsed[name]

    def _load(self, name: str) -> Any:
        with suppress(OSError, zlib.error):
            return unpack(self._cache(name).read_bytes())
        self.files(name)
        return unpack(self.remember(name, _READERS[name](self._folder(name))))

    def _cache(self, name: str) -> Path:
        return self._home / "cache" / f"{name}-{__version__}.bin"

    def _folder(self, name: str) -> Path:
        return self._home / "sources" / name


def _write(path: Path, content: bytes) -> None:
    """All or nothing, so that a reader or a crash never finds half a file."""
    partial_path = path.with_name(f".{uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial_path.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial_path.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial_path.unlink()
        raise StorageError(
            f"{path} could not be written: {error.strerror}. Free some space, or check the folder."
        ) from None
