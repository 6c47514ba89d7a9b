"""Two-alternative forced choice from memory (Cibelli et al. 2016, Eqs 14 to 16), and its range matching."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from chromalex.arrays import Bools, Floats, Ints, Texts
from chromalex.memory.gaussian import GaussianCategories, as_points
from chromalex.memory.geometry import Geometry, HueCategories
from chromalex.memory.statistics import sums
from chromalex.stopping import stop_if_abandoned

PairClass = Literal["across", "good", "poor"]
PairGroup = Literal["across", "within", "good", "poor"]

# A stimulus is on a boundary when its two best names are this close in log odds: about 49% against 51%.
_BOUNDARY_LOG_ODDS = 0.05
# The memory SDs that are tried, as shares of the span of the stimulus space.
PAPER_GRID = np.arange(1, 101) / 100


def advantage(geometry: Geometry, step: Floats, bias: Floats) -> Floats:
    """How much nearer the reconstruction is to the target than to a distractor `step` away from it."""
    return np.abs(geometry.difference(step, bias)) - np.abs(bias)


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


def classify_pairs(
    categories: GaussianCategories | HueCategories, target: ArrayLike, distractor: ArrayLike
) -> Texts:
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


@dataclass(frozen=True)
class Panel:
    """One group's observed mean accuracies, and the ordered pairs that make up each mean."""

    categories: HueCategories
    target: Floats
    step: Floats
    mean_index: Ints
    observed: Floats
    weight: Floats | None = None  # of each pair in its mean

    def raw(self, memory_sds: Floats, scale: float) -> Floats:
        """The model's means: SDs by means."""
        weight = np.ones(len(self.target)) if self.weight is None else self.weight
        weight = weight / sums(self.mean_index, weight)[self.mean_index]
        geometry, encoding = self.categories.geometry, self.categories.encode(self.target)
        pieces = np.array_split(memory_sds, min(len(memory_sds), 1 + encoding.offset.size // 2000))
        means = []
        for sds in pieces:
            stop_if_abandoned()
            lead = advantage(geometry, self.step, encoding.bias(sds[:, None] ** -2))
            means += [sums(self.mean_index, weight * row) for row in choice_probability(lead, scale)]
        return np.array(means)


@dataclass(frozen=True)
class RangeMatchedFit:
    """This is one panel's fit. The matched values and the MSE are NaN where they are undefined."""

    memory_sd: float
    on_bound: bool
    raw: Floats
    matched: Floats
    mse: float


def fit_range_matched(
    panels: Sequence[Panel], memory_sds: Floats = PAPER_GRID, scale: float = 1.0
) -> list[RangeMatchedFit]:
    """Fits the panels with the one memory SD that minimizes the sum of their range-matched MSEs."""
    raw = [panel.raw(memory_sds, scale) for panel in panels]
    matched = [range_match(means, panel.observed) for means, panel in zip(raw, panels, strict=True)]
    mse = np.array(
        [((means - panel.observed) ** 2).mean(axis=1) for means, panel in zip(matched, panels, strict=True)]
    )
    # A panel that is undefined at every SD has no say in the choice.
    total = mse[~np.isnan(mse).all(axis=1)].sum(axis=0)
    best = int(np.nan_to_num(total, nan=np.inf).argmin())
    on_bound = len(memory_sds) > 1 and best in (0, len(memory_sds) - 1)
    return [
        RangeMatchedFit(float(memory_sds[best]), on_bound, means[best], stretched[best], float(errors[best]))
        for means, stretched, errors in zip(raw, matched, mse, strict=True)
    ]


def _best_names(categories: GaussianCategories | HueCategories, stimuli: ArrayLike) -> tuple[Floats, Bools]:
    log_share = categories.log_applicability(stimuli)
    rivals = log_share > log_share.max(axis=1, keepdims=True) - _BOUNDARY_LOG_ODDS
    return log_share.argmax(axis=1), rivals.sum(axis=1) > 1
