"""From a file's bytes to rows of text: delimited text, xlsx workbooks and zip archives."""

import csv
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import chardet
import python_calamine as calamine

from chromalex.datasets.limits import (
    MAX_CELLS,
    MAX_FILES,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    MAX_UPLOAD_BYTES,
    check_limit,
)
from chromalex.datasets.settings import ImportSettings
from chromalex.errors import InputError

# What spreadsheets and experiment software write. Rarer encodings would win by chance on a few short terms.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
)
_DIALECT_SAMPLE = 8000
_LONGEST_CELL = 2**23
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_CELL_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)\d""")
_CELL_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]*(\d+)""")


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True, eq=False)
class Sheet:
    """A text file, or one sheet of a workbook. `rows()` starts from row 1 each time it is called."""

    file: File
    rows: Callable[[], Iterator[list[str]]]
    name: str | None = None
    encoding: str | None = None
    separator: str | None = None

    @property
    def label(self) -> str:
        return self.file.name if self.name is None else f"{self.file.name}, sheet {self.name}"


def read_paths(paths: str | Path | Sequence[str | Path]) -> list[File]:
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        try:
            check_limit(path.expanduser().stat().st_size, MAX_UPLOAD_BYTES, "bytes", path.name)
            files.append(File(path.name, path.expanduser().read_bytes()))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Give the path of a file.") from None
    return files


def table_file(name: str, rows: Sequence[Mapping[str, object]]) -> File:
    """Rows as a CSV file to import. Unlike an export, it leaves every text exactly as it is."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    return File(name, text.getvalue().encode())


def unpack(file: File) -> list[File]:
    """The files in a zip archive; any other file, a workbook included, stands for itself."""
    if not file.content.startswith(b"PK\x03\x04"):
        return [file]
    members = _members(file)
    if "[Content_Types].xml" in members or "mimetype" in members:
        return [file]
    check_limit(len(members), MAX_FILES, "files in the archive", file.name)
    paths = {name: PurePosixPath(name) for name in sorted(members)}
    return [File(path.name, members[name]()) for name, path in paths.items() if not path.name.startswith(".")]


def unpacked_size(file: File) -> int:
    """As the archive declares it. zipfile reads no further than that, whatever a member holds."""
    if not file.content.startswith(b"PK\x03\x04"):
        return len(file.content)
    return sum(member.file_size for member in _archive(file).infolist())


def read_sheets(file: File, settings: ImportSettings) -> list[Sheet]:
    if file.content.startswith(b"PK\x03\x04"):
        return _workbook_sheets(file)
    return [_text_sheet(file, settings)]


def _archive(file: File) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(file.content))
    except _ZIP_ERRORS:
        raise _damaged(file) from None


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
            raise _damaged(file) from None

    files = (member for member in archive.infolist() if not member.filename.endswith("/"))
    return {member.filename: partial(read, member) for member in files}


def _damaged(file: File) -> InputError:
    return InputError(f"{file.name}: the file is damaged or locked with a password. Save it again.")


def _text_sheet(file: File, settings: ImportSettings) -> Sheet:
    import clevercsv  # takes 80 ms, so it stays off the start-up path

    content = file.content
    encoding = (
        settings.encoding
        or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError(f"{file.name}: this is not text or an xlsx workbook. Save it as CSV or xlsx.")
    try:
        text = content.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    except UnicodeError:
        raise InputError(
            f"{file.name}: the text is not valid {encoding}. Save it as UTF-8, or give its `encoding`."
        ) from None
    lines = max(text.count("\n"), text.count("\r"))
    check_limit(lines - 1, MAX_ROWS, "rows", file.name)
    separator: str | None = settings.separator
    if separator is None:
        dialect = clevercsv.Detector().detect(text.strip()[:_DIALECT_SAMPLE], delimiters=list(",;\t|"))
        separator = (dialect and dialect.delimiter) or "\t"
    check_limit(text.count(separator) + lines, MAX_CELLS, "cells", file.name)
    utf8 = text.encode()
    # Experiment software can log a whole recording in one cell, of a column that is never read.
    csv.field_size_limit(_LONGEST_CELL)

    def rows() -> Iterator[list[str]]:
        source = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield from reader
        except csv.Error:
            raise InputError(
                f"{file.name}: a quotation mark on or before line {reader.line_num} is not closed where its "
                'cell ends. Close it, or write a quotation mark inside a quoted cell twice ("").'
            ) from None

    return Sheet(file, rows, encoding=encoding.lower(), separator=separator)


def _workbook_sheets(file: File) -> list[Sheet]:
    members = _members(file)
    if "xl/workbook.xml" not in members:
        raise InputError(f"{file.name}: this is not text or an xlsx workbook. Save it as CSV or xlsx.")
    area = sum(_area(read(), file) for read in members.values())
    check_limit(area, MAX_CELLS, "cells", file.name)
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        check_limit(len(book.sheet_names), MAX_FILES, "sheets", file.name)
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except calamine.CalamineError:
        raise _damaged(file) from None
    if not sheets:
        raise _damaged(file)
    return [Sheet(file, partial(_sheet_rows, sheet), name=sheet.name) for sheet in sheets]


def _area(xml: bytes, file: File) -> int:
    """The cells from A1 to a sheet's far corner: the workbook reader allocates them all, filled or not."""
    if b"sheetData" not in xml:
        return 0
    width = height = 0
    block = 2**22
    for start in range(0, len(xml), block):
        end = start + block + 64
        for letters in set(_CELL_COLUMN.findall(xml, start, end)):
            places = enumerate(reversed(letters.upper()[:8]))
            width = max(width, sum((letter - 64) * 26**place for place, letter in places))
        height = max([height, *(int(digits[:12]) for digits in set(_CELL_ROW.findall(xml, start, end)))])
        check_limit(width * height, MAX_CELLS, "cells from A1 to the last cell in use", file.name)
    return width * height


def _sheet_rows(sheet: calamine.CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    left = sheet.start[1]
    # A label merged down several rows belongs to each of them.
    merged_down = {start: end[0] for start, end in sheet.merged_cell_ranges if end[0] > start[0]}
    carried: dict[int, tuple[str, int]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        texts = [cell if isinstance(cell, str) else _cell_text(cell) for cell in row]
        if merged_down:
            for column, text in enumerate(texts):
                if (index, column + left) in merged_down:
                    carried[column] = (text, merged_down[index, column + left])
                elif column in carried and index <= carried[column][1]:
                    texts[column] = carried[column][0]
        yield texts


def _cell_text(cell: object) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value
    return str(cell).removesuffix(".0")
