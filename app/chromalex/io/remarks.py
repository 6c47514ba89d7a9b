"""Notes for the import report on what was read as given, but may not be what the user meant."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, filterfalse, islice

import numpy as np
import pandas as pd

from chromalex.color.palette import Palette
from chromalex.io.cells import BLANKS
from chromalex.io.factors import varies_within
from chromalex.io.matching import other_candidates
from chromalex.io.observations import OtherColumn
from chromalex.io.records import Records
from chromalex.io.roles import ROLES, by_role
from chromalex.io.rows import EVERYONE, Rows
from chromalex.io.table import Column, Table, header_key

_MANY_TERMS = 50
_MANY_COLORS = 1000
_SHOWN = 8
# Two columns for a chip or a person are as a rule two ways to write the same one. Two for these are not.
_EASILY_MISTAKEN = ("term", "rating", "condition", "target", "response", "correct", "answer", *"Lab")


def on_reading(table: Table) -> Iterator[str]:
    label, encoding = table.sheet.label, table.sheet.encoding
    if encoding and not encoding.startswith(("utf", "ascii")):
        texts = chain(table.names, *(column.values for column in table.columns.raw))
        words = ", ".join(f"“{text[:30]}”" for text in islice(filterfalse(str.isascii, texts), _SHOWN))
        yield (
            f"{label} is not UTF-8 and was read as {encoding}{words and f', which gives {words}'}. "
            "If letters look wrong, set `encoding`."
        )
    if table.head.above:
        yield f"{label}: rows skipped above the table: {table.head.above}."
    if short_rows := np.count_nonzero(table.lengths < len(table.names)):
        yield f"{label}: rows that end early, read as if the rest were empty: {short_rows}."


def on_matches(rows: Rows) -> Iterator[str]:
    mapped = by_role(rows.settings, "columns")
    for chosen, role in rows.uses.items():
        is_person = role in ("subject", "speaker") and role not in mapped
        if is_person and header_key(chosen) == "id" and _unlike_people(rows.table.column(chosen)):
            count = len(rows.table.column(chosen)[:].values)
            yield f"The {role} was read from {chosen!r}, which gives {count:,}. If not, say so in `columns`."
        one_person = is_person and len(rows.table.column(chosen)[:].values) == 1
        # A fit crosses a delay with the set size, so neither need be chosen.
        crossed = rows.settings.kind == "reconstruction" and header_key(chosen) == "delay"
        if (role in _EASILY_MISTAKEN and role not in mapped and not crossed) or one_person:
            for other in other_candidates(rows.table, rows.settings, role, chosen):
                if rows.uses.get(other) in (None, "set_size"):
                    yield f"The {role} was read from {chosen!r}. If it is in {other!r}, say so in `columns`."


def _unlike_people(column: Column) -> bool:
    """A person's rows come in long runs, where an item's are scattered or few."""
    return len(column.codes) >= 10 and bool(np.count_nonzero(np.diff(column.codes)) > len(column.codes) / 5)


def on_answers(records: Records, parts: Sequence[Rows]) -> Iterator[str]:
    """Notes terms that look like no answer, and speakers who named a stimulus twice."""
    if blanks := {*BLANKS, "*", "?"}.intersection(records.labels["term"].values):
        yield f"{min(blanks)!r} was read as a term. If it means no answer, add it to `no_answer`."
    language, speaker = records.labels["language"], records.labels["speaker"]
    if all(speaker.values) and all(rows.layout == "long" and not rows.has("count") for rows in parts):
        stimuli, stimulus = np.unique(records.numbers["stimulus"], return_inverse=True)
        person = language.codes.astype(np.int64) * len(speaker.values) + speaker.codes
        if repeats := np.count_nonzero(np.diff(np.sort(person * len(stimuli) + stimulus)) == 0):
            yield f"Further answers by one speaker to the same stimulus, which count too: {repeats:,}."


def on_missing_people(parts: Sequence[Rows]) -> Iterator[str]:
    """Pooled as one person, several people's trials give intervals that are too narrow."""
    settings = parts[0].settings
    role = "speaker" if settings.kind == "naming" else "subject"
    if role not in ROLES[settings.kind] or by_role(settings, "columns").get(role, role) is None:
        return
    nameless = [rows for rows in parts if rows.kept.any() and not rows.gives(role) and rows.layout == "long"]
    unused = list(dict.fromkeys(name for rows in nameless for name in rows.unexplained_columns()))
    several_files = len({rows.table.sheet for rows in nameless}) > 1
    # Naming is often pooled on purpose, and whatever needs speakers asks for them.
    if not nameless or (role == "speaker" and not unused) or (several_files and settings.separate_subjects):
        return
    note = f"No column of {role}s was found in {nameless[0].table.label}{' and others' * several_files}"
    note += (
        ", so speakers are not told apart." if role == "speaker" else ", so its rows count as one person's."
    )
    if unused:
        names = ", ".join(map(repr, unused[:40])) + ", ..." * (len(unused) > 40)
        fate = "were kept as possible factors" if settings.kind == "reconstruction" else "have no role"
        note += f" These columns {fate}: {names}. If one is the {role}, say so in `columns`."
    if several_files:
        note += f" If each file is one person's, make the {role} the file's name in `constants`."
    yield note


