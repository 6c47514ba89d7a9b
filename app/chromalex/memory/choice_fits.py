"""Fits the 2AFC model: by a binomial likelihood, or by range matching as in Cibelli et al. (2016)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.memory.discrimination import choice_probability, range_match
from chromalex.memory.estimation import Fits, Samples
from chromalex.memory.geometry import Encoding, HueCategories
from chromalex.memory.statistics import sums

# The memory SDs that are tried, as shares of the span of the stimulus space.
PAPER_GRID = np.arange(1, 101) / 100
_LIKELIHOOD_GRID = np.geomspace(0.001, 10, 41)
_LARGEST_SCALE = 1e4  # per span
_GOLDEN = (np.sqrt(5) - 1) / 2


def advantage(encoding: Encoding, step: Floats, memory_sd: Floats | float) -> Floats:
    """How much nearer the reconstruction is to the target than to a distractor `step` away from it."""
    bias = encoding.bias(np.asarray(memory_sd) ** -2.0)
    return np.abs(encoding.geometry.difference(step, bias)) - np.abs(bias)


@dataclass(frozen=True)
class ChoiceLikelihood:
    """Each answer is right with the probability of Eq 16, with similarity exp(-scale · distance).

    Rows are in the order of their pairs. The likelihood has corners and can have several peaks in the memory
    SD, so that is searched on a grid and refined; given it, the best scale is a concave problem.
    """

    categories: HueCategories
    target: Floats  # of each distinct pair
    step: Floats  # from its target to its distractor
    pair_index: Ints  # of each row
    correct: Bools
    span: float

    @property
    def parameters(self) -> tuple[str, ...]:
        return ("similarity_scale", "memory_sd") if len(self.categories) else ("similarity_scale",)

    def accuracy(self, values: Floats) -> Floats:
        """For each distinct pair."""
        # Without categories the memory SD has no effect, so the last value serves whatever it is.
        return choice_probability(advantage(self._encoding, self.step, values[-1] or 1.0), values[0])

    def log_likelihood(self, samples: Samples, values: Floats) -> Floats:
        cells = _Cells(self, samples)
        return cells.log_likelihood(cells.advantage(np.maximum(values[:, -1], 1e-9)), values[:, 0])

    def fit(self, samples: Samples, near: Fits | None = None, resampled: bool = False) -> Fits:
        cells, largest = _Cells(self, samples), _LARGEST_SCALE / self.span
        scale: Floats = np.zeros(samples.count)
        converged: Bools = np.ones(samples.count, dtype=bool)

        def profile(log_sd: Floats) -> Floats:
            nonlocal scale, converged
            lead = cells.advantage(np.exp(log_sd))
            scale, converged = cells.best_scale(lead, scale, largest)
            return cells.log_likelihood(lead, scale)

        grid = np.log(_LIKELIHOOD_GRID * self.span)
        log_sd = _search(profile, grid, samples.count) if len(self.categories) else np.zeros(samples.count)
        ll = profile(log_sd)
        values = np.column_stack([scale, np.exp(log_sd)])
        on_bound = np.column_stack([(scale <= 0) | (scale >= largest), np.isin(log_sd, grid[[0, -1]])])
        count = len(self.parameters)
        return Fits(values[:, :count], ll, converged, on_bound[:, :count])

    @cached_property
    def _encoding(self) -> Encoding:
        return self.categories.encode(self.target)


class _Cells:
    """The right and wrong answers that each sample gave to each pair."""

    def __init__(self, model: ChoiceLikelihood, samples: Samples) -> None:
        starts, self.sample, pair = samples.cells(model.pair_index)
        self.trials = np.add.reduceat(samples.weight, starts)
        self.right = np.add.reduceat(samples.weight * model.correct[samples.row], starts)
        self.encoding, self.step = model._encoding.take(pair), model.step[pair]

    def advantage(self, memory_sd: Floats) -> Floats:
        return advantage(self.encoding, self.step, memory_sd[self.sample])

    def log_likelihood(self, lead: Floats, scale: Floats) -> Floats:
        odds = scale[self.sample] * lead
        log_total = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))
        return sums(self.sample, self.right * odds - self.trials * log_total)

    def best_scale(self, lead: Floats, scale: Floats, largest: float) -> tuple[Floats, Bools]:
        """Newton's method, which converges from any start because the slope is convex above zero."""
        # Where no answer goes against the model, the likelihood rises for ever.
        against = np.where(lead > 0, self.trials - self.right, self.right) * np.abs(lead)
        unbounded = (sums(self.sample, against) <= 0) & (sums(self.sample, np.abs(lead)) > 0)
        for _ in range(60):
            p = choice_probability(lead, scale[self.sample])
            slope = sums(self.sample, lead * (self.right - self.trials * p))
            bend = sums(self.sample, lead**2 * self.trials * p * (1 - p))
            moved = np.where(unbounded, largest, (scale + slope / np.maximum(bend, 1e-200)).clip(0, largest))
            converged, scale = np.abs(moved - scale) <= 1e-4 * moved, moved
            if converged.all():
                break
        return scale, converged


