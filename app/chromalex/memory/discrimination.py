"""Two-alternative forced choice from memory (Cibelli et al. 2016, Eqs 14 to 16)."""

from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from chromalex.arrays import Bools, Floats, Texts
from chromalex.memory.gaussian import as_points

PairClass = Literal["across", "good", "poor"]
PairGroup = Literal["across", "within", "good", "poor"]

# A stimulus is on a boundary when its two best names are this close in log odds: about 49% against 51%.
_BOUNDARY_LOG_ODDS = 0.05


class _Categories(Protocol):
    def offsets(self, stimuli: ArrayLike) -> Floats: ...

    def log_applicability(self, stimuli: ArrayLike) -> Floats: ...


def choice_probability(advantage: Floats, scale: Floats | float = 1.0) -> Floats:
    """Luce's rule on exp(-scale · distance), when the target is nearer than the distractor by `advantage`."""
    return 0.5 + 0.5 * np.tanh(0.5 * scale * advantage)


def p_correct(
    reconstruction: ArrayLike, target: ArrayLike, distractor: ArrayLike, scale: float = 1.0
) -> Floats:
    """Eq 16 for n positions or n by d points. `scale` is per unit of distance; the paper's is 1.

    >>> p_correct([0.0], [0.0], [1.0]).round(4).tolist()
    [0.7311]
    """
    to_target, to_distractor = (
        np.linalg.norm(as_points(choice) - as_points(reconstruction), axis=1)
        for choice in (target, distractor)
    )
    return choice_probability(to_distractor - to_target, scale)


def classify_pairs(categories: _Categories, target: ArrayLike, distractor: ArrayLike) -> Texts:
    """Each ordered pair as `across`, `good` or `poor`, for one category or more.

    A pair is across if its members have different best names or either is on a boundary. Otherwise the target
    is the good exemplar if it is at least as near as the distractor to the prototype nearest the pair.
    """
    (name, unsure), (other_name, other_unsure) = (_best_names(categories, s) for s in (target, distractor))
    own, other = (np.linalg.norm(categories.offsets(s), axis=2) for s in (target, distractor))
    nearest = np.arange(len(own)), (own + other).argmin(axis=1)
    within = np.where(own[nearest] <= other[nearest], "good", "poor")
    return np.where((name != other_name) | unsure | other_unsure, "across", within)


def range_match(model: Floats, observed: Floats) -> Floats:
    """`model` stretched along its last axis to the range of `observed`; NaN where its values are all equal.

    >>> range_match(np.array([0.50, 0.51, 0.52]), np.array([0.6, 0.9, 0.8])).round(2).tolist()
    [0.6, 0.75, 0.9]
    """
    low, spread = model.min(axis=-1, keepdims=True), np.ptp(model, axis=-1, keepdims=True)
    # Stretching a spread of rounding errors would turn noise into a pattern.
    return observed.min() + np.ptp(observed) * (model - low) / np.where(spread > 1e-12, spread, np.nan)


def _best_names(categories: _Categories, stimuli: ArrayLike) -> tuple[Floats, Bools]:
    log_share = categories.log_applicability(stimuli)
    rivals = log_share > log_share.max(axis=1, keepdims=True) - _BOUNDARY_LOG_ODDS
    return log_share.argmax(axis=1), rivals.sum(axis=1) > 1
