"""The binomial likelihood of 2AFC answers under the category adjustment model, and its maximum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.memory.discrimination import advantage, choice_probability
from chromalex.memory.estimation import Fits, Samples
from chromalex.memory.geometry import Encoding, HueCategories
from chromalex.memory.statistics import bins, sums
from chromalex.stopping import stop_if_abandoned

# Up to this many distinct pairs, every resample searches the memory SD for itself.
FEW_PAIRS = 500

# The memory SDs that are tried, as shares of the span of the stimulus space.
_GRID = np.geomspace(0.001, 10, 41)
_AROUND_THE_BEST = np.sinh(np.linspace(-3, 3, 31)) / 16  # in log SD, closest together in the middle
_LARGEST_SCALE = 1e4  # per span
_GOLDEN = (np.sqrt(5) - 1) / 2
_TARGET_BINS, _STEP_BINS = 160, 8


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
    parameters: tuple[str, ...] = ("similarity_scale", "memory_sd")

    def estimates(self, values: Floats, unit: float) -> dict[str, Floats]:
        return dict(zip(self.parameters, (values[:, 0] / unit, values[:, -1] * unit), strict=False))

    def accuracy(self, values: Floats) -> Floats:
        """For each distinct pair."""
        # Without categories the memory SD has no effect, so the last value serves whatever it is.
        bias = self._encoding.bias((values[-1] or 1.0) ** -2)
        return choice_probability(advantage(self.categories.geometry, self.step, bias), values[0])

    def log_likelihood(self, samples: Samples, values: Floats) -> Floats:
        cells = _Cells(self, samples)
        return cells.log_likelihood(cells.advantage(np.maximum(values[:, -1], 1e-9)), values[:, 0])

    def fit(self, samples: Samples, near: Fits | None = None, resampled: bool = False) -> Fits:
        cells, largest = _Cells(self, samples), _LARGEST_SCALE / self.span
        scale: Floats = np.full(samples.count, near.values[0, 0] if near and resampled else 0.0)
        converged: Bools = np.ones(samples.count, dtype=bool)
        grid, guide = np.log(_GRID * self.span), None

        def profile(log_sd: Floats) -> Floats:
            nonlocal scale, converged
            lead = cells.advantage(np.exp(log_sd))
            scale, converged = cells.best_scale(lead, scale, largest)
            return cells.log_likelihood(lead, scale)

        if "memory_sd" not in self.parameters:
            log_sd: Floats = np.zeros(samples.count)
        elif near and near.guide and resampled:
            log_sd = near.guide.best_log_sd(samples, largest)
        else:
            scores, scales = np.array([(profile(np.full(samples.count, at)), scale) for at in grid]).swapaxes(
                0, 1
            )
            log_sd = _search(profile, grid, scores)
            if near is None and len(self.target) > FEW_PAIRS:
                closer = (log_sd + _AROUND_THE_BEST).clip(grid[0], grid[-1])
                nodes = np.union1d(grid[np.abs(grid - log_sd) > _AROUND_THE_BEST[-1]], closer)
                guide = _Guide.of(self, samples, nodes, np.interp(nodes, grid, scales[:, 0]))
        ll = profile(log_sd)
        values = np.column_stack([scale, np.exp(log_sd)])
        on_bound = np.column_stack([(scale <= 0) | (scale >= largest), np.isin(log_sd, grid[[0, -1]])])
        count = len(self.parameters)
        return Fits(values[:, :count], ll, converged, on_bound[:, :count], guide)

    @cached_property
    def _encoding(self) -> Encoding:
        return self.categories.encode(self.target)


class _Cells:
    """The right and wrong answers that each sample gave to each pair."""

    def __init__(self, model: ChoiceLikelihood, samples: Samples) -> None:
        starts, sample, pair = samples.cells(model.pair_index)
        self.trials, self.right = samples.weight, samples.weight * model.correct[samples.row]
        if len(starts) < len(samples.row):
            self.trials, self.right = (np.add.reduceat(each, starts) for each in (self.trials, self.right))
        self.first = np.searchsorted(sample, np.arange(samples.count))
        self.sizes = np.diff(self.first, append=len(sample))
        self.geometry, self.step = model.categories.geometry, model.step[pair]
        self.bias = model._encoding.bias_at(pair)

    def advantage(self, memory_sd: Floats) -> Floats:
        return advantage(self.geometry, self.step, self.bias((memory_sd**-2.0).repeat(self.sizes)))

    def log_likelihood(self, lead: Floats, scale: Floats) -> Floats:
        odds = scale.repeat(self.sizes) * lead
        return self._sum(self.right * odds - self.trials * _softplus(odds))

    def best_scale(self, lead: Floats, scale: Floats, largest: float) -> tuple[Floats, Bools]:
        """Newton's method, which converges from any start because the slope is convex above zero."""
        reach = self.trials * lead
        gained, most = self._sum(self.right * lead), self._sum(np.maximum(reach, 0))
        # Where no answer goes against the model, the likelihood rises for ever.
        unbounded = (gained >= most * (1 - 1e-12)) & (self._sum(np.abs(reach)) > 0)
        for _ in range(60):
            stop_if_abandoned()
            p = choice_probability(lead, scale.repeat(self.sizes))
            expected = reach * p
            slope, bend = gained - self._sum(expected), self._sum(lead * expected * (1 - p))
            moved = np.where(unbounded, largest, (scale + slope / np.maximum(bend, 1e-200)).clip(0, largest))
            # The error left is about the square of the last step.
            converged, scale = np.abs(moved - scale) <= 2e-3 * moved, moved
            if converged.all():
                break
        return scale, converged

    def _sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.first)


