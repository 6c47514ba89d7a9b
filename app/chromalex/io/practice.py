"""The rows that a column plainly marks as practice."""

import re

from chromalex.arrays import Bools
from chromalex.io import cells
from chromalex.io.factors import varies_within
from chromalex.io.matching import find_column, open_columns
from chromalex.io.report import PRACTICE
from chromalex.io.rows import Rows
from chromalex.io.table import Column, header_key

_PRACTICE = (
    "practi[cs]e|(ü|ue)bung(sblock|sdurchgang|sphase)?|entra[iî]nement|pratique|pr[aá]c?tica|oefen(ing|blok)?|"
    "övning|øvelse|harjoitus|практика|тренировка|练习|練習|연습"
)
_FLAG = re.compile(rf"(is)?({_PRACTICE})(trial|block|phase)?")
# PsychoPy fills a loop's counters only in that loop's rows.
_LOOP = re.compile(rf"(prac|[a-z]*({_PRACTICE}))[a-z\d]*this(rep|trial)?n")
_PART = re.compile(
    r".*(phase|block|task|trial|type|part|stage|section|session|mode|tag|cond|condition)(name|id|label)?|"
    "bedingung|teil|bloc|étape|fase|bloque|blocco|bloco|blok|блок|этап|фаза|阶段|段階|단계"
)
_LABEL = re.compile(rf"(prac|{_PRACTICE})(trials?|block|phase)?\d*")


def leave_out_practice(rows: Rows) -> None:
    """A filter that lists the values of a column to keep has the last word on that column."""
    settings = rows.settings
    if settings.keep_practice or settings.kind in ("points", "prior"):
        return
    listed = {
        find_column(rows.table, rule.column, "filters")
        for rule in settings.filters or ()
        if rule.test == "is"
    }
    for name in open_columns(rows.table, settings):
        key = header_key(name)
        if name in listed or not any(each.fullmatch(key) for each in (_FLAG, _LOOP, _PART)):
            continue
        column = rows.table.column(name)
        if (marked := _marks(key, column)).any() and not _is_a_group(rows, marked):
            rows.leave_out(marked, f"{PRACTICE} {name!r} says; `keep_practice` keeps them", column)


def _marks(key: str, column: Column) -> Bools:
    if _LOOP.fullmatch(key):
        return column.where(cells.looks_numeric)
    if _FLAG.fullmatch(key):
        truth = column.apply(lambda text: cells.correctness(text, "."))
        # Larger numbers are amounts of practice.
        if (truth == 1).any() and not (truth > 1).any():
            return truth == 1
    return column.where(lambda text: _LABEL.fullmatch(header_key(text)))


def _is_a_group(rows: Rows, marked: Bools) -> bool:
    """Whether some people have the mark on every trial and the rest on none, as in a study of practice."""
    name = rows.matches.get("subject") or rows.matches.get("speaker")
    if not name or marked[rows.kept].all():
        return False
    return not varies_within(marked[rows.kept].astype(int), rows.table.column(name).codes[rows.kept])