def on_files(parts: Sequence[Rows]) -> Iterator[str]:
    unplaced = {
        rows.table.sheet
        for rows in parts
        if rows.kept.any() and not rows.has("language") and "speaker" not in rows.constants
    }
    if parts[0].settings.kind == "naming" and len(unplaced) > 1:
        yield "The files were pooled as one language. To keep them apart, give each a constant language."
    if any(rows.non_targets for rows in parts) and (bare := [rows for rows in parts if not rows.non_targets]):
        yield f"No columns of non-targets were found in {bare[0].table.label}, though other files have them."


def on_rare_terms(records: Records) -> Iterator[str]:
    terms = len(records.labels["term"].values) if "term" in records.labels else 0
    if terms > max(_MANY_TERMS, len(records) / 2):
        yield f"There are {terms:,} terms in {len(records):,} answers. Check the column of terms."


def on_scattered_colors(records: Records, palette: Palette) -> Iterator[str]:
    """With one answer to a color, every term looks perfectly informative."""
    speakers = len(records.labels["speaker"].values)
    answers = records.numbers["count"].sum() / len(palette)
    are_counts = not (records.numbers["count"] % 1).any()
    if palette.grid is None and are_counts and answers < 2 and (speakers > 1 or len(palette) > _MANY_COLORS):
        yield f"The {len(palette):,} colors have {answers:.1f} answers each. To pool near ones, set `bin`."


def on_spellings(records: Records) -> Iterator[str]:
    """Of naming's terms, `spellings` has more to say."""
    for role, column in records.labels.items():
        if role == "term" and "count" in records.numbers:
            continue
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
            f"The {role} {min(shared)!r} is in more than one file or block, and was taken to be one person. "
            "If not, set `separate_subjects`."
        )


def on_groups(records: Records, others: Mapping[str, OtherColumn]) -> Iterator[str]:
    """Groups often number their subjects from 1, but a bilingual can be tested in both languages."""
    subjects = records.labels["subject"]
    for name, column in others.items() if subjects.values != (EVERYONE,) else ():
        if header_key(name) in ("group", "language", "lang"):
            codes = (
                np.where(column.where(bool), column.codes, -1)
                if isinstance(column, Column)
                else pd.factorize(column)[0]
            )
            if varies_within(codes, subjects.codes):
                yield (
                    f"A subject is in more than one level of {name!r}, and was taken to be one person. "
                    f"If each level numbers its own subjects, set `subjects_within` to {name!r}."
                )


def _shared(parts: Sequence[Records], role: str) -> set[str]:
    seen: set[str] = set()
    shared: set[str] = set()
    for part in parts:
        shared |= seen.intersection(part.labels[role].values)
        seen.update(part.labels[role].values)
    return shared
