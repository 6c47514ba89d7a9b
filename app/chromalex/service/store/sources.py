"""The public data sets, kept as plain files so that a command can add one while a server runs."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from chromalex.errors import ChromalexError, InputError, MissingSourceError, StorageError
from chromalex.io import public
from chromalex.io.catalogue import SOURCES, SourceFile, find_source
from chromalex.io.files import File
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
_PUBLISHED = {file.sha256: (name, file) for name, source in SOURCES.items() for file in source.files}
_TIMEOUT_SECONDS = 20


class DownloadError(ChromalexError):
    status = 424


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
            if file.sha256 not in _PUBLISHED:
                (self._folder(name) / file.name).unlink(missing_ok=True)
                raise MissingSourceError(name)
        return files

    def add(self, *paths: Path) -> list[str]:
        """Adds the published files among files and folders, and gives the sources that they belong to."""
        for path in paths:
            if not path.exists():
                raise InputError(f"{path}: there is no such file or folder.")
        sizes = {file.size for _, file in _PUBLISHED.values()}
        found = (each for path in paths for each in (path.rglob("*") if path.is_dir() else [path]))
        fitting = (each for each in found if each.is_file() and each.stat().st_size in sizes)
        return self.add_files((File(each.name, each.read_bytes()) for each in fitting), str(paths[0]))

    def add_files(self, files: Iterable[File], what: str) -> list[str]:
        """Files are known by their content, so their names do not matter."""
        names = set()
        for file in files:
            if published := _PUBLISHED.get(file.sha256):
                create_home(self._home)
                _write(self._folder(published[0]) / published[1].name, file.content)
                names.add(published[0])
        if not names:
            expected = ", ".join(file.name for _, file in _PUBLISHED.values())
            raise InputError(
                f"{what}: this is not one of the published files, byte for byte. Add them as they were "
                f"downloaded, not unzipped or saved again: {expected}. Import your own data as a dataset."
            )
        return [name for name in SOURCES if name in names]

    def fetch(self, name: str, mirror: str | None = None) -> None:
        """Downloads the files not yet here. A `mirror` serves them by name, in place of their publishers."""
        for file in find_source(name).files:
            if not self.has_file(name, file):
                create_home(self._home)
                urls = [f"{mirror.rstrip('/')}/{quote(file.name)}"] if mirror else file.urls
                _write(self._folder(name) / file.name, _download(file, urls))

    def prepare(self, name: str) -> None:
        """Parses a complete source now, so that the first page to need it does not wait."""
        if name in _READERS and self.has(name):
            self.parsed(name)

    def parsed(self, name: str) -> Any:
        if not self.has(name):
            raise MissingSourceError(name)
        with self._parsing[name]:
            if name not in self._parsed:
                self._parsed[name] = self._load(name)
        return self._parsed[name]

    def _load(self, name: str) -> Any:
        cache = self._home / "cache" / f"{name}-{__version__}.bin"
        with suppress(OSError, zlib.error):
            return unpack(cache.read_bytes())
        self.files(name)
        packed = pack(_READERS[name](self._folder(name)))
        # With a full disk the data can still be served.
        with suppress(StorageError):
            _write(cache, packed)
        return unpack(packed)

    def _folder(self, name: str) -> Path:
        return self._home / "sources" / name


def _download(file: SourceFile, urls: Iterable[str]) -> bytes:
    import httpx  # kept off the start-up path

    failures = []
    for url in urls:
        content = b""
        try:
            with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as response:
                for chunk in response.iter_bytes() if response.is_success else []:
                    content += chunk
                    if len(content) > file.size:
                        break
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            failures.append(f"{url} ({error or type(error).__name__})")
            continue
        if File(file.name, content).sha256 == file.sha256:
            return content
        failures.append(
            f"{url} ({'a different file' if response.is_success else f'status {response.status_code}'})"
        )
    raise DownloadError(
        f"{file.name} could not be downloaded from {' or '.join(failures)}. Check the connection, or get the "
        "file another way and add it on the Datasets page or with `chromalex data add FILE`."
    )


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
