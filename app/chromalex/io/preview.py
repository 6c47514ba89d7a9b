"""What an import would do, without keeping anything: every match, and the report or the problem."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.color.colorimetry import White
from chromalex.errors import Fault, InputError
from chromalex.io.applicable import may_have_colors
from chromalex.io.factors import Factor, find_factors
from chromalex.io.figures import SAMPLE_ROWS, DatasetSample
from chromalex.io.files import File
from chromalex.io.importing import Content, Import, Imported
from chromalex.io.kinds import kinds_of_table
from chromalex.io.notations import TRIPLES
from chromalex.io.observations import NamingCounts, Points, Prior, Reconstructions
from chromalex.io.public_preview import PublicPreview, known_reading, public_previews
from chromalex.io.report import ImportReport
from chromalex.io.roles import COLOR_ROLE, COORDINATES, ROLES
from chromalex.io.rows import Rows
from chromalex.io.settings import ImportSettings, Kind, Notation, Space
from chromalex.io.table import Table
from chromalex.io.tidy import levels, non_target_columns, tidy_columns, tidy_rows, with_others
from chromalex.io.uploads import (
    Reading,
    UnclearKindError,
    UploadSettings,
    plan,
)
from chromalex.schema import Record

_FIRST_ROWS = 6
_SHOWN_TABLES = 10
_SHOWN_LENGTH = 80
_FEW_VALUES = 25
_SHOWN_TERMS = 2000


class DatasetOutline(Record):
    name: str
    space: Space | None
    """Null for points and priors."""
    period: float | None
    value: float | None
    chroma: float | None
    rows: int
    """Rows kept."""
    colors: int | None = None
    """How many chips or other colors the rows give."""
    white: White | None = None
    """The white point of a palette other than the chips."""
    levels: dict[str, list[str]]
    """The languages, speakers, subjects, groups, conditions and terms: the first 200 of each."""
    has_targets: bool = True
    """False only for reconstruction trials that give their errors alone."""
    non_targets: int = 0
    """How many columns of non-targets reconstruction trials have."""
    factors: list[Factor] = Field(default=[])
    """The columns of reconstruction trials that could be factors or predictors: the first 100."""


class DatasetReading(DatasetSample, DatasetOutline):
    report: ImportReport


class RolePreview(Record):
    role: str
    meaning: str


class ColumnPreview(Record):
    name: str
    match: str | None
    """The role whose usual header this column has, or that it was mapped to."""
    use: str | None
    """What it was read as, as far as the import got."""
    cells: list[str]
    """The first few."""
    values: list[str] | None
    """Every distinct cell, if there are few."""


class TablePreview(Record):
    file: str
    sheet: str | None
    rows: int
    row_numbers: list[int]
    columns: list[ColumnPreview]
    matches: dict[str, list[str]]
    """The columns for each role that has any. One column can be both the set size and the condition."""


class TermPreview(Record):
    term: str
    answers: float


class DatasetPreview(Record):
    kind: Kind | None
    """As it was given, or as the files show. Null if they do not."""
    kinds: list[Kind]
    """The kinds that the files could be."""
    roles: list[RolePreview]
    """Of those that give a color, only the ones for the notation."""
    notation: Notation | None
    """How the first table's colors are written, if it has any."""
    tables: list[TablePreview]
    """The first ten."""
    lookup: TablePreview | None
    lookup_roles: list[RolePreview]
    terms: list[TermPreview]
    """Of naming, the 2,000 commonest, once spellings are merged."""
    sheets: list[str]
    likely_kind: Kind | None
    """The first of `kinds`."""
    problem: str | None
    """Why the import would be refused."""
    problems: list[dict[str, str]]
    """The same, worded for a form, as in any refusal."""
    result: DatasetReading | None
    known_settings: dict[str, Any] | None
    """Settings that suit these files, if they are published ones that Chromalex knows."""
    known_lookup: int | None
    """Which of these published files is to be the lookup, counting from 0."""
    known_files: list[int]
    """Which of them `known_settings` are for, in order."""
    public: list[PublicPreview]
    """The public data sets that an import would add files to."""
    other_datasets: list[str]
    """The names of the further datasets that published files would give."""


def describe(imported: Imported) -> DatasetReading:
    content = imported.content
    if isinstance(content, NamingCounts):
        # The first look draws each stimulus's counts over all speakers.
        content = replace(content, by_speaker=None)
    space, columns = imported.space, tidy_columns(content)
    colors, white = _colors(content)
    palette: Space | None = None if not isinstance(content, list) else "colors" if white else "chips"
    is_trials = isinstance(content, Reconstructions)
    return DatasetReading(
        name=imported.name,
        space=space.kind if space else palette,
        colors=colors,
        white=white,
        period=space.period if space else None,
        value=getattr(space, "value", None),
        chroma=getattr(space, "chroma", None),
        rows=imported.report.rows_kept,
        levels=levels(columns),
        has_targets="target" in columns or "error" not in columns,
        non_targets=len(non_target_columns(columns)),
        factors=find_factors(with_others(pd.DataFrame(columns), content)) if is_trials else [],
        report=imported.report,
        sample=tidy_rows(columns, SAMPLE_ROWS),
    )


