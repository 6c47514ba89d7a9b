"""A vector that was estimated with each fold left out, and intervals for its entries and its length."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import scipy

from chromalex.arrays import Floats
from chromalex.memory.design import jackknife_deviations
from chromalex.memory.statistics import critical_t


class Interval(NamedTuple):
    """An interval is an effect with its two limits."""

    effect: float
    lower: float
    upper: float

    def times(self, factor: float) -> Self:
        return type(self)(*(float(factor * value) for value in self))


@dataclass(frozen=True)
class Estimate:
    """An estimate is a vector, with a deviation for each fold. Their products add up to its covariance."""

    value: Floats
    deviations: Floats

    @classmethod
    def of_folds(cls, rows: Floats) -> Self:
        """The first row is from all the trials, and each of the others leaves out a fold."""
        return cls(rows[0], jackknife_deviations(rows[1:]))

    def mapped(self, matrix: Floats) -> Self:
        return type(self)(self.value @ matrix, self.deviations @ matrix)

    def t(self, confidence: float) -> float:
        return float(critical_t(len(self.deviations) - 1, 1 - confidence))

    def reach(self, confidence: float, more_variance: float = 0) -> Floats:
        """Gives the half width of each entry's interval."""
        return self.t(confidence) * np.sqrt((self.deviations**2).sum(axis=0) + more_variance)

    def size(self, confidence: float) -> Interval:
        """Gives the length of the vector, from the products of different folds, which noise does not inflate.

        The interval holds the lengths that a test of the square would not reject. At zero that is the F test
        of a repeated-measures ANOVA with the Huynh-Feldt correction, and further out a t test.
        """
        folds, products = len(self.deviations), self.deviations @ self.deviations.T
        raw, noise = self.value @ self.value, max(products.trace(), 1e-300)
        sphericity = 1 / max(((products / noise) ** 2).sum(), 1 / (folds - 1) + 1e-9)
        df = np.clip((folds * sphericity - 2) / (folds - 1 - sphericity), 1, len(self.value))
        at_zero = noise * (scipy.special.fdtri(df, df * (folds - 1), (1 + confidence) / 2) - 1)
        along = self.t(confidence) ** 2 * ((self.deviations @ self.value) ** 2).sum() / max(raw, 1e-300)
        squared = max(float(raw - noise), 0)
        middle, reach = squared + 2 * along, np.sqrt(4 * along * (squared + along) + at_zero**2)
        return Interval(*np.sqrt([squared, max(middle - reach, 0), middle + reach]).tolist())
