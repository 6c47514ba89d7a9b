"""Which of a file's sheets hold the data, and their tables."""

from chromalex.datasets.files import Sheet
from chromalex.datasets.grid import read_grid
from chromalex.datasets.roles import known_headers
from chromalex.datasets.settings import ImportSettings
from chromalex.datasets.table import Head, Table, find_head, read_table
from chromalex.errors import InputError


def read_tables(sheets: list[Sheet], settings: ImportSettings, notes: list[str]) -> list[Table]:
    """Those of the sheets that the user chose, or else of the one whose header fits best."""
    names = [sheet.name for sheet in sheets if sheet.name]
    if names and settings.sheets:
        if missing := [name for name in settings.sheets if name not in names]:
            raise InputError(
                f"sheets: {sheets[0].file.name} has no sheet {missing[0]!r}. It has: {', '.join(names)}."
            )
        sheets = [sheet for sheet in sheets if sheet.name in settings.sheets]
    starts = {sheet: _start(sheet, settings) for sheet in sheets}
    if not settings.sheets:
        heads = {sheet: start.head if isinstance(start, Table) else start for sheet, start in starts.items()}
        sheets = [_best_fit(heads, notes)]
    return [
        start if isinstance(start := starts[sheet], Table) else read_table(sheet, start) for sheet in sheets
    ]


def _start(sheet: Sheet, settings: ImportSettings) -> Table | Head:
    """A grid is small enough to read whole; any other table waits until its sheet is chosen."""
    grid = None
    if settings.kind == "naming" and settings.layout in (None, "grid"):
        grid = read_grid(sheet, declared=settings.layout == "grid")
    return grid or find_head(sheet, known_headers(settings), settings.header_row)


def _best_fit(heads: dict[Sheet, Head], notes: list[str]) -> Sheet:
    fit = {sheet: head.matches for sheet, head in heads.items() if head.matches >= 0}
    if not fit:
        return next(iter(heads))
    best, *rivals = (sheet for sheet in fit if fit[sheet] == max(fit.values()))
    if rivals:
        names = ", ".join(repr(sheet.name) for sheet in (best, *rivals[:9]))
        raise InputError(
            f"sheets: in {best.file.name}, {names} could each hold the data. Choose one or several."
        )
    if others := [str(sheet.name) for sheet in fit if sheet is not best]:
        notes.append(f"{best.label} was read. These sheets were not: {', '.join(others)}.")
    return best