def _colors(content: Content) -> tuple[int | None, White | None]:
    if isinstance(content, list):
        palette, count = (
            content[0].palette,
            len(np.unique(np.concatenate([each.answers.chip for each in content]))),
        )
    elif isinstance(content, Points | Prior):
        palette, count = content.palette, len(content.palette)
    else:
        return None, None
    return count, palette.white if palette.grid is None else None


def preview(files: Sequence[File], settings: ImportSettings, lookup: File | None = None) -> DatasetPreview:
    declared = UploadSettings.of(settings)
    result = problem = None
    terms: list[TermPreview] = []
    kind, kinds = declared.kind, []
    try:
        reading, *others = plan(files, declared, lookup)
        kind = reading.settings.kind
    except InputError as error:
        problem, kinds = str(error), error.kinds if isinstance(error, UnclearKindError) else []
        # Read as any kind, the files still show their sheets and columns.
        reading, others = Reading(files, declared.of_kind(kind or [*kinds, "reconstruction"][0]), lookup), []
    attempt = Import(reading.files, reading.settings, reading.lookup)
    try:
        imported = attempt.run()
        if not problem:
            result, terms = describe(imported), _terms(imported.content)
    except InputError as error:
        problem = problem or str(error)
    if kind:
        kinds = kinds_of_table(attempt.tables[0]) if declared.kind and attempt.tables else [kind]
    settings, lookup = attempt.settings, attempt.lookup
    parts = {id(rows.table): rows for rows in attempt.parts}
    notation: Notation | None = None
    if may_have_colors(settings) and not (result and result.space == "munsell"):
        notation = settings.notation or (attempt.parts[0].notation if attempt.parts else "chips")
    own = _color_roles(notation, attempt.lookup_rows if lookup else next(iter(attempt.parts), None), settings)
    shown = {
        *settings.columns,
        *settings.constants,
        *(["code"] if lookup else [COLOR_ROLE.get(settings.kind), *own]),
    }
    optional = {"code", COLOR_ROLE.get(settings.kind), "row", "column", "white_point", *COORDINATES}
    return DatasetPreview(
        kind=kind,
        kinds=kinds,
        roles=_roles(kind, lambda role: role in shown or role not in optional) if kind else [],
        notation=notation,
        lookup=attempt.lookup_table and _table(attempt.lookup_table, attempt.lookup_rows),
        lookup_roles=_roles("points", {"code", "color", *own, *settings.lookup_columns}.__contains__)
        if lookup
        else [],
        terms=terms,
        tables=[
            _table(table, parts.get(id(table)) if kind else None) for table in attempt.tables[:_SHOWN_TABLES]
        ],
        sheets=list(attempt.sheet_names),
        likely_kind=next(iter(kinds), None),
        problem=problem,
        problems=[Fault.of(problem).worded()] if problem else [],
        result=result,
        **known_reading(files, declared.kind),
        public=public_previews(files),
        other_datasets=[each.settings.name or "" for each in others],
    )


def _roles(kind: Kind, shown: Callable[[str], bool]) -> list[RolePreview]:
    return [RolePreview(role=name, meaning=role.meaning) for name, role in ROLES[kind].items() if shown(name)]


def _color_roles(notation: Notation | None, rows: Rows | None, settings: ImportSettings) -> list[str]:
    """The roles by which several columns give a color in this notation."""
    if notation == "chips":
        return ["row", "column"]
    if notation is None or (notation == "munsell" and not (settings.notation or (rows and rows.has("V")))):
        return []
    return [*TRIPLES.get(notation, ()), *["white_point"] * bool(rows and rows.has("white_point"))]


def _terms(content: Content) -> list[TermPreview]:
    answers: Counter[str] = Counter()
    if isinstance(content, NamingCounts):
        answers.update(dict(zip(content.terms, content.counts.sum(axis=0).tolist(), strict=True)))
    for language in content if isinstance(content, list) else ():
        totals = np.bincount(language.answers.term, language.answers.count).tolist()
        answers.update(dict(zip(language.terms, totals, strict=True)))
    return [TermPreview(term=term, answers=count) for term, count in answers.most_common(_SHOWN_TERMS)]


def _table(table: Table, rows: Rows | None) -> TablePreview:
    matches = {role: [name] for role, name in rows.matches.items()} if rows else {}
    if rows and rows.non_targets:
        matches["non_targets"] = rows.non_targets
    roles = {name: role for role, names in matches.items() for name in names}
    first = (np.flatnonzero(~rows.screens) if rows else np.arange(len(table)))[:_FIRST_ROWS]
    columns = [
        ColumnPreview(
            name=name,
            match=roles.get(name),
            use=rows.uses.get(name) if rows else None,
            cells=[table.columns.cell(position, row)[:_SHOWN_LENGTH] for row in first],
            values=table.columns.few_values(position, _FEW_VALUES),
        )
        for position, name in enumerate(table.names)
    ]
    return TablePreview(
        file=table.sheet.file.name,
        sheet=table.sheet.name,
        rows=len(table),
        row_numbers=table.row_numbers[first].tolist(),
        columns=columns,
        matches=matches,
    )
