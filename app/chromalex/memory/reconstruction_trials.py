"""The request for a fit of reconstructions, its trials on the model's axis, and what looks wrong in them."""

from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.errors import InputError
from chromalex.io.observations import Reconstructions
from chromalex.library import Library
from chromalex.memory.axis import Axis
from chromalex.memory.category_sources import (
    CategorySource,
    NamedCategories,
    resolve_categories,
)
from chromalex.memory.comparison import (
    ComparisonRequest,
    check_size,
)
from chromalex.memory.geometry import HueCategories
from chromalex.memory.likelihood import Form
from chromalex.memory.statistics import bins, levels
from chromalex.memory.stimuli import Stimulus, in_field

_TARGET_RUNS = 60
# In SDs of the bulk of the errors. Normal errors never get this far.
_WILD = 8


class FitRequest(ComparisonRequest):
    categories: CategorySource | None = None
    """Without them, only the null model is fitted."""
    likelihood: Form = "mixture"
    """`mixture` is Eq 11. `paper` is the single Gaussian behind the paper's Table 1, on a line only."""
    category_weight: bool | None = None
    """Fit a factor on the categories' precision. Default: on the circle, and not on a line."""
    lapse: bool | None = None
    """Fit a rate of random guesses. On the circle only, where it is the default."""
    target_range: tuple[Stimulus, Stimulus] | None = None
    """Fit only the trials with targets from the first to the second."""


@dataclass(frozen=True)
class PlacedTrials:
    """In the model's units. Subjects and conditions are indices into their names."""

    axis: Axis
    named: NamedCategories
    subjects: list[str]
    conditions: list[str]
    subject: Ints
    condition: Ints
    target: Floats
    error: Floats
    out_of_range: int = 0


def place_trials(request: FitRequest, library: Library) -> PlacedTrials:
    with in_field("dataset"):
        data = library.dataset(request.dataset, Reconstructions)
    sources = {"categories": request.categories} if request.categories else {}
    axis, found = resolve_categories(sources, data.space, data.target, request.spectrum, library)
    named = found.get("categories") or NamedCategories((), HueCategories.of(axis.geometry, [], []))
    if axis.period and request.likelihood == "paper":
        raise InputError("likelihood: the paper's is defined on a line only. On a circle, use `mixture`.")
    if request.lapse and not axis.period:
        raise InputError(
            "lapse: a guess is uniform around a circle, and these trials are on a line. Leave it out."
        )

    target, kept = axis.place(data.target, data.space), request.rows_in_conditions(data.condition)
    chosen = kept.sum()
    if request.target_range:
        kept &= _in_range(target, request.target_range, axis)
        if not kept.any():
            raise InputError("target_range: no trial has a target from the first value to the second.")
    (subjects, subject), (conditions, condition) = levels(data.subject[kept]), levels(data.condition[kept])
    check_size(len(conditions), len(subject), len(named.names))
    error = axis.geometry.difference(axis.place(data.response, data.space), target)
    return PlacedTrials(
        axis,
        named,
        subjects,
        conditions,
        subject,
        condition,
        target[kept],
        error[kept],
        chosen - len(subject),
    )


def _in_range(target: Floats, ends: tuple[float | str, float | str], axis: Axis) -> Bools:
    low, high = axis.given(ends, "target_range")
    first, last = ends
    width = 0 if isinstance(first, str) or isinstance(last, str) else last - first
    if axis.period and width >= 0.999 * axis.period:  # a full turn, even with π rounded
        return np.ones(len(target), dtype=bool)
    # A file may have rounded a hue's position, and a range may cross the circle's zero.
    slack = 1e-5 if axis.spectrum else 0
    above, below = target >= low - slack, target <= high + slack
    return above | below if axis.period and low > high else above & below


def trial_notes(trials: PlacedTrials) -> list[str]:
    notes = [] if trials.named.names else ["No categories were given, so there is only the null model."]
    if trials.out_of_range:
        total = len(trials.error) + trials.out_of_range
        notes.append(f"The target range leaves out {trials.out_of_range:,} of {total:,} trials.")
    if trials.axis.period:
        if np.cos(trials.error).mean() < 0.1:
            notes.append(
                "The responses are hardly related to the targets. Check each angle column's period, and that "
                "target and response are measured from the same zero."
            )
        return notes
    return notes + _wild_responses(trials) + _clipped_responses(trials)


def _wild_responses(trials: PlacedTrials) -> list[str]:
    """On a line there is no lapse rate to absorb them."""
    wild = np.zeros(len(trials.error), dtype=bool)
    for number in range(len(trials.conditions)):
        error = trials.error[trials.condition == number]
        apart = np.abs(error - np.median(error))
        spread = np.quantile(apart, 0.68)
        wild[trials.condition == number] = (apart > _WILD * spread) & (spread > 0)
    if not wild.any():
        return []
    farthest = (trials.target + trials.error)[np.argmax(np.abs(trials.error) * wild)]
    return [
        f"{wild.sum():,} of {len(wild):,} responses are over {_WILD} SDs from the rest (one is "
        f"{farthest:.6g}), and inflate the memory SD. If they are codes for no answer, filter them on import."
    ]


def _clipped_responses(trials: PlacedTrials) -> list[str]:
    notes, response = [], trials.target + trials.error
    cell = trials.condition * _TARGET_RUNS + bins(trials.target, _TARGET_RUNS)
    for end, limit in (("lowest", response.min()), ("highest", response.max())):
        piled = np.bincount(cell, np.abs(response - limit) <= 1e-9 * np.ptp(response))
        worst = piled.argmax()
        if piled[worst] >= max(5, 0.25 * (cell == worst).sum()):
            notes.append(
                f"At one target, {piled[worst]:.0f} of {(cell == worst).sum()} responses equal the {end} "
                f"that anyone gave ({limit:.4g}). If responses were clipped there, the bias is forced "
                "inward; a target range can leave those trials out."
            )
    return notes
