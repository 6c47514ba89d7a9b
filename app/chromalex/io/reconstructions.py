"""Files of reconstruction trials: a target and a response, or the error alone."""

from collections.abc import Sequence

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.spaces import StimulusSpace
from chromalex.errors import InputError
from chromalex.io.kinds import kinds_of_table
from chromalex.io.levels import find_levels
from chromalex.io.matching import find_column
from chromalex.io.non_targets import item_columns, read_non_targets, read_set_size
from chromalex.io.observations import OtherColumn, Reconstructions
from chromalex.io.records import Records
from chromalex.io.roles import by_role
from chromalex.io.rows import EVERYONE, Rows
from chromalex.io.spaces import find_space, in_radians, stimuli, wrapped
from chromalex.io.table import Column

_ENOUGH_FOR_BOTH_SIGNS = 20
_LONG_RUN = 5


def find_reconstruction_space(parts: Sequence[Rows]) -> StimulusSpace | None:
    """The space, once it is clear that every file has targets or that none needs them."""
    settings = parts[0].settings
    if without := [rows for rows in parts if not rows.has("target")]:
        for rows in without:
            # A response is of use only beside a target, so the target's header is likely an unusual one.
            expected = rows.has("response") and "target" not in by_role(settings, "columns")
            if len(without) < len(parts) or not (_by_error(rows) or (rows.has("error") and not expected)):
                rows.lacks("target", ", or set it to none and give the error" * rows.has("error"))
        if settings.space in ("munsell", "chips") or not (settings.space or settings.period):
            raise InputError(
                f"space: {without[0].table.label} has errors and no target. Set `space` to line, or to "
                "circle with its `period` (360 for degrees). If a column is the target, say so in `columns`."
            )
    return find_space(parts, "target")


def read_reconstructions(rows: Rows, space: StimulusSpace) -> Records:
    target = stimuli(rows, "target", space) if rows.has("target") else None
    if _by_error(rows) and by_role(rows.settings, "columns").get("response"):
        raise InputError("columns.response: the error is given as well. Give one or the other.")
    if target is None:
        response = _errors(rows, space)
    elif rows.has("response") and not _by_error(rows):
        _refuse_choices(rows)
        response = stimuli(rows, "response", space)
        if space.kind == "circle":
            _leave_out_unfilled(rows)
    elif rows.has("error") or rows.settings.difference:
        response = wrapped(target + _errors(rows, space), space)
    else:
        rows.lacks("response", ", or give the error as a column or as the `difference` of two")
    items = item_columns(rows)
    set_size = read_set_size(rows, items)
    labels = {"subject": _subjects(rows), "condition": _conditions(rows, set_size is not None)}
    non_targets = read_non_targets(rows, items, space, target, response, set_size)
    if target is None:
        _remark_on_errors(rows, response[rows.kept], space)
    numbers = {"response": wrapped(response, space), "target": target, "set_size": set_size}
    numbers |= {f"non_target_{place}": values for place, values in enumerate(non_targets, 1)}
    return Records(labels, {role: each for role, each in numbers.items() if each is not None})[rows.kept]


def as_reconstructions(
    records: Records, space: StimulusSpace, others: dict[str, OtherColumn], parts: Sequence[Rows]
) -> Reconstructions:
    numbers = records.numbers
    non_targets = [values for role, values in numbers.items() if role.startswith("non_target_")]
    return Reconstructions(
        space,
        records.texts("subject"),
        records.texts("condition"),
        numbers.get("target"),
        numbers["response"],
        np.column_stack(non_targets) if non_targets else None,
        numbers.get("set_size"),
        others,
        find_levels(parts),
        any("condition" in by_role(parts[0].settings, field) for field in ("columns", "constants")),
    )


def _by_error(rows: Rows) -> bool:
    """What the user asked for comes before a column that only matched by name."""
    return bool(rows.settings.difference or by_role(rows.settings, "columns").get("error"))


