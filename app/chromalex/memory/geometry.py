"""The two shapes of a one-dimensional stimulus space: a line with Gaussians, a circle with von Mises curves.

On both, a memory trace or a category is exp(precision · closeness), so one likelihood serves the two. On the
circle, angles are in radians, precision is the concentration κ, and "SD" means 1/√κ.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from chromalex.arrays import Floats, Ints
from chromalex.memory.gaussian import GaussianCategories, Rule, combine, equal_unless_given, log_shares

TURN = 2 * np.pi


@dataclass(frozen=True)
class _Line:
    circular: bool = False

    @staticmethod
    def difference(to: Floats, origin: Floats | float) -> Floats:
        return to - origin

    @staticmethod
    def closeness(difference: Floats) -> Floats:
        return -0.5 * difference**2

    @staticmethod
    def log_normalizer(memory: Floats, category: Floats, closeness: Floats) -> tuple[Floats, Floats, Floats]:
        """The log integral of trace times category, and its derivatives by their two precisions.

        `closeness` is that of the stimulus to the prototype.
        """
        share, variance = combine(memory, category)
        return (
            0.5 * np.log(TURN * variance) + memory * share * closeness,
            share**2 * closeness - 0.5 * variance,
            (1 - share) ** 2 * closeness - 0.5 * variance,
        )

    @staticmethod
    def bias(memory: Floats, category: Floats, offset: Floats, applicability: Floats) -> Floats:
        """Eq 12 less the stimulus, summed over the categories on the last axis but one."""
        return (applicability * combine(memory, category)[0] * offset).sum(axis=-2)


@dataclass(frozen=True)
class _Circle:
    circular: bool = True

    @staticmethod
    def difference(to: Floats, origin: Floats | float) -> Floats:
        """The shorter way round, from -π to π."""
        apart = to - origin
        return apart - TURN * np.rint(apart / TURN)

    @staticmethod
    def closeness(difference: Floats) -> Floats:
        return np.cos(difference) - 1

    @staticmethod
    def log_normalizer(memory: Floats, category: Floats, closeness: Floats) -> tuple[Floats, Floats, Floats]:
        """As on the line. The product of two von Mises curves is one whose resultant is their sum."""
        total = memory + category
        resultant = np.sqrt(np.maximum(total**2 + 2 * memory * category * closeness, 1e-18))
        scaled_bessel = scipy.special.i0e(resultant)
        slope = scipy.special.i1e(resultant) / (scaled_bessel * resultant)
        return (
            np.log(TURN * scaled_bessel) + resultant - total,
            slope * (total + category * closeness) - 1,
            slope * (total + memory * closeness) - 1,
        )

    @staticmethod
    def bias(memory: Floats, category: Floats, offset: Floats, applicability: Floats) -> Floats:
        """The circular mean of the mixture, less the stimulus."""
        along, across = memory + category * np.cos(offset), category * np.sin(offset)
        resultant = np.maximum(np.hypot(along, across), 1e-9)
        weight = applicability * mean_resultant(resultant) / resultant
        return np.arctan2((weight * across).sum(axis=-2), (weight * along).sum(axis=-2))


Geometry = _Line | _Circle
LINE, CIRCLE = _Line(), _Circle()


def mean_resultant(concentration: Floats) -> Floats:
    """The mean cosine of a von Mises about its center."""
    return scipy.special.i1e(concentration) / scipy.special.i0e(concentration)


@dataclass(frozen=True)
class HueCategories:
    """Categories along one dimension, possibly none. Every array has one entry for each."""

    geometry: Geometry
    mean: Floats
    sd: Floats
    prior: Floats
    rule: Rule = "peak"

    @classmethod
    def of(
        cls,
        geometry: Geometry,
        mean: ArrayLike,
        sd: ArrayLike,
        prior: ArrayLike | None = None,
        rule: Rule = "peak",
    ) -> Self:
        means = np.asarray(mean, dtype=float)
        return cls(geometry, means, np.asarray(sd, dtype=float), equal_unless_given(prior, len(means)), rule)

    @classmethod
    def from_gaussians(cls, categories: GaussianCategories) -> Self:
        return cls(LINE, categories.mean.ravel(), categories.sd.ravel(), categories.prior, categories.rule)

    def __len__(self) -> int:
        return len(self.mean)

    def only(self, *indices: int) -> Self:
        kept = list(indices)
        return replace(self, mean=self.mean[kept], sd=self.sd[kept], prior=self.prior[kept])

    def offsets(self, stimuli: ArrayLike) -> Floats:
        """From each stimulus to each prototype: n by k by 1."""
        return self.geometry.difference(self.mean, np.asarray(stimuli, dtype=float)[:, None])[..., None]

    def goodness(self, stimuli: ArrayLike) -> Floats:
        """Each category's curve of height 1: n by k."""
        return np.exp(self._log_goodness(stimuli))

    def log_applicability(self, stimuli: ArrayLike) -> Floats:
        """log π(c|s): n by k."""
        if not self.geometry.circular:
            return GaussianCategories.on_line(self.mean, self.sd, self.prior, self.rule).log_applicability(
                stimuli
            )
        height = self.prior if self.rule == "peak" else self.prior / scipy.special.i0e(self.sd**-2.0)
        return log_shares(np.log(height) + self._log_goodness(stimuli))

    def encode(self, stimuli: Floats) -> "Encoding":
        if not len(self):
            # A category of no precision is flat, which is the null model.
            nothing = np.zeros((1, len(stimuli)))
            return Encoding(self.geometry, np.zeros((1, 1)), nothing, nothing)
        offset, log_applicability = self.offsets(stimuli)[..., 0], self.log_applicability(stimuli)
        return Encoding(self.geometry, self.sd[:, None] ** -2.0, offset.T.copy(), log_applicability.T.copy())

    def _log_goodness(self, stimuli: ArrayLike) -> Floats:
        return self.geometry.closeness(self.offsets(stimuli)[..., 0]) / self.sd**2


@dataclass(frozen=True)
class Encoding:
    """How n stimuli stand to k categories: the part of the model that no fitted parameter changes."""

    geometry: Geometry
    precision: Floats  # k by 1
    offset: Floats  # k by n
    log_applicability: Floats  # k by n

    def take(self, stimuli: Ints) -> Self:
        offset, log_applicability = (a.take(stimuli, axis=1) for a in (self.offset, self.log_applicability))
        return replace(self, offset=offset, log_applicability=log_applicability)

    def bias(self, memory_precision: Floats | float, category_weight: float = 1.0) -> Floats:
        """The mean error at each stimulus. The precision is one number, n of them, or m by 1 for m rows."""
        memory = np.atleast_1d(memory_precision)[..., None, :]
        applicability = np.exp(self.log_applicability)
        return self.geometry.bias(memory, category_weight * self.precision, self.offset, applicability)
