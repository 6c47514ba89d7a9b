"""The category adjustment model with Gaussian parts, in any number of dimensions (Cibelli et al. 2016).

Memory noise is the same in every direction, so along a category's principal axes the model is the paper's
one-dimensional one, axis by axis. Stimuli are n positions on a line, or n by d points.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from chromalex.arrays import Floats

# What applicability is proportional to: a Gaussian of height 1 (Eq 13), a normalized density (Eq 5), or a
# density whose SD is the category's variance, as in the code released for Studies 2 and 3.
Rule = Literal["peak", "density", "released"]


@dataclass(frozen=True)
class GaussianCategories:
    """k categories, possibly none. `sd` is along each one's principal axes, the columns of `axes`."""

    mean: Floats  # k by d
    sd: Floats  # k by d
    axes: Floats | None  # k by d by d; None on a line
    prior: Floats  # k, in any scale
    rule: Rule = "peak"

    @classmethod
    def on_line(
        cls, mean: ArrayLike, sd: ArrayLike, prior: ArrayLike | None = None, rule: Rule = "peak"
    ) -> Self:
        means, sds = (np.asarray(values, dtype=float).reshape(-1, 1) for values in (mean, sd))
        return cls(means, sds, None, equal_unless_given(prior, len(means)), rule)

    @classmethod
    def from_covariances(
        cls, mean: ArrayLike, covariance: ArrayLike, prior: ArrayLike | None = None, rule: Rule = "peak"
    ) -> Self:
        """`covariance` is k by d by d, and positive definite."""
        variance, axes = np.linalg.eigh(np.asarray(covariance, dtype=float))
        means = np.asarray(mean, dtype=float)
        return cls(means, np.sqrt(variance), axes, equal_unless_given(prior, len(means)), rule)

    def __len__(self) -> int:
        return len(self.mean)

    def along_axes(self, vectors: Floats) -> Floats:
        """Vectors, ... by k by d, in each category's own coordinates."""
        return vectors if self.axes is None else _turned(vectors, self.axes)

    def from_axes(self, vectors: Floats) -> Floats:
        return vectors if self.axes is None else _turned(vectors, self.axes.swapaxes(1, 2))

    def offsets(self, stimuli: ArrayLike) -> Floats:
        """From each stimulus to each prototype, along the category's axes: n by k by d."""
        return self.along_axes(self.mean - as_points(stimuli)[:, None])

    def goodness(self, stimuli: ArrayLike) -> Floats:
        """Each category's Gaussian of height 1, at each stimulus: n by k."""
        return np.exp(_log_bell(self.offsets(stimuli), self.sd))

    def log_applicability(self, stimuli: ArrayLike) -> Floats:
        """log π(c|s), n by k (Eqs 5 and 13). Finite however far a stimulus is from every category."""
        sd = self.sd**2 if self.rule == "released" else self.sd
        log_height = np.log(self.prior) - (0 if self.rule == "peak" else np.log(sd).sum(axis=1))
        return log_shares(log_height + _log_bell(self.offsets(stimuli), sd))


@dataclass(frozen=True)
class Posterior:
    """For each stimulus, the mixture of Eq 11: one Gaussian for each category, or the memory trace alone."""

    categories: GaussianCategories
    stimuli: Floats
    weights: Floats  # n by k
    pulls: Floats  # n by k by d: from the stimulus to each part's mean (Eq 10)
    part_sd: Floats  # k by d, along the category's axes

    @property
    def bias(self) -> Floats:
        return np.einsum("nk,nkd->nd", self.weights, self.pulls).reshape(self.stimuli.shape)

    @property
    def mean(self) -> Floats:
        """The reconstruction (Eq 12)."""
        return self.stimuli + self.bias

    @property
    def sd(self) -> Floats:
        """The root of the mixture's total variance, one for each stimulus."""
        apart = self.pulls - as_points(self.bias)[:, None]
        return np.sqrt(np.einsum("nk,nkd->n", self.weights, self.part_sd**2 + apart**2))

    def part_densities(self, points: ArrayLike) -> Floats:
        """Each part's share of the density at m points: n by m by k."""
        means = as_points(self.stimuli)[:, None] + self.pulls
        offsets = self.categories.along_axes(as_points(points)[:, None] - means[:, None])
        return self.weights[:, None] * normal_density(offsets, self.part_sd)

    def density(self, points: ArrayLike) -> Floats:
        """n by m."""
        return self.part_densities(points).sum(axis=2)

    def sample(self, rng: np.random.Generator) -> Floats:
        """One draw for each stimulus."""
        drawn = self.pulls + self.categories.from_axes(self.part_sd * rng.standard_normal(self.pulls.shape))
        part = rng.multinomial(1, self.weights)
        return self.stimuli + np.einsum("nk,nkd->nd", part, drawn).reshape(self.stimuli.shape)


def posterior(categories: GaussianCategories, stimuli: ArrayLike, memory_sd: float) -> Posterior:
    """What is inferred about each stimulus from its memory trace and the categories (Eqs 7 to 12).

    `memory_sd` is positive, in the units of the stimuli.

    >>> posterior(GaussianCategories.on_line([0.0], [1.0]), [1.0], memory_sd=1.0).mean.tolist()
    [0.5]
    """
    stimuli = np.asarray(stimuli, dtype=float)
    if not len(categories):
        count, dimensions = as_points(stimuli).shape
        no_pull, sd = np.zeros((count, 1, dimensions)), np.full((1, dimensions), memory_sd)
        return Posterior(GaussianCategories.on_line([], []), stimuli, np.ones((count, 1)), no_pull, sd)
    share, variance = combine(memory_sd**-2.0, categories.sd**-2.0)
    pulls = categories.from_axes(share * categories.offsets(stimuli))
    weights = np.exp(categories.log_applicability(stimuli))
    return Posterior(categories, stimuli, weights, pulls, np.sqrt(variance))


def combine(memory_precision: Floats | float, category_precision: Floats) -> tuple[Floats, Floats]:
    """Eqs 9 and 10: the share of the way to the prototype that a memory moves, and the variance left."""
    variance = 1 / (memory_precision + category_precision)
    return category_precision * variance, variance


def normal_density(offsets: Floats, sd: Floats) -> Floats:
    """Of independent normals along the last axis, at `offsets` from their means."""
    return np.exp(_log_bell(offsets, sd)) / (np.sqrt(2 * np.pi) * sd).prod(axis=-1)


def log_shares(log_weights: Floats) -> Floats:
    """Normalizes each row in log space."""
    if not log_weights.size:
        return log_weights
    shifted = log_weights - log_weights.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def equal_unless_given(prior: ArrayLike | None, count: int) -> Floats:
    """Returns the categories' prior weights, which are equal by default."""
    return np.ones(count) if prior is None else np.asarray(prior, dtype=float)


def as_points(stimuli: ArrayLike) -> Floats:
    """n by d, with d = 1 for positions on a line."""
    points = np.asarray(stimuli, dtype=float)
    return points[:, None] if points.ndim == 1 else points


def _turned(vectors: Floats, matrices: Floats) -> Floats:
    """Each category's vectors times its matrix."""
    by_category = vectors.reshape(-1, *vectors.shape[-2:]).swapaxes(0, 1)
    return (by_category @ matrices).swapaxes(0, 1).reshape(vectors.shape)


def _log_bell(offsets: Floats, sd: Floats) -> Floats:
    scores = offsets / sd
    return -0.5 * np.einsum("...d,...d->...", scores, scores)
