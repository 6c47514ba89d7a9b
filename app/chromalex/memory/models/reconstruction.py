"""The likelihood of reconstruction responses under the category adjustment model, and its maximum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from chromalex.arrays import Floats, Ints
from chromalex.memory.estimation import Fits, Samples
from chromalex.memory.gaussian import combine
from chromalex.memory.geometry import TURN, Encoding, HueCategories
from chromalex.memory.optimizer import TOLERANCE, Objective, curvature_at, maximize
from chromalex.memory.statistics import sums
from chromalex.stopping import stop_if_abandoned

Form = Literal["mixture", "paper"]
# From parameter values to a row for each sample: its log likelihood, then the gradient.
_Part = Callable[[Floats], Floats]

# Rows times categories in one pass: small enough to stay in the processor's cache.
_BLOCK = 48_000
# A resample's fit stops within a few hundredths of a standard error, then takes one more step.
_RESAMPLE_TOLERANCE = 1e-3
# Of the narrowest category's SD. Moving targets this little moves an estimate by less than that tolerance.
_MERGED_WIDTH = 0.03


class _Parameter(NamedTuple):
    """Fitted as log(value + shift): the shift lets a fit reach a bound at zero."""

    low: float
    high: float
    shift: float
    starts: tuple[float, ...]


@dataclass(frozen=True)
class Errors:
    """Trials in the order of their targets: each one's index into the distinct `targets`, and its error."""

    targets: Floats
    target_index: Ints
    error: Floats

    @classmethod
    def of(cls, trials: pd.DataFrame) -> Self:
        """`trials` has a `target`, by which it is sorted, and an `error`."""
        return cls(*np.unique(trials["target"], return_inverse=True), trials["error"].to_numpy())


