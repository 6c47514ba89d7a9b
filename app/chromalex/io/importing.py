"""Reads one or more files as one dataset, and accounts for every row."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from chromalex.arrays import Ints
from chromalex.color.spaces import StimulusSpace
from chromalex.errors import InputError
from chromalex.io import remarks, wcs
from chromalex.io.answers import NamingData
from chromalex.io.applicable import check_settings, may_have_colors
from chromalex.io.best_examples import apart_from_picks, with_picks
from chromalex.io.copies import leave_out_copies
from chromalex.io.files import File, joint_name, sheets_by_file, unpack, unpacked_size
from chromalex.io.languages import as_counts, as_languages, in_language_order
from chromalex.io.levels import find_levels
from chromalex.io.limits import (
    MAX_CELLS,
    MAX_FILES,
    MAX_ROWS,
    MAX_TABLES,
    MAX_UNPACKED_BYTES,
    MAX_UPLOAD_BYTES,
    check_limit,
)
from chromalex.io.lookup import read_lookup, translate
from chromalex.io.matching import open_columns
from chromalex.io.naming import read_naming
from chromalex.io.notations import NAMES, choose_notation
from chromalex.io.observations import Choices, NamingCounts, Points, Prior, Ratings, Reconstructions
from chromalex.io.other_columns import as_frame, read_other_columns
from chromalex.io.palettes import ColorList, as_points, as_prior, read_points, read_prior
from chromalex.io.people import imply_people
from chromalex.io.published import as_published
from chromalex.io.reconstructions import as_reconstructions, find_reconstruction_space, read_reconstructions
from chromalex.io.records import Records
from chromalex.io.report import MEANT, ImportReport, LeftOut, MergedTerm
from chromalex.io.roles import added_constants, by_role
from chromalex.io.rows import Rows, as_text, as_whole_numbers
from chromalex.io.screening import apply_filters, check_one_kind_of_screen
from chromalex.io.settings import ImportSettings
from chromalex.io.sheets import read_tables
from chromalex.io.spaces import check_not_radians, find_space
from chromalex.io.spellings import merge_spellings, without_rare_terms
from chromalex.io.table import Table, clean
from chromalex.io.trials import read_choices, read_ratings

Content = Reconstructions | Ratings | Choices | NamingCounts | Points | Prior | list[NamingData]

_TRIALS = {"reconstruction": read_reconstructions, "ratings": read_ratings, "choices": read_choices}
_MAX_NOTES = 30


@dataclass(frozen=True)
class Imported:
    name: str
    content: Content
    space: StimulusSpace | None
    report: ImportReport
    parts: Sequence[Rows]
    # For each row of the content, its place among all the parts' rows. None where rows were summed.
    source_rows: Ints | None
    # As they were used, which for published files may be more than was declared.
    settings: ImportSettings
    lookup: File | None

    def other_columns(self) -> pd.DataFrame:
        """The columns that no role took, for each row of the content, indexed by row number."""
        if self.source_rows is None:
            return pd.DataFrame()
        if isinstance(self.content, Reconstructions):
            others = self.content.others
        else:
            others = read_other_columns(self.parts, self.report.notes)
        kept = np.flatnonzero(np.concatenate([rows.kept for rows in self.parts]))
        row_numbers = np.concatenate([rows.table.row_numbers for rows in self.parts])
        frame = as_frame(others, len(kept), find_levels(self.parts)).set_axis(row_numbers[kept])
        return frame.iloc[np.searchsorted(kept, self.source_rows)]


@dataclass
class Import:
    """An import under way. What it had read before it failed is left for a preview to show."""

    files: Sequence[File]
    settings: ImportSettings
    lookup: File | None = None
    lookup_table: Table | None = None
    lookup_rows: Rows | None = None
    merged: list[MergedTerm] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    parts: list[Rows] = field(default_factory=list)
    sheet_names: dict[str, None] = field(default_factory=dict)
    picks: Records | None = None
    notes: list[str] = field(default_factory=list)

    def run(self) -> Imported:
        self.files, self.settings, self.lookup = as_published(
            self.files, self.settings, self.lookup, self.notes
        )
        settings = self.settings
        check_settings(settings, self.lookup)
        if self.lookup:
            self.lookup_table = read_lookup(_unpacked([self.lookup])[0], settings, self.notes)
        files = _unpacked(self.files)
        files, companions = wcs.split_companions(files) if settings.kind == "naming" else (files, {})
        constants = []
        for position, sheets in enumerate(sheets_by_file(files, settings)):
            self.sheet_names |= dict.fromkeys(sheet.name for sheet in sheets if sheet.name)
            for table in read_tables(sheets, settings, self.notes):
                self.tables.append(table)
                constants.append(_constants(settings, table, position, len(files)))
                check_limit(len(self.tables), MAX_TABLES, "sheets or changes of header")
                check_limit(sum(map(len, self.tables)), MAX_ROWS, "rows")
                check_limit(sum(len(table) * len(table.names) for table in self.tables), MAX_CELLS, "cells")
        self.parts = [
            Rows(table, settings, values) for table, values in zip(self.tables, constants, strict=True)
        ]
        leave_out_copies(self.parts)
        for rows in self.parts:
            apply_filters(rows)
        imply_people(self.parts, self.notes)
        self._find_colors()
        name = settings.name or joint_name(self.files) or settings.kind
        colors = ColorList(settings.bin, self.notes)
        space, records = self._records(name, colors)
        content = self._content(space, records, colors)
        if companions and isinstance(content, list):
            content = wcs.describe(content, companions, self.notes)
        report = self._report().model_copy(update={"binned": colors.binning})
        source_rows = self._source_rows(space, records)
        return Imported(name, content, space, report, self.parts, source_rows, settings, self.lookup)

    def _find_colors(self) -> None:
        as_colors = may_have_colors(self.settings)
        if self.lookup_table:
            self.lookup_rows = translate(self.parts, self.lookup_table, self.notes, as_colors=as_colors)
        for rows in self.parts if as_colors and not self.lookup else ():
            choose_notation(rows, lab_first=self.settings.kind == "points")
        native = {"chips": "C", "munsell": "C", "hex": "D65", "srgb": "D65"}
        white = self.settings.white
        if white and all(native.get(rows.notation, white) != white for rows in self.parts):
            raise InputError(
                f"white: this is for CIELAB and LCh, and these colors were read as "
                f"{NAMES[self.parts[0].notation]}. Leave it out, or set `notation`."
            )

    def _records(self, name: str, colors: ColorList) -> tuple[StimulusSpace | None, Records]:
        kind = self.settings.kind
        space = None
        if kind in ("points", "prior"):
            parts = [(read_points if kind == "points" else read_prior)(rows, colors) for rows in self.parts]
        elif kind == "naming":
            space = find_space(self.parts, "stimulus")
            starts = accumulate((len(table) for table in self.tables), initial=0)
            parts = [
                read_naming(rows, space or colors, name, start)
                for rows, start in zip(self.parts, starts, strict=False)
            ]
        else:
            if kind == "reconstruction":
                space = find_reconstruction_space(self.parts)
            else:
                space = find_space(self.parts, "stimulus" if kind == "ratings" else "target")
            assert space is not None
            parts = [_TRIALS[kind](rows, space) for rows in self.parts]
        for rows in self.parts:
            check_not_radians(rows)
            check_one_kind_of_screen(rows)
        records = Records.joined(parts)
        labels = {
            role: each if role == "term" else as_whole_numbers(each) for role, each in records.labels.items()
        }
        records = Records(labels, records.numbers)
        if kind == "naming" and len(records):
            off_chips = space is None and not colors.are_chips(records.numbers["stimulus"])
            records, self.merged = merge_spellings(records, self.settings, off_chips, self.notes)
            records = without_rare_terms(records, self.parts)
            records, self.picks = apart_from_picks(records, space is None, self.notes)
            records = records if space else in_language_order(records)
        if not len(records):
            # A filter is meant to leave rows out, so it is to blame only if it let none through.
            worst = max(self._left_out(), key=lambda entry: (not entry.reason.startswith(MEANT), entry.rows))
            example = worst.examples[0]
            raise InputError(
                f"{example.file}: no row can be used. The commonest reason: {worst.reason} (as in row "
                f"{example.row}, {example.value!r}). Check the mapping, the space and the filters."
            )
        self.notes += [
            *remarks.on_missing_people(self.parts),
            *remarks.on_files(self.parts),
            *remarks.on_shared_people(parts),
            *remarks.on_rare_terms(records),
            *remarks.on_spellings(records),
            *(remarks.on_answers(records, self.parts) if kind == "naming" else ()),
        ]
        return space, records

    def _content(self, space: StimulusSpace | None, records: Records, colors: ColorList) -> Content:
        kind = self.settings.kind
        if kind == "points":
            return as_points(records, colors, bool(self.settings.bin))
        if kind == "prior":
            return as_prior(records, colors, self.notes)
        if space is None:
            place, palette = colors.palette(named := records.numbers["stimulus"])
            records = records.with_numbers(stimulus=place)
            self.notes += remarks.on_scattered_colors(records, palette)
            languages, picks = as_languages(records, palette), self.picks
            return with_picks(languages, picks, colors, named, place, self.notes) if picks else languages
        if kind == "naming":
            return as_counts(records, space)
        if kind == "reconstruction":
            others = read_other_columns(self.parts, self.notes)
            self.notes += remarks.on_groups(records, others)
            return as_reconstructions(records, space, others, self.parts)
        texts: dict[str, Any] = {role: records.texts(role) for role in records.labels}
        if kind == "ratings":
            return Ratings(space, **texts, **records.numbers)
        return Choices(space, **texts, **records.numbers, levels=find_levels(self.parts))

    def _source_rows(self, space: StimulusSpace | None, records: Records) -> Ints | None:
        if self.settings.kind in _TRIALS:
            return np.flatnonzero(np.concatenate([rows.kept for rows in self.parts]))
        if self.settings.kind == "naming" and space is None:
            return records.numbers["row"]
        return None

    def _left_out(self) -> list[LeftOut]:
        merged: dict[str, LeftOut] = {}
        for entry in (entry for rows in self.parts for entry in rows.left_out):
            total = merged.setdefault(
                entry.reason, LeftOut(reason=entry.reason, rows=0, examples=entry.examples)
            )
            total.rows += entry.rows
        return list(merged.values())

    def _report(self) -> ImportReport:
        files = [rows.reading() for rows in self.parts]
        notes = [
            note
            for rows in self.parts
            for note in (*remarks.on_reading(rows.table), *remarks.on_matches(rows), *rows.notes)
        ]
        # With many files, the notes on each must not crowd out those on them all.
        notes = list(dict.fromkeys(notes))
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES:] = [f"There are {len(notes) - _MAX_NOTES:,} more notes on single files."]
        return ImportReport(
            rows_read=sum(file.rows_read for file in files),
            rows_kept=sum(file.rows_kept for file in files),
            left_out=self._left_out(),
            notes=list(dict.fromkeys(notes + self.notes)),
            files=files,
            lookup=self.lookup_rows and self.lookup_rows.reading(),
            merged=self.merged,
        )


def import_files(files: Sequence[File], settings: ImportSettings, lookup: File | None = None) -> Imported:
    return Import(files, settings, lookup).run()


def _unpacked(uploads: Sequence[File]) -> list[File]:
    check_limit(len(uploads), MAX_FILES, "files")
    check_limit(sum(len(file.content) for file in uploads), MAX_UPLOAD_BYTES, "bytes")
    check_limit(sum(map(unpacked_size, uploads)), MAX_UNPACKED_BYTES, "bytes once unpacked")
    files = [file for upload in uploads for file in unpack(upload)]
    check_limit(len(files), MAX_FILES, "files")
    check_limit(sum(map(unpacked_size, files)), MAX_UNPACKED_BYTES, "bytes once unpacked")
    if not files:
        raise InputError("file: there is no file to read. Choose a CSV, Excel, R, MATLAB or JSON file.")
    # A file's name may stand for its subject or condition, so only copies may share one.
    contents: defaultdict[str, dict[bytes, int]] = defaultdict(dict)
    for position, file in enumerate(files):
        namesakes = contents[file.stem]
        number = namesakes.setdefault(file.content, len(namesakes) + 1)
        stem = file.stem if number == 1 else f"{file.stem} ({number})"
        files[position] = replace(file, name=stem + file.name.removeprefix(file.stem))
    return files


def _constants(settings: ImportSettings, table: Table, position: int, files: int) -> dict[str, str]:
    constants, sheet, added = {}, table.sheet, added_constants(settings)
    if "" in added:
        raise InputError("constants: a new column needs a name.")
    if both := added.keys() & open_columns(table, settings):
        raise InputError(
            f"constants: {table.label} has a column {min(both)!r} already. Choose another name, or "
            "`ignore` that column."
        )
    for role, value in (by_role(settings, "constants") | added).items():
        if isinstance(value, list) and len(value) != files:
            raise InputError(f"constants.{role}: give one value, or one for each of the {files} files.")
        text = as_text(value[position] if isinstance(value, list) else value)
        text = text.replace("{file}", sheet.file.stem).replace("{sheet}", sheet.name or sheet.file.stem)
        constants[role] = clean(text)
    return constants
