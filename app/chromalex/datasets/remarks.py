"""Notes for the import report on what was read as given, but may not be what the user meant."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from chromalex.datasets.records import Records
from chromalex.datasets.roles import by_role, other_candidates
from chromalex.datasets.rows import EVERYONE, Rows
from chromalex.datasets.table import Table

_MANY_TERMS = 50
_BLANKS = {"NA", "N/A", "#N/A", "NaN", "nan", "NULL", "None", "-"}
# Two columns for a chip or a person are as a rule two ways to write the same one. Two for these are not.
_EASILY_MISTAKEN = ("term", "rating", "condition", "target", "response", "correct", "answer")


def on_reading(table: Table) -> Iterator[str]:
    label, encoding = table.sheet.label, table.sheet.encoding
    if encoding and not encoding.startswith(("utf", "ascii")):
        yield f"{label} is not UTF-8 and was read as {encoding}. If letters look wrong, set `encoding`."
    if table.head.above:
        yield f"{label}: rows skipped above the table: {table.head.above}."
    if table.short_rows:
        yield f"{label}: rows that end early, read as if the rest were empty: {table.short_rows}."


def on_matches(rows: Rows) -> Iterator[str]:
    mapped = by_role(rows.settings, "columns")
    for chosen, role in rows.uses.items():
        if role in _EASILY_MISTAKEN and role not in mapped:
            for other in other_candidates(rows.table, rows.settings, role, chosen):
                if other not in rows.uses:
                    yield f"The {role} was read from {chosen!r}. If it is in {other!r}, say so in `columns`."


def on_answers(records: Records, parts: Sequence[Rows]) -> Iterator[str]:
    """Of naming data."""
    if blanks := _BLANKS.intersection(records.labels["term"].values):
        yield f"{min(blanks)!r} was read as a term. If it means no answer, add it to `no_answer`."
    language, speaker = records.labels["language"], records.labels["speaker"]
    if all(speaker.values) and all(rows.layout == "long" and not rows.has("count") for rows in parts):
        stimuli, stimulus = np.unique(records.numbers["stimulus"], return_inverse=True)
        person = language.codes.astype(np.int64) * len(speaker.values) + speaker.codes
        if repeats := np.count_nonzero(np.diff(np.sort(person * len(stimuli) + stimulus)) == 0):
            yield f"Further answers by one speaker to the same stimulus, which count too: {repeats:,}."


def on_files(parts: Sequence[Rows]) -> Iterator[str]:
    first_with: dict[bytes, str] = {}
    for file in (rows.table.sheet.file for rows in parts):
        if first_with.setdefault(file.content, file.name) != file.name:
            yield f"{file.name} is a copy of {first_with[file.content]}, so its rows count twice."
    unplaced = [rows for rows in parts if not rows.has("language") and "speaker" not in rows.constants]
    if parts[0].settings.kind == "naming" and len(unplaced) > 1:
        yield "The files were pooled as one language. To keep them apart, give each a constant language."


def on_rare_terms(records: Records) -> Iterator[str]:
    terms = len(records.labels["term"].values) if "term" in records.labels else 0
    if terms > max(_MANY_TERMS, len(records) / 2):
        yield f"There are {terms:,} terms in {len(records):,} answers. Check the column of terms."


def on_spellings(records: Records) -> Iterator[str]:
    for role, column in records.labels.items():
        spellings = defaultdict(list)
        for label in column.values:
            spellings[label.casefold().rstrip(".,;")].append(label)
        if alike := [" and ".join(map(repr, group[:3])) for group in spellings.values() if len(group) > 1]:
            yield f"Spellings of a {role} that look alike were kept apart: {'; '.join(alike[:5])}."


def on_shared_people(parts: Sequence[Records]) -> Iterator[str]:
    role = "speaker" if "speaker" in parts[0].labels else "subject"
    if len(parts) < 2 or role not in parts[0].labels:
        return
    # Speakers of different languages are different people in any case.
    if role == "speaker" and not _shared(parts, "language"):
        return
    if shared := _shared(parts, role) - {"", EVERYONE}:
        yield (
            f"The {role} {min(shared)!r} is in more than one file, and was taken to be one person. If not, "
            "set `separate_subjects`."
        )


def _shared(parts: Sequence[Records], role: str) -> set[str]:
    seen: set[str] = set()
    shared: set[str] = set()
    for part in parts:
        shared |= seen.intersection(part.labels[role].values)
        seen.update(part.labels[role].values)
    return shared