@dataclass(frozen=True)
class ReconstructionLikelihood:
    """Responses are draws from the posterior, with densities per unit of position or per radian.

    `mixture` is Eq 11 of Cibelli et al. (2016). `paper`, on a line only, is the single Gaussian behind their
    Table 1, of mean Σπ·m and variance Σπ²·v. The category weight multiplies every category's precision, and a
    lapse is a response anywhere on the circle.
    """

    errors: Errors
    categories: HueCategories
    form: Form = "mixture"
    parameters: tuple[str, ...] = ("memory_precision",)  # then `category_weight` and `lapse`, if fitted

    @property
    def free_weight(self) -> bool:
        return "category_weight" in self.parameters

    @property
    def lapses(self) -> bool:
        return "lapse" in self.parameters

    def estimates(self, values: Floats, unit: float) -> dict[str, Floats]:
        others = dict(zip(self.parameters[1:], values.T[1:], strict=True))
        concentration = {"concentration": values[:, 0]} if self.categories.geometry.circular else {}
        return {"memory_sd": unit * values[:, 0] ** -0.5, **others, **concentration}

    def bias(self, values: Floats, stimuli: Floats) -> Floats:
        named = dict(zip(self.parameters, values.tolist(), strict=True))
        return self.categories.encode(stimuli).bias(
            named["memory_precision"], named.get("category_weight", 1.0)
        )

    def log_likelihood(self, samples: Samples, values: Floats) -> Floats:
        return self._objective(samples)(values)[0]

    def fit(self, samples: Samples, near: Fits | None = None, resampled: bool = False) -> Fits:
        if near is None:
            near = self._coarse._explore(samples)
        elif not resampled:
            return self._climb(samples, near.values)
        model, tolerance = (self._coarse, _RESAMPLE_TOLERANCE) if resampled else (self, TOLERANCE)
        return replace(model._climb(samples, near.values, near.guide, tolerance), guide=near.guide)

    def _explore(self, samples: Samples) -> Fits:
        """Climbs from the best of a few starts, and measures the curvature at the top."""
        objective = self._in_logs(samples)
        starts = np.array(list(product(*(parameter.starts for parameter in self._parameters.values()))))
        scores = [objective(np.tile(self._logs(start), (samples.count, 1)))[0] for start in starts]
        found = self._climb(samples, starts[np.argmax(scores, axis=0)])
        point = self._logs(found.values)
        return replace(found, guide=curvature_at(objective, point, objective(point)[1]) / _sizes(samples))

    def _climb(
        self, samples: Samples, start: Floats, curvature: Floats | None = None, tolerance: float = TOLERANCE
    ) -> Fits:
        low, high, shift = self._limits
        found = maximize(
            lambda chosen: self._in_logs(samples.only(chosen)),
            np.broadcast_to(self._logs(start), (samples.count, len(low))),
            self._logs(low),
            self._logs(high),
            tolerance,
            None if curvature is None else curvature * _sizes(samples),
        )
        at_low, at_high = found.point <= self._logs(low), found.point >= self._logs(high)
        values = np.select([at_low, at_high], [low, high], np.exp(found.point) - shift)
        return Fits(values, found.value, found.converged, at_low | at_high)

    def _logs(self, values: Floats) -> Floats:
        return np.log(values + self._limits[2])

    def _in_logs(self, samples: Samples) -> Objective:
        objective, (low, _, shift) = self._objective(samples), self._limits
        floor = self._logs(low)

        def in_logs(point: Floats) -> tuple[Floats, Floats]:
            ll, gradient = objective(np.where(point > floor, np.exp(point) - shift, low))
            return ll, gradient * np.exp(point)

        return in_logs

    @cached_property
    def _coarse(self) -> Self:
        """With near-equal targets merged and every error kept, for first guesses and resamples.

        The work for each distinct target is the dear part, and targets drawn at random are all distinct.
        """
        targets = self.errors.targets
        width = _MERGED_WIDTH * self.categories.sd.min(initial=np.inf)
        merged = np.unique(np.floor(targets / width), return_inverse=True)[1]
        if merged[-1] >= len(targets) // 2:
            return self
        centers = sums(merged, targets) / np.bincount(merged)
        return replace(self, errors=Errors(centers, merged[self.errors.target_index], self.errors.error))

    @cached_property
    def _limits(self) -> Floats:
        """The parameters' lows, highs and shifts."""
        return np.array([parameter[:3] for parameter in self._parameters.values()]).T

    @cached_property
    def _parameters(self) -> dict[str, _Parameter]:
        error = self.errors.error
        if self.categories.geometry.circular:
            # The median, because lapses inflate the mean square.
            usual = 1 / np.clip(1.48 * np.median(np.abs(error)), 0.01, 2) ** 2
            low, high = 0.01, 1e6
        else:
            usual = 1 / np.max([np.mean(error**2), 1e-12 * np.ptp(self.errors.targets) ** 2, 1e-24])
            low, high = usual * 1e-4, usual * 1e6
        parameters = {"memory_precision": _Parameter(low, high, 0, (usual / 4, usual))}
        if self.free_weight:
            # A category far narrower than the errors already pulls hard at a small weight.
            slight = 0.1 * min(1, usual * self.categories.sd.min() ** 2)
            parameters["category_weight"] = _Parameter(0, 100, slight, (0, 1))
        if self.lapses:
            parameters["lapse"] = _Parameter(1e-9, 0.99, 0.002, (0.02,))
        return parameters

    @cached_property
    def _encoding(self) -> Encoding:
        return self.categories.encode(self.errors.targets)

    @cached_property
    def _closeness(self) -> tuple[Floats, Floats, Floats]:
        """Of each response to its target; of each, scaled by precision, to each prototype; of the targets."""
        encoding, closeness, error = self._encoding, self.categories.geometry.closeness, self.errors.error
        to_prototype = closeness(error - encoding.offset.take(self.errors.target_index, axis=1))
        return closeness(error), encoding.precision * to_prototype, closeness(encoding.offset)

    def _objective(self, samples: Samples) -> Objective:
        # With one Gaussian or none the two forms agree, and the paper's needs only sums for each target.
        single = not self.categories.geometry.circular and len(self.categories) < 2
        if self.form == "paper" or single:
            parts = [self._one_gaussian(samples)]
        else:
            parts = [self._mixture(block) for block in samples.blocks(_BLOCK // (len(self.categories) + 2))]

        def objective(values: Floats) -> tuple[Floats, Floats]:
            totals = np.zeros((samples.count, 1))
            for part in parts:
                stop_if_abandoned()
                totals = totals + part(values)
            return totals[:, 0], totals[:, 1:]

        return objective

    def _mixture(self, samples: Samples) -> _Part:
        starts, sample, target = samples.cells(self.errors.target_index)
        sizes, trials = np.diff(starts, append=len(samples.row)), np.add.reduceat(samples.weight, starts)
        to_target, to_prototype = (each.take(samples.row, axis=-1) for each in self._closeness[:2])
        target_closeness = self._closeness[2].take(target, axis=1)
        log_applicability = self._encoding.log_applicability.take(target, axis=1)
        precision, log_normalizer = self._encoding.precision, self.categories.geometry.log_normalizer

        def part(values: Floats) -> Floats:
            memory = values[sample, 0]
            weight = values[sample, 1] if self.free_weight else np.ones(1)
            log_area, by_memory, by_category = log_normalizer(memory, weight * precision, target_closeness)
            joint = np.repeat(log_applicability - log_area, sizes, axis=1)
            joint += to_prototype * np.repeat(weight, sizes) if self.free_weight else to_prototype
            joint += to_target * np.repeat(memory, sizes)
            if self.lapses:
                # Lapses keep the density above zero, so nothing has to be shifted before exp.
                lapse = values[sample, -1]
                modeled = np.exp(joint, out=joint).sum(axis=0)
                density = modeled + np.repeat(lapse / (TURN * (1 - lapse)), sizes)
                ll = np.add.reduceat(samples.weight * np.log(density), starts) + trials * np.log1p(-lapse)
            else:
                top = joint.max(axis=0)
                joint -= top
                modeled = density = np.exp(joint, out=joint).sum(axis=0)
                ll = np.add.reduceat(samples.weight * (top + np.log(density)), starts)

            scale = samples.weight / density
            joint *= scale
            claimed = np.add.reduceat(joint, starts, axis=1)  # how many trials each category accounts for
            columns = [
                ll,
                np.add.reduceat(scale * modeled * to_target, starts) - (claimed * by_memory).sum(axis=0),
            ]
            if self.free_weight:
                pull = np.add.reduceat(np.einsum("kn,kn->n", joint, to_prototype), starts)
                columns.append(pull - (claimed * by_category * precision).sum(axis=0))
            if self.lapses:
                columns.append(((trials - claimed.sum(axis=0)) / lapse - trials) / (1 - lapse))
            return _totals(columns, sample, samples.count)

        return part

    def _one_gaussian(self, samples: Samples) -> _Part:
        starts, sample, target = samples.cells(self.errors.target_index)
        error = self.errors.error[samples.row]
        trials, total, squares = (
            np.add.reduceat(samples.weight * each, starts) for each in (1, error, error**2)
        )
        mean = total / trials
        spread = np.maximum(squares / trials - mean**2, 0)
        encoding = self._encoding
        applicability = encoding.applicability.take(target, axis=1)
        pull, squared = applicability * encoding.offset.take(target, axis=1), applicability**2

        def part(values: Floats) -> Floats:
            memory = values[sample, 0]
            category = encoding.precision * (values[sample, 1] if self.free_weight else 1)
            share, part_variance = combine(memory, category)
            miss, variance = mean - (share * pull).sum(axis=0), (squared * part_variance).sum(axis=0)
            misfit = (spread + miss**2) / variance
            by_mean, by_variance = trials * miss / variance, trials * (misfit - 1) / (2 * variance)
            columns = [
                -trials * (np.log(TURN * variance) + misfit) / 2,
                -(part_variance**2 * (by_mean * category * pull + by_variance * squared)).sum(axis=0),
            ]
            if self.free_weight:
                slope = by_mean * memory * pull - by_variance * squared
                columns.append((encoding.precision * part_variance**2 * slope).sum(axis=0))
            return _totals(columns, sample, samples.count)

        return part


def _totals(columns: list[Floats], sample: Ints, count: int) -> Floats:
    return np.array([sums(sample, column, count) for column in columns]).T


def _sizes(samples: Samples) -> Floats:
    return sums(samples.sample, samples.weight)[:, None, None]