@dataclass(frozen=True)
class _Guide:
    """Finds a resample's memory SD without a search of its own.

    Like answers to like pairs form a kind. A resample reweights the kinds, which gives its likelihood and its
    slope in the scale at each of some SDs. Over many pairs the corners even out, so a parabola finds the top.
    """

    kind: Ints  # of each row
    terms: Floats  # kinds by (log likelihood, slope) by SDs: means for one trial
    log_sd: Floats
    scale: Floats  # the pooled best at each SD
    bend: Floats  # the pooled curvature there, for one trial

    @classmethod
    def of(cls, model: ChoiceLikelihood, pooled: Samples, grid: Floats, scale: Floats) -> "_Guide":
        like = bins(model.target, _TARGET_BINS) * _STEP_BINS + bins(np.abs(model.step), _STEP_BINS)
        like = (2 * like + (model.step > 0))[model.pair_index]
        kind = np.unique(2 * like + model.correct, return_inverse=True)[1]
        weight, sign = sums(pooled.row, pooled.weight, len(kind)), np.where(model.correct, 1, -1)
        share = weight / np.maximum(sums(kind, weight), 1e-300)[kind]
        terms, bend = [], []
        for log_sd, best in zip(grid, scale, strict=True):
            stop_if_abandoned()
            bias = model._encoding.bias(np.exp(-2 * log_sd))
            lead = sign * advantage(model.categories.geometry, model.step, bias)[model.pair_index]
            p = choice_probability(lead, best)
            terms.append([sums(kind, -share * _softplus(-best * lead)), sums(kind, share * lead * (1 - p))])
            bend.append(weight @ (lead**2 * p * (1 - p)) / weight.sum())
        return cls(kind, np.transpose(terms).copy(), grid, scale, np.array(bend))

    def best_log_sd(self, samples: Samples, largest: float) -> Floats:
        kinds = len(self.terms)
        weight = sums(samples.sample * kinds + self.kind[samples.row], samples.weight, samples.count * kinds)
        weight = weight.reshape(-1, kinds)
        ll, slope = np.tensordot(weight, self.terms, 1).swapaxes(0, 1)
        bend = np.maximum(weight.sum(axis=1, keepdims=True) * self.bend, 1e-200)
        move = (slope / bend).clip(-self.scale, largest - self.scale)
        scores = (ll + move * (slope - bend * move / 2)).T
        best = _first_best(scores)
        three = best.clip(1, len(scores) - 2) + np.array([[-1], [0], [1]])
        at = self.log_sd[three]
        rise, fall = np.diff(np.take_along_axis(scores, three, 0), axis=0) / np.diff(at, axis=0)
        top = (at[0] + at[1] + (at[2] - at[0]) * (rise / np.maximum(rise - fall, 1e-200)).clip(0, 1)) / 2
        return np.where(best == three[1], top, self.log_sd[best])


def _softplus(odds: Floats) -> Floats:
    return np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))


def _first_best(scores: Floats) -> Ints:
    """The first of equals, so that an SD with no effect is reported as being on its lower bound."""
    return (scores >= scores.max(axis=0) - 1e-6).argmax(axis=0)


def _search(profile: Callable[[Floats], Floats], grid: Floats, scores: Floats) -> Floats:
    """For each column of `scores`, the best grid point, improved by golden section around it."""
    best = _first_best(scores)
    point, score = grid[best], scores[best, np.arange(len(best))]
    low, high = grid[np.maximum(best - 1, 0)], grid[np.minimum(best + 1, len(grid) - 1)]
    for _ in range(14):
        trial = point + (1 - _GOLDEN) * np.where(high - point > point - low, high - point, low - point)
        trial_score = profile(trial)
        better = trial_score > score + 1e-9
        point, edge = np.where(better, trial, point), np.where(better, point, trial)
        score = np.where(better, trial_score, score)
        low, high = np.where(edge < point, edge, low), np.where(edge > point, edge, high)
    return point
