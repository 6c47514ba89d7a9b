"""The account of an import: every row is either kept or counted under one reason."""

from pydantic import Field

from chromalex.schema import Record

FILTERED = "the filter keeps only"
RARE = "the term is rarer than `min_answers`"
SCREEN = "a screen with no stimulus, such as instructions"
PRACTICE = "practice, as"
# How the reasons start for which rows are left out on purpose.
MEANT = (SCREEN, FILTERED, "a copy of", "a row of totals", "no answer", "count is 0", RARE)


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


class MergedTerm(Record):
    language: str
    term: str
    spellings: dict[str, float]
    """How many answers had each spelling, the commonest first."""


class Binning(Record):
    width: float
    """Of a bin, in ΔE."""
    colors: int
    bins: int
    mean_shift: float
    """From a color to the center of its bin, in ΔE."""


class ImportReport(Record):
    rows_read: int
    """Rows under the headers, not counting blank ones. In a grid, each filled cell counts as a row."""
    rows_kept: int
    left_out: list[LeftOut]
    notes: list[str]
    """What was decided on the user's behalf, or deserves a look."""
    files: list[FileReading]
    lookup: FileReading | None = None
    """Its kept rows are those whose codes the data use."""
    merged: list[MergedTerm] = Field(default=[])
    """The terms that were written in more than one way, or renamed: the 1,000 with the most answers."""
    binned: Binning | None = None

    def notes_for_results(self) -> list[str]:
        """The notes, and a count of the rows that were left out without the user's asking."""
        unasked = [
            f"{each.rows:,} ({each.reason})" for each in self.left_out if not each.reason.startswith(MEANT)
        ]
        return self.notes + [f"Rows left out: {', '.join(unasked[:5])}."] * bool(unasked)
