"""From a file's bytes to rows of text: delimited text, zip archives, and what the converters read."""

import csv
import hashlib
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, takewhile
from pathlib import Path, PurePosixPath
from typing import Any

import chardet
import pandas as pd

from chromalex.errors import InputError
from chromalex.io.converters.converted import Converted, Fields, damaged
from chromalex.io.converters.process import Format, Request
from chromalex.io.converters.recent import converted
from chromalex.io.limits import (
    MAX_CELLS,
    MAX_FILES,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    MAX_UPLOAD_BYTES,
    check_limit,
)
from chromalex.io.settings import ImportSettings
from chromalex.io.signatures import JATOS_DATA, JSON_ENDINGS, JSON_START, R_ENDINGS, XLS, ZIP

Paths = str | Path | Sequence[str | Path]
FRAME_FORMAT: dict[str, Any] = {"header_row": 1, "separator": ",", "decimal": ".", "encoding": "utf-8"}

_DIALECT_SAMPLE = 8000
_NOT_DECIMAL_COMMA = re.compile(r"\D,|,\D")
_LONGEST_CELL = 2**23
# Output that was saved from a terminal keeps the codes that colored it.
_TERMINAL_COLOR = "\x1b\\[[0-9;]*m"
# R's `write.table` quotes every name, and separates them by spaces unless told otherwise.
_R_HEADER = re.compile(r'"[^"\r\n]+"(?:([ \t])"[^"\r\n]+")+\r?\n')
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    # Written by `frame_file`, so in `FRAME_FORMAT`.
    from_frame: bool = False

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def label(self) -> str:
        """This is what a message calls it."""
        if not self.from_frame:
            return self.name
        return "the lookup" if self.stem == "lookup" else "the data frame"

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True, eq=False)
class Sheet:
    """A text file, or one of the tables in another. `rows()` starts from row 1 each time it is called."""

    file: File
    rows: Callable[[], Iterator[list[str]]]
    name: str | None = None
    encoding: str | None = None
    separator: str | None = None
    hidden: bool = False
    fields: Fields | None = None
    notes: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.file.label if self.name is None else f"{self.file.name}, sheet {self.name}"


def joint_name(files: Sequence[File]) -> str:
    """Names the dataset that these files make.

    >>> [joint_name([File(f"{name}.csv", b"") for name in names]) for names in ("a", "ab", "abc")]
    ['a', 'a and b', 'a and 2 more files']
    """
    first, *others = (file.stem for file in files)
    if not others:
        return first[:200]
    return f"{first[:95]} and {f'{len(others):,} more files' if others[1:] else others[0][:95]}"


def read_paths(paths: Paths) -> list[File]:
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        try:
            check_limit(path.expanduser().stat().st_size, MAX_UPLOAD_BYTES, "bytes", path.name)
            files.append(File(path.name, path.expanduser().read_bytes()))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Give the path of a file.") from None
    return files


def frame_file(frame: pd.DataFrame, name: str = "data frame.csv") -> File:
    """A data frame as a file to import with `FRAME_FORMAT`. Unlike an export, it changes no text."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"frame: give a pandas data frame, not {type(frame).__name__}. For a file, use `read`."
        )
    if frame.empty:
        raise InputError("frame: the data frame has no rows.")
    text = flattened(frame).to_csv(index=False, lineterminator="\r\n")
    return File(name, text.encode(errors="replace"), from_frame=True)


def lookup_file(given: object) -> File | None:
    """A lookup as Python may give it: a path, a data frame, or a dictionary or series from code to color."""
    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(given.items(), columns=["code", "color"])
    if isinstance(given, pd.DataFrame):
        if given.empty:
            raise InputError("lookup: the table has no rows.")
        return frame_file(given, "lookup.csv")
    if isinstance(given, str | Path):
        return read_paths(given)[0]
    if given is not None:
        raise InputError(f"lookup: give a path, a data frame or a dictionary, not {type(given).__name__}.")
    return None


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with one row of headers, and the named levels of its index as columns, as after `groupby`."""
    if frame.columns.nlevels > 1:
        frame = frame.set_axis([" ".join(filter(None, map(str, names))) for names in frame.columns], axis=1)
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def unpack(file: File) -> list[File]:
    """The files in a zip archive; any other file, even a workbook or JATOS's results, stands for itself."""
    if not file.content.startswith(ZIP):
        return [file]
    members = _members(file)
    if "[Content_Types].xml" in members or "mimetype" in members or any(map(JATOS_DATA.fullmatch, members)):
        return [file]
    check_limit(len(members), MAX_FILES, "files in the archive", file.name)
    paths = {name: PurePosixPath(name).parts for name in sorted(members)}
    paths = {name: parts for name, parts in paths.items() if parts and not parts[-1].startswith(".")}
    uses = Counter(parts[-1] for parts in paths.values())
    # Files of one name are told apart by their folders, as where each person has one.
    shared = sum(1 for _ in takewhile(lambda level: len(set(level)) == 1, zip(*paths.values(), strict=False)))
    return [
        File("_".join((*parts[shared:-1], parts[-1])) if uses[parts[-1]] > 1 else parts[-1], members[name]())
        for name, parts in paths.items()
    ]


def unpacked_size(file: File) -> int:
    """As the archive declares it. zipfile reads no further than that, whatever a member holds."""
    if not file.content.startswith(ZIP):
        return len(file.content)
    return sum(member.file_size for member in _archive(file).infolist())