def _refuse_choices(rows: Rows) -> None:
    """Buttons 0 and 1, or the chosen one of two colors, would pass for points on the wheel."""
    if "response" not in by_role(rows.settings, "columns") and kinds_of_table(rows.table) == ["choices"]:
        raise InputError(
            f"kind: {rows.table.label} holds two-choice trials, not reconstructions. Import it as choices. "
            "If its responses are reconstructions after all, name their column in `columns`."
        )


def _leave_out_unfilled(rows: Rows) -> None:
    """A script that stops early leaves its arrays' first zeros, which look like perfect trials."""
    column = rows.column("target")
    target, response = rows.parse(column), rows.parse(rows.column("response"))
    exact, at_zero, elsewhere = target == response, rows.kept & (target == 0), rows.kept & (target != 0)
    if at_zero.any() and elsewhere.any() and exact[at_zero].mean() > max(0.5, 5 * exact[elsewhere].mean()):
        zeros = at_zero & exact
        run = np.cumsum(~zeros)
        unfilled = zeros & (np.bincount(run, zeros)[run] >= _LONG_RUN)
        rows.leave_out(unfilled, "a run of zeros, as of trials that never ran", column)


def _subjects(rows: Rows) -> Column:
    subjects = rows.people("subject")
    if not (name := rows.settings.subjects_within):
        return subjects
    if name in rows.constants:
        groups = rows.column(name)
    else:
        groups = rows.table.column(find_column(rows.table, name, "subjects_within"))
    rows.leave_out(groups.where(lambda text: not text), f"{name} is empty", groups)
    groups = rows.as_labels(groups)
    count = len(subjects.values)
    pairs, codes = np.unique(groups.codes.astype(np.int64) * count + subjects.codes, return_inverse=True)
    return Column.of(
        (f"{groups.values[pair // count]}: {subjects.values[pair % count]}" for pair in pairs), codes
    )


def _conditions(rows: Rows, has_set_size: bool) -> Column:
    chosen = rows.has("condition") or "condition" in by_role(rows.settings, "columns")
    role = "set_size" if has_set_size and not chosen else "condition"
    conditions = rows.labels(role, EVERYONE)
    if has_set_size and (name := rows.matches.get("set_size")) and name == rows.matches.get(role):
        rows.uses[name] = "set_size, condition"
    return conditions


def _errors(rows: Rows, space: StimulusSpace) -> Floats:
    terms = []
    for position, given in enumerate(rows.settings.difference or [None]):
        if given is None:
            name, column = "error", rows.column("error")
        else:
            name = find_column(rows.table, given, "difference")
            column = rows.table.column(name)
            rows.uses.setdefault(name, "error (−)" if position else "error (+)")
        values = (
            rows.require(rows.parse(column), column, name, "a number")
            if position
            else rows.answers(column, name, signed=given is None)
        )
        units = "target" if name == rows.matches.get("target") else "error"
        terms.append(in_radians(rows, units, values, column) if space.kind == "circle" else values)
    return terms[0] - sum(terms[1:])


def _remark_on_errors(rows: Rows, errors: Floats, space: StimulusSpace) -> None:
    if "target" not in by_role(rows.settings, "columns"):
        note = "No column of targets was found, so the trials have errors only."
        if unused := rows.unused_columns():
            names = ", ".join(map(repr, unused[:40])) + ", ..." * (len(unused) > 40)
            note += f" These columns were kept as possible factors: {names}."
            note += " If one is the target, say so in `columns`."
        rows.notes.append(note)
    half_turn = np.pi + 0.01 if space.kind == "circle" else np.inf
    if len(errors) >= _ENOUGH_FOR_BOTH_SIGNS and errors.min() >= 0 and errors.max() <= half_turn:
        rows.notes.append(
            f"No error in {rows.table.label} is negative. The models need signed errors, not their sizes."
        )
