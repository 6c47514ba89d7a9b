"""What a fitted model predicts: its mean error at each target, and simulated responses."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.errors import InputError
from chromalex.memory.category_fits import CURVE_POINTS
from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Values
from chromalex.memory.responses import ResponseLikelihood, ResponseRange

_ERROR_BINS = 320
_MASS_TOLERANCE = 0.03


@dataclass(frozen=True)
class Prediction:
    """A prediction is the distribution of errors at each stimulus of a grid, with guesses but not swaps."""

    likelihood: ResponseLikelihood
    swap: float
    stimuli: Floats
    edges: Floats  # of the bins of errors, which are narrowest near 0
    mass: Floats  # stimuli by bins

    @classmethod
    def of(cls, likelihood: ResponseLikelihood, values: Values) -> Self:
        condition, ends = likelihood.condition, likelihood.ends
        stimuli = np.linspace(condition.span[0], condition.span[1], CURVE_POINTS)
        edges = error_edges(condition, ends, _ERROR_BINS)
        flat = np.full((1, 1), ends.flat)
        if not condition.circular:
            flat = ends.flat * np.diff((stimuli[:, None] + edges).clip(ends.low, ends.high)) / np.diff(edges)
        response = stimuli[:, None, None] + (edges[1:] + edges[:-1]) / 2
        arrays = {"stimuli": stimuli[:, None, None], "response": response, "flat": flat, "log_unit": 0.0}
        if "memory_sd" in values:  # trials with no noise at all would give peaks that slip between the bins
            values = {**values, "memory_sd": np.maximum(values["memory_sd"], _finest(condition) / 8)}
        mass = np.exp(likelihood.evaluate(values, arrays)) * np.diff(edges) + 1e-300
        return cls(likelihood, float(values.get("swap", 0)), stimuli, edges, mass)

    def check_mass(self) -> None:
        """Refuses a density that is not one, whose likelihood could not be compared with any other."""
        totals = self.mass.sum(axis=1)
        if not abs((worst := totals[np.abs(totals - 1).argmax()]) - 1) < _MASS_TOLERANCE:
            per = "radian" if self.likelihood.condition.circular else "span of the targets"
            raise InputError(
                f"models: the density of {self.likelihood.model.name!r} integrates to {worst:.3g}, not 1. "
                f"`log_density` must be normalized, per {per}."
            )

    def bias(self) -> Floats:
        """Gives the mean error at each stimulus, as the observed means would show it."""
        condition, errors = self.likelihood.condition, (self.edges[1:] + self.edges[:-1]) / 2
        if condition.circular:
            return np.angle(self.mass @ np.exp(1j * errors))
        responses = self._censored(self.stimuli[:, None] + errors)
        mean = (self.mass * responses).sum(axis=1) / self.mass.sum(axis=1)
        if self.swap:
            others = condition.non_targets[~np.isnan(condition.non_targets)]
            mean += self.swap * (
                others.mean() + np.interp(others, self.stimuli, mean - self.stimuli).mean() - mean
            )
        return mean - self.stimuli

    def simulate(self, rows: Ints, uniform: Floats) -> Floats:
        """Gives a response to each of those trials, from two rows of numbers that are uniform from 0 to 1."""
        condition = self.likelihood.condition
        stimulus = condition.target[rows]
        if self.swap:
            count = (~np.isnan(condition.non_targets)).sum(axis=1)[rows]
            swapped = np.flatnonzero((uniform[1] < self.swap) & (count > 0))
            item = (uniform[1, swapped] / self.swap * count[swapped]).astype(np.intp)
            stimulus[swapped] = np.sort(condition.non_targets[rows[swapped]])[np.arange(len(item)), item]
        low, high = condition.span
        nearest = np.rint((stimulus - low) / (high - low) * (CURVE_POINTS - 1)).clip(0, CURVE_POINTS - 1)
        # The distribution functions are laid end to end, so that one lookup inverts them all.
        rising = np.cumsum(np.pad(self.mass, ((0, 0), (1, 0))), axis=1)
        rising = rising / rising[:, -1:] + np.arange(CURVE_POINTS)[:, None]
        error = np.interp(nearest + uniform[0], rising.ravel(), np.tile(self.edges, CURVE_POINTS))
        return self._censored(stimulus + error)

    def _censored(self, responses: Floats) -> Floats:
        return responses.clip(self.likelihood.ends.floor, self.likelihood.ends.ceiling)


def error_edges(condition: Condition, ends: ResponseRange, bins: int) -> Floats:
    """Gives bins that hold every error that can be made, and are narrowest where most are."""
    reach, near = np.pi, _finest(condition)
    if not condition.circular:
        low, high = condition.span
        reach = max(ends.high - low, high - ends.low) + 10 * condition.error.std() + 1e-3
    return near * np.sinh(np.linspace(-1, 1, bins + 1) * np.arcsinh(reach / near))


def _finest(condition: Condition) -> float:
    return max(condition.spread, 1e-3 * condition.circular) / 2
