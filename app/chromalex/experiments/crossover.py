"""The crossover test of two groups of speakers in a 2AFC study, and its power.

Half of the ordered pairs favor one language and half the other. A subject's contrast is the accuracy on the
first half less that on the second. Its size grows with sensitivity and with memory noise, so two groups with
one language can differ in it by any amount. Only its sign tells of the language, and the test asks whether
the groups' mean contrasts have opposite signs.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import scipy

from chromalex.arrays import Floats, Ints
from chromalex.memory.discrimination import choice_probability
from chromalex.stopping import stop_if_abandoned

MOST_SUBJECTS = 1_000_000

_QUADRATURE_NODES = 41
_NEGLIGIBLE = 1e-12


def crossover_p(t: Floats, df: Ints) -> Floats:
    """The p value for opposite signs, in either direction, from each group's one-sample t on the first axis.

    It is Gail and Simon's (1985) test of a qualitative interaction for two groups, with Student's t for each:
    the larger of the two one-sided p values. No variance is pooled.

    >>> crossover_p(np.array([2.0, -5.0]), np.array([60, 10])).round(3).item()
    0.025
    """
    tail = scipy.special.stdtr(df, -np.abs(t)).max(axis=0)
    return np.where(t[0] * t[1] < 0, tail, 1 - tail)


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
    t = np.array([_recruit(group, subjects, studies, rng) for group in (a, b)])
    return (crossover_p(t, subjects - 1) < alpha).sum(axis=0)


def expected_power(sizes: Floats, subjects: int, alpha: float) -> float:
    """By the noncentral t distribution, for the groups' `standardized_contrasts` and `subjects` in each."""
    critical, shift = scipy.special.stdtrit(subjects - 1, alpha), sizes * np.sqrt(subjects)
    chances = scipy.special.nctdtr(subjects - 1, shifts := np.array([shift, -shift]), critical)
    # Far out in either tail scipy gives NaN for what is 0 or 1.
    below, above = np.where(np.isnan(chances), shifts < critical, chances)
    return float(above @ below[::-1])


def standardized_contrasts(a: Speakers, b: Speakers, repetitions: int) -> Floats:
    """Each group's mean contrast over its SD."""
    mean, variance = np.transpose([group.contrast(repetitions) for group in (a, b)])
    return mean / np.sqrt(np.maximum(variance, _NEGLIGIBLE))


def effect_size(a: Speakers, b: Speakers, repetitions: int) -> float:
    """Cohen's d of the contrast between the groups."""
    (mean_a, variance_a), (mean_b, variance_b) = a.contrast(repetitions), b.contrast(repetitions)
    return (mean_a - mean_b) / float(np.sqrt(max((variance_a + variance_b) / 2, _NEGLIGIBLE)))


def subjects_needed(sizes: Floats, alpha: float, power: float) -> int | None:
    """The smallest group that reaches `power`, for the groups' `standardized_contrasts`.

    It is None if a million would not do, as when the contrasts have the same sign.

    >>> subjects_needed(np.array([0.5, -0.5]), alpha=0.05, power=0.8)
    35
    """
    if sizes.prod() >= 0:
        return None
    # By the normal approximation, the weaker group needs `power` at the least, and its root at the most.
    z = scipy.special.ndtri([power, np.sqrt(power)]) - scipy.special.ndtri(alpha)
    least, most = (z / max(np.abs(sizes).min(), 1e-6)) ** 2
    counts = range(2, MOST_SUBJECTS + 1)[max(int(0.9 * least) - 2, 0) : int(most) + 20]
    index = bisect_left(counts, power, key=lambda count: expected_power(sizes, count, alpha))
    return counts[index] if index < len(counts) else None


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


def _recruit(probability: Floats, subjects: Ints, studies: int, rng: np.random.Generator) -> Floats:
    """Each study's one-sample t of the contrast at each group size, or NaN where everyone scored the same.

    Drawing how many subjects get each score costs the same for a group of thousands as for one of ten.
    """
    (scores,) = np.nonzero(probability > _NEGLIGIBLE)
    shares = probability[scores] / probability[scores].sum()
    # Twice the points above half of the trials, which is a whole number in proportion to the contrast.
    lead = 2 * scores - (len(probability) - 1)
    powers = np.stack([lead, lead**2], axis=1)
    batches = []
    for new in np.diff(subjects, prepend=0):
        stop_if_abandoned()
        batches.append(rng.multinomial(new, shares, studies) @ powers)
    total, squares = np.cumsum(batches, axis=0).T.astype(float)
    spread = (subjects * squares - total**2) / (subjects - 1)
    return total / np.sqrt(np.where(spread > 0, spread, np.nan))