def _search(profile: Callable[[Floats], Floats], grid: Floats, count: int) -> Floats:
    """For each of `count` functions, the best grid point, improved by golden section around it."""
    scores = np.array([profile(np.full(count, point)) for point in grid])
    # The first of equals, so that an SD with no effect is reported as being on its lower bound.
    best = (scores >= scores.max(axis=0) - 1e-6).argmax(axis=0)
    point, score = grid[best], scores[best, np.arange(count)]
    low, high = grid[np.maximum(best - 1, 0)], grid[np.minimum(best + 1, len(grid) - 1)]
    for _ in range(14):
        trial = point + (1 - _GOLDEN) * np.where(high - point > point - low, high - point, low - point)
        trial_score = profile(trial)
        better = trial_score > score + 1e-9
        point, edge = np.where(better, trial, point), np.where(better, point, trial)
        score = np.where(better, trial_score, score)
        low, high = np.where(edge < point, edge, low), np.where(edge > point, edge, high)
    return point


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
        encoding = self.categories.encode(self.target)
        pieces = np.array_split(memory_sds, min(len(memory_sds), 1 + encoding.offset.size // 2000))
        rows = (
            row
            for sds in pieces
            for row in choice_probability(advantage(encoding, self.step, sds[:, None]), scale)
        )
        return np.array([sums(self.mean_index, weight * row) for row in rows])


@dataclass(frozen=True)
class RangeMatchedFit:
    """One entry in each list for each panel. Matched values and MSEs are NaN where they are undefined."""

    memory_sd: float
    on_bound: bool
    raw: list[Floats]
    matched: list[Floats]
    mse: list[float]


def fit_range_matched(
    panels: Sequence[Panel], memory_sds: Floats = PAPER_GRID, scale: float = 1.0
) -> RangeMatchedFit:
    """The one memory SD that minimizes the sum of the panels' MSEs, once each is matched to its own range."""
    raw = [panel.raw(memory_sds, scale) for panel in panels]
    matched = [range_match(means, panel.observed) for means, panel in zip(raw, panels, strict=True)]
    mse = np.array(
        [((means - panel.observed) ** 2).mean(axis=1) for means, panel in zip(matched, panels, strict=True)]
    )
    # A panel that is undefined at every SD has no say in the choice.
    total = mse[~np.isnan(mse).all(axis=1)].sum(axis=0)
    best = int(np.nan_to_num(total, nan=np.inf).argmin())
    return RangeMatchedFit(
        memory_sd=float(memory_sds[best]),
        on_bound=len(memory_sds) > 1 and best in (0, len(memory_sds) - 1),
        raw=[means[best] for means in raw],
        matched=[means[best] for means in matched],
        mse=mse[:, best].tolist(),
    )