def read_sheets(file: File, settings: ImportSettings) -> list[Sheet]:
    return next(sheets_by_file([file], settings))


def sheets_by_file(files: Sequence[File], settings: ImportSettings) -> Iterator[list[Sheet]]:
    requests = [_request(file, settings) for file in files]
    answers = iter(converted([request for request in requests if request]))
    for file, request in zip(files, requests, strict=True):
        yield [_sheet(file, table) for table in next(answers)] if request else [_text_sheet(file, settings)]


def _request(file: File, settings: ImportSettings) -> Request | None:
    """What a converter is to be asked, unless the file is delimited text."""
    name = file.name.casefold()
    format: Format | None = None
    start = file.content[:_DIALECT_SAMPLE].replace(b"\0", b"").decode("ascii", "ignore")
    if file.content.startswith(ZIP) and any(map(JATOS_DATA.fullmatch, _members(file))):
        format = "jatos"
    elif file.content.startswith((ZIP, XLS)):
        format = "workbook"
    elif name.endswith(R_ENDINGS):
        format = "r"
    elif name.endswith(".mat"):
        format = "matlab"
    elif name.endswith(JSON_ENDINGS) or JSON_START.match(start):
        return Request("json_text", file.name, _decoded(file, settings.encoding or _encoding(file))[1])
    return format and Request(format, file.name, file.content)


def _sheet(file: File, table: Converted) -> Sheet:
    rows = partial(_rows, file.name, table.text, ",")
    return Sheet(file, rows, table.name, hidden=table.hidden, fields=table.fields, notes=table.notes)


def _archive(file: File) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(file.content))
    except _ZIP_ERRORS:
        raise damaged(file.name) from None


def _members(file: File) -> dict[str, Callable[[], bytes]]:
    check_limit(unpacked_size(file), MAX_UNPACKED_BYTES, "bytes once unpacked", file.name)
    archive = _archive(file)

    def read(member: zipfile.ZipInfo) -> bytes:
        # zipfile can bound its output only for these two methods.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(
                f"{file.name}: the archive uses an unusual compression. Zip it the standard way."
            )
        try:
            with archive.open(member) as stream:
                return stream.read(member.file_size + 1)
        except _ZIP_ERRORS:
            raise damaged(file.name) from None

    files = (member for member in archive.infolist() if not member.filename.endswith("/"))
    return {member.filename: partial(read, member) for member in files}


def _text_sheet(file: File, settings: ImportSettings) -> Sheet:
    import clevercsv  # takes 80 ms, so it stays off the start-up path

    encoding = settings.encoding or _encoding(file)
    text, utf8 = _decoded(file, encoding)
    lines = max(text.count("\n"), text.count("\r"))
    check_limit(lines - 1, MAX_ROWS, "rows", file.label)
    from_r = _R_HEADER.match(text[:_DIALECT_SAMPLE])
    separator: str | None = settings.separator or (from_r[1] if from_r else None)
    if separator is None:
        # An apostrophe never quotes a cell here, and the library would weigh whether it does.
        sample = text.strip()[:_DIALECT_SAMPLE].replace("'", "")
        # Beside semicolons, commas that only ever stand between digits are decimal marks.
        commas = "," * (";" not in sample or bool(_NOT_DECIMAL_COMMA.search(sample)))
        dialect = clevercsv.Detector().detect(sample, delimiters=[*commas, *";\t|"])
        separator = (dialect and dialect.delimiter) or "\t"
    check_limit(text.count(separator) + lines, MAX_CELLS, "cells", file.label)
    if from_r and text.startswith('"', from_r.end()):
        header, first = islice(_rows(file.name, utf8, separator), 2)
        # It gives the column of row names no header, so all the others would be one place off.
        if len(first) == len(header) + 1 and first[0].isdecimal():
            utf8 = f'""{separator}'.encode() + utf8
    rows = partial(_rows, file.name, utf8, separator)
    return Sheet(file, rows, encoding=encoding.lower(), separator=separator)


def _decoded(file: File, encoding: str) -> tuple[str, bytes]:
    """The file's text, and that in UTF-8."""
    try:
        text = file.content.decode(encoding).removeprefix("\ufeff").replace("\0", "")
        text = re.sub(_TERMINAL_COLOR, "", text)
        return text, text.encode()
    except UnicodeError:
        raise InputError(
            f"{file.name}: the text is not valid {encoding}. Save it as UTF-8, or give its `encoding`."
        ) from None


def _encoding(file: File) -> str:
    content = re.sub(_TERMINAL_COLOR.encode(), b"", file.content)
    encoding = chardet.detect(content, max_bytes=len(content) + 1, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(
            f"{file.name}: this is not text or a workbook, and is not named as R's (.rda, .rds) and "
            "MATLAB's (.mat) files are. Save it as CSV or xlsx."
        )
    return encoding


def _rows(name: str, utf8: bytes, separator: str) -> Iterator[list[str]]:
    # Experiment software can log a whole recording in one cell, of a column that is never read.
    csv.field_size_limit(_LONGEST_CELL)
    source = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error:
        raise InputError(
            f"{name}: a quotation mark on or before line {reader.line_num} is not closed where its "
            'cell ends. Close it, or write a quotation mark inside a quoted cell twice ("").'
        ) from None
