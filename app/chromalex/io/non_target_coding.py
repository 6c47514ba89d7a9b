"""What a file's non-targets are measured from, and the signs that it is not what the default says."""

import math
from typing import NoReturn

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.spaces import StimulusSpace
from chromalex.errors import InputError
from chromalex.io.rows import Rows
from chromalex.io.settings import NonTargetCoding
from chromalex.io.spaces import centered

# So many values all fall on one side by chance about once in a million files.
_TOO_MANY_FOR_CHANCE = 20
_PLAIN_Z = 5
_MISS, _NEAR = math.radians(45), math.radians(20)


def from_target(values: Floats, coding: NonTargetCoding, errors: Floats) -> Floats:
    """Relative values, trials by items, as each non-target less the target."""
    return errors[:, None] - values if coding == "relative_to_response" else values


def undeclared_coding(
    rows: Rows, space: StimulusSpace, values: Floats, target: Floats | None, errors: Floats
) -> NonTargetCoding:
    """Absolute beside a target, and relative to it without one, unless the values plainly say otherwise."""
    trial, item = np.nonzero(rows.kept[:, None] & ~np.isnan(values))
    given, errors, on_circle = values[trial, item], errors[trial], space.kind == "circle"
    if target is not None:
        written = rows.parse(rows.column("target"))[rows.kept]
        if len(given) and (sign := _not_absolute(given, written, target[trial], errors, on_circle)):
            _refuse(rows, "absolute", sign)
        return "absolute"
    if len(given) < _TOO_MANY_FOR_CHANCE:
        return "relative_to_target"
    # With no target there is only one other coding, so evidence for it settles the matter.
    gap = np.abs(centered(errors - given)).min()
    if on_circle and _within(given, gap) >= _TOO_MANY_FOR_CHANCE:
        rows.notes.append(
            f"The non-targets of {rows.table.label} were read as the response less each, because only then "
            f"do they keep away from the target (by {math.degrees(gap):.3g}°). If they are relative to the "
            "target, set `non_target_coding`."
        )
        return "relative_to_response"
    if given.min() >= 0 and (errors < 0).any():
        _refuse(rows, "relative to the target", "none is negative, though errors are")
    return "relative_to_target"


def _refuse(rows: Rows, default: str, sign: str) -> NoReturn:
    raise InputError(
        f"non_target_coding: the non-targets of {rows.table.label} would be read as {default}, but {sign}. "
        "Set `non_target_coding` to absolute, relative_to_target or relative_to_response."
    )


def _not_absolute(
    values: Floats, written_targets: Floats, target: Floats, errors: Floats, on_circle: bool
) -> str | None:
    if written_targets.min() >= 0 and (values < 0).mean() > 0.2:
        return "many are negative, as no target is"
    if not on_circle:
        return None
    gap = np.abs(centered(values)).min()
    if min(_within(values - target, gap), _within(target, gap)) >= _TOO_MANY_FOR_CHANCE:
        return "they keep away from 0 and not from their targets"
    missed = np.abs(centered(errors)) > _MISS
    if_relative = _swap_z(errors[missed], values[missed])
    if if_relative > max(_PLAIN_Z, 2 * _swap_z((target + errors)[missed], values[missed])):
        return "wrong responses gather at them only if they are relative to the target"
    return None


def _within(angles: Floats, gap: float) -> int:
    """How many are nearer to 0 than `gap`. Those at 0 are items of the same color, and show nothing."""
    distance = np.abs(centered(angles))
    return int(np.count_nonzero((distance > 1e-6) & (distance < gap - 1e-6)))


def _swap_z(responses: Floats, items: Floats) -> float:
    """By how many standard errors more responses are near their own items than near other trials'."""
    own, others = (
        np.count_nonzero(np.abs(centered(responses - np.roll(items, shift))) < _NEAR)
        for shift in (0, len(items) // 2)
    )
    return float(own - others) / math.sqrt(own + others + 1)
