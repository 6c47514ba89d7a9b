"""The rows that are left out before any is read: screens, totals, flagged or filtered rows, practice."""

import math
import operator

from chromalex.arrays import Bools
from chromalex.errors import InputError
from chromalex.io import cells
from chromalex.io.matching import find_column, open_columns
from chromalex.io.practice import leave_out_practice
from chromalex.io.report import FILTERED, SCREEN
from chromalex.io.rows import FLAGS, Rows, as_text
from chromalex.io.settings import RowFilter
from chromalex.io.table import Column, header_key

TOTAL_HEADERS = ("total", "totals", "grandtotal", "rowtotal", "sum", "mean", "average", "итого", "всего")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def apply_filters(rows: Rows) -> None:
    if rows.screens.any():
        _check_answers_beside_targets(rows)
        rows.leave_out(rows.screens, SCREEN, rows.table.column("trial_type"))
    _leave_out_totals(rows)
    _leave_out_flagged(rows)
    for rule in rows.settings.filters or ():
        name = find_column(rows.table, rule.column, "filters")
        column = rows.table.column(name)
        shown = ", ".join(map(as_text, rule.values[:10])) + ", ..." * (len(rule.values) > 10)
        rows.leave_out(~_passes(rows, column, rule), f"{FILTERED}: {name} {rule.test} {shown}", column)
    leave_out_practice(rows)


def _passes(rows: Rows, column: Column, rule: RowFilter) -> Bools:
    if rule.test in _COMPARISONS:
        bound = cells.number(as_text(rule.values[0]))
        if len(rule.values) != 1 or math.isnan(bound):
            raise InputError(f"filters: the test {rule.test} on {rule.column!r} needs one number.")
        return _COMPARISONS[rule.test](rows.parse(column), bound)
    listed = rows.is_among(column, rule.values)
    return listed if rule.test == "is" else ~listed


def check_one_kind_of_screen(rows: Rows) -> None:
    """jsPsych gives a trial's data to each of its screens, and a key that moves on is a response too."""
    if not rows.screens.any() or "trial_type" not in open_columns(rows.table, rows.settings):
        return
    kinds = rows.table.column("trial_type")[rows.kept].values
    if len(kinds) > 1 and all(header_key(rule.column) != "trialtype" for rule in rows.settings.filters or ()):
        raise InputError(
            f"filters: in {rows.table.label}, screens of the types {kinds[0][:60]!r} and {kinds[1][:60]!r} "
            "both have a stimulus and an answer. Filter `trial_type` to the trials or, if all are, ignore it."
        )


def _check_answers_beside_targets(rows: Rows) -> None:
    target, response = rows.matches.get("target"), rows.matches.get("response")
    if not (target and response) or rows.has("error") or rows.settings.difference:
        return
    answered, shown = rows.table.column(response).where(cells.is_measurement), ~rows.screens
    # A questionnaire before the trials may have a number for its response too.
    if (later := answered & (shown.cumsum() > 0)).any() and not answered[shown].any():
        first, second = (
            f"row {rows.table.row_numbers[row]}, {rows.table.column('trial_type').text(int(row))[:60]!r}"
            for row in (shown.argmax(), later.argmax())
        )
        raise InputError(
            f"file: in {rows.table.label}, {target!r} is on one screen ({first}) and {response!r} on a later "
            f"one ({second}), but a trial needs both in one row. Copy each {target!r} down to its response's "
            "row. For future runs, give the response screen the target in its data parameter."
        )


def _leave_out_flagged(rows: Rows) -> None:
    if rows.settings.kind not in ("reconstruction", "ratings", "choices"):
        return
    for name in rows.unused_columns():
        if header_key(name) in FLAGS:
            column = rows.table.column(name)
            flagged = column.apply(lambda text: cells.correctness(text, ".")) == 1
            rows.leave_out(flagged, f"flagged as {header_key(name)}; ignore that column to keep them", column)


def _leave_out_totals(rows: Rows) -> None:
    """A totals row is at the foot, under a label that is nowhere else in its column."""
    # SUM can be a term.
    for position in (
        place for place, name in enumerate(rows.table.names) if name != rows.matches.get("term")
    ):
        for row in range(max(len(rows.table) - 3, 1), len(rows.table)):
            if header_key(rows.table.columns.cell(position, row)) in TOTAL_HEADERS:
                column = rows.table.columns[position]
                same = column.codes == column.codes[row]
                if same.sum() == 1:
                    rows.leave_out(same, "a row of totals", column)
