"""The account of an import: every row is either kept or counted under one reason."""

from chromalex.schema import Record


class RowExample(Record):
    file: str
    row: int
    """As a spreadsheet numbers it."""
    value: str


class LeftOut(Record):
    reason: str
    rows: int
    examples: list[RowExample]


class ColumnReading(Record):
    name: str
    role: str | None
    """Null if the column is not read."""


class FileReading(Record):
    name: str
    sheet: str | None
    encoding: str | None
    separator: str | None
    header_row: int
    """0 if there is no header."""
    layout: str
    columns: list[ColumnReading]
    rows_read: int
    rows_kept: int


class ImportReport(Record):
    rows_read: int
    """Rows under the headers, not counting blank ones. In a grid, each filled cell counts as a row."""
    rows_kept: int
    left_out: list[LeftOut]
    notes: list[str]
    """What was decided on the user's behalf, or deserves a look."""
    files: list[FileReading]
