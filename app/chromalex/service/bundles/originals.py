"""Original files on their way into a bundle and out of it. A published file is named, and never copied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from chromalex.errors import MissingSourceError
from chromalex.io.catalogue import SOURCES
from chromalex.io.files import File
from chromalex.io.report import PRACTICE, ImportReport
from chromalex.io.settings import ImportSettings, import_settings
from chromalex.service.bundles.archive import damaged, safe_name
from chromalex.service.bundles.manifest import BundledFile, BundledImport, NamedSource, PublishedFile
from chromalex.service.store.sources import Sources

_SOURCE_OF = {file.sha256: name for name, source in SOURCES.items() for file in source.files}


@dataclass
class Packing:
    """A packing is the data part of a bundle, as it is put together."""

    members: dict[str, bytes] = field(default_factory=dict)
    imports: list[BundledImport] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_import(
        self, files: Sequence[File], lookup: File | None, report: ImportReport | None, **fields: Any
    ) -> int:
        """Adds files that were read as one dataset, and gives their place among the imports."""
        folder = f"data/{len(self.imports) + 1}"
        entry = BundledImport(
            files=[self._add_file(file, folder) for file in files],
            lookup=lookup and self._add_file(lookup, folder),
            rows_read=report.rows_read if report else 0,
            left_out={each.reason: each.rows for each in report.left_out} if report else {},
            notes=report.notes if report else [],
            **fields,
        )
        self.imports.append(entry)
        return len(self.imports) - 1

    def add_member(self, folder: str, name: str, content: bytes) -> str:
        """Adds a file under a name that is safe, and its own even where case is ignored."""
        taken, member, copies = {each.casefold() for each in self.members}, f"{folder}/{safe_name(name)}", 1
        while member.casefold() in taken:
            member = f"{folder}/{(copies := copies + 1)}-{safe_name(name)}"
        self.members[member] = content
        return member

    def named_sources(self) -> list[NamedSource]:
        return [
            NamedSource(
                name=name,
                title=source.title,
                credit=source.credit,
                files=[PublishedFile(name=f.name, sha256=f.sha256, urls=list(f.urls)) for f in source.files],
            )
            for name, source in SOURCES.items()
            if name in self.sources
        ]

    def _add_file(self, file: File, folder: str) -> BundledFile:
        entry = BundledFile(
            name=file.name, bytes=len(file.content), sha256=file.sha256, from_frame=file.from_frame
        )
        if source := _SOURCE_OF.get(entry.sha256):
            entry.source = source
            self.sources.append(source)
        else:
            entry.member = self.add_member(folder, file.name, file.content)
        return entry


def original_settings(entry: BundledImport) -> ImportSettings:
    """An import's settings. A dataset that was stored with its practice trials is read with them again."""
    kept = not any(reason.startswith(PRACTICE) for reason in entry.left_out)
    return import_settings(**(entry.settings or {}) | {"keep_practice": kept})


def original_files(
    entry: BundledImport, members: Mapping[str, bytes], sources: Sources
) -> tuple[list[File], File | None]:
    """An import's files and its lookup, from the bundle or else from the public sources at hand."""

    def found(named: BundledFile) -> File:
        if named.source:
            same = (file for file in sources.files(named.source) if file.sha256 == named.sha256)
            if not (file := next(same, None)):
                raise MissingSourceError(named.source)
            return File(named.name, file.content)
        file = File(named.name, members.get(named.member or "", b""), named.from_frame)
        if file.sha256 != named.sha256:
            raise damaged(f"the original file {named.name[:80]!r} is missing or has changed")
        return file

    return [found(each) for each in entry.files], found(entry.lookup) if entry.lookup else None
