"""The power of a 2AFC study to tell two groups of speakers apart.

Half of the ordered pairs favor one language and half the other. A subject's contrast is the accuracy on the
first half less that on the second. The test is a two-sided t test of the contrast between equal groups: the
interaction of language and pair type, which a group's being better overall does not itself produce.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import scipy

from chromalex.arrays import Floats, Ints
from chromalex.memory.discrimination import choice_probability
from chromalex.memory.statistics import critical_t

MOST_SUBJECTS = 1_000_000

_QUADRATURE_NODES = 41
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Speakers:
    """A population whose sensitivity, the factor on `advantage` in Eq 16, is log-normal with median 1."""

    # Two rows, one for each half: how much nearer the reconstruction is to the target than to the distractor,
    # in units of the similarity scale.
    advantage: Floats
    subject_sd: float

    @cached_property
    def _kinds(self) -> tuple[Floats, Floats]:
        """Kinds of subject, by Gauss-Hermite quadrature: the share of each, and its chances of a point.

        A point is a right answer in the first half or a wrong one in the second.
        """
        nodes, weights = _quadrature()
        signed = (self.advantage * [[1], [-1]]).ravel()
        return weights / weights.sum(), choice_probability(signed, np.exp(self.subject_sd * nodes)[:, None])

    def contrast(self, repetitions: int) -> tuple[float, float]:
        """The mean and the variance of a subject's contrast."""
        share, chance = self._kinds
        expected = 2 * chance.mean(axis=1) - 1
        noise = 4 * (chance * (1 - chance)).mean(axis=1) / (repetitions * chance.shape[1])
        mean = share @ expected
        return float(mean), float(share @ (noise + (expected - mean) ** 2))

    def points(self, repetitions: int) -> Floats:
        """The probability of each score, from 0 points up: the trials convolved by Fourier transform."""
        share, chances = self._kinds
        size = repetitions * chances.shape[1] + 1
        turn = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size) - 1
        spectra = [(1 + chance[:, None] * turn).prod(axis=0) ** repetitions for chance in chances]
        return np.fft.irfft(share @ np.array(spectra), size)


def simulate_rejections(
    a: Floats, b: Floats, subjects: Ints, alpha: float, studies: int, rng: np.random.Generator
) -> Ints:
    """How many of `studies` simulated studies are significant, at each of the rising group sizes `subjects`.

    `a` and `b` are the groups' distributions of points. A larger study extends the smaller one.
    """
    (mean_a, variance_a), (mean_b, variance_b) = (_recruit(group, subjects, studies, rng) for group in (a, b))
    critical = critical_t(2 * subjects - 2, alpha)
    significant = subjects * (mean_a - mean_b) ** 2 > critical**2 * (variance_a + variance_b)
    return significant.sum(axis=0)


def expected_power(effect_size: float, subjects: int, alpha: float) -> float:
    """By the noncentral t distribution, for Cohen's d and `subjects` in each group."""
    critical, shift = critical_t(2 * subjects - 2, alpha), abs(effect_size) * np.sqrt(subjects / 2)
    below = scipy.special.nctdtr(2 * subjects - 2, shift, np.array([critical, -critical]))
    # Far out in the lower tail scipy gives NaN for what is 0.
    return float(1 - np.nan_to_num(below) @ [1, -1])


def effect_size(a: Speakers, b: Speakers, repetitions: int) -> float:
    """Cohen's d of the contrast between the groups."""
    (mean_a, variance_a), (mean_b, variance_b) = a.contrast(repetitions), b.contrast(repetitions)
    return (mean_a - mean_b) / float(np.sqrt(max((variance_a + variance_b) / 2, _NEGLIGIBLE)))


def subjects_needed(effect_size: float, alpha: float, power: float) -> int | None:
    """The smallest group that reaches `power`, or None if a million would not.

    >>> subjects_needed(0.5, alpha=0.05, power=0.8)
    64
    """
    # The normal approximation is within a few subjects, or a few percent.
    rough = 2 * (scipy.special.ndtri([1 - alpha / 2, power]).sum() / max(abs(effect_size), 1e-6)) ** 2
    sizes = range(2, MOST_SUBJECTS + 1)[max(int(0.9 * rough) - 2, 0) : int(rough) + 10]
    index = bisect_left(sizes, power, key=lambda size: expected_power(effect_size, size, alpha))
    return sizes[index] if index < len(sizes) else None


def first_reaching(subjects: Ints, powers: Floats, power: float) -> int | None:
    """Where a simulated curve first reaches `power`, interpolated in the root of the group size."""
    if not (powers >= power).any():
        return None
    after = int(np.argmax(powers >= power))
    span = slice(max(after - 1, 0), after + 1)
    return int(np.ceil(np.interp(power, powers[span], np.sqrt(subjects[span])) ** 2 - 1e-9))


@cache
def _quadrature() -> tuple[Floats, Floats]:
    return np.polynomial.hermite_e.hermegauss(_QUADRATURE_NODES)


def _recruit(
    probability: Floats, subjects: Ints, studies: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Each study's mean and variance of points at each group size.

    Drawing how many subjects get each score costs the same for a group of thousands as for one of ten.
    """
    (scores,) = np.nonzero(probability > _NEGLIGIBLE)
    shares = probability[scores] / probability[scores].sum()
    powers = np.stack([scores, scores**2], axis=1)
    batches = [rng.multinomial(new, shares, studies) @ powers for new in np.diff(subjects, prepend=0)]
    total, squares = np.cumsum(batches, axis=0).T.astype(float)
    return total / subjects, (squares - total**2 / subjects) / (subjects - 1)
