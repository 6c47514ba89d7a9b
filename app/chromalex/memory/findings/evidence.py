"""What every finding rests on: the smooth curve of the bias, and how it changes as each fold is left out."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.category_fits import CURVE_POINTS
from chromalex.memory.condition import Condition
from chromalex.memory.design import jackknife_deviations
from chromalex.memory.fitter.comparison import Comparison, Outcome
from chromalex.memory.models.drift import drift_coefficients
from chromalex.memory.statistics import critical_t
from chromalex.memory.waves import drift_terms, terms

# An effect is small, and the answer "no", when its whole interval lies under this share of the memory SD.
SMALL = 0.15


class Interval(NamedTuple):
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

        The interval holds the lengths that a t test of the square would not reject.
        """
        folds, squared = len(self.deviations), self.value @ self.value - (self.deviations**2).sum()
        along = ((self.deviations @ self.value) ** 2).sum() / max(self.value @ self.value, 1e-300)
        # The variance of the square about a true zero, from U-centered products (Székely and Rizzo 2014).
        products = self.deviations @ self.deviations.T * (1 - np.eye(folds))
        margins = products.sum(axis=0) / (folds - 2)
        centered = products - margins - margins[:, None] + margins.sum() / (folds - 1)
        at_zero = 2 * (folds - 1) / (folds - 3) * (centered**2 * (1 - np.eye(folds))).sum()
        t2, known = self.t(confidence) ** 2, max(squared, 0)
        middle, reach = known + 2 * t2 * along, np.sqrt(t2 * (4 * along * (known + t2 * along) + at_zero))
        return Interval(*np.sqrt(np.maximum([squared, middle - reach, middle + reach], 0)).tolist())


@dataclass(frozen=True)
class Evidence:
    """This is one condition's smooth bias, as the coefficients of its drift and of the curves beyond that."""

    comparison: Comparison[Any]
    coefficients: Estimate
    noise: Estimate
    """This is the log of the memory SD."""
    confidence: float
    unit: str

    @classmethod
    def of(cls, comparison: Comparison[Any], confidence: float, unit: str) -> Self | None:
        """There is none if the targets or the trials are too few to show anything beyond the drift."""
        smooth, trials = comparison.outcomes.get("smooth"), comparison.trials
        if not (smooth and smooth.folds and len(trials.bias_basis)):
            return None
        coefficients, noise = map(Estimate.of_folds, by_fold(smooth))
        return cls(comparison, coefficients, noise, confidence, unit)

    @property
    def trials(self) -> Condition:
        return self.comparison.trials

    @property
    def beyond_drift(self) -> Estimate:
        """Its length is the RMS of the bias beyond the drift, because the curves are orthonormal."""
        return self.coefficients.mapped(np.eye(len(self.coefficients.value))[:, self._drift_terms :])

    @property
    def small(self) -> float:
        """This is the largest RMS bias that counts as none."""
        return SMALL * float(np.exp(self.noise.value[0]))

    @property
    def targets(self) -> Floats:
        """These are the targets at which curves are drawn: on a wheel, all but any arc that was not shown."""
        return np.linspace(*self.trials.reach, CURVE_POINTS)

    def bias_at(self, targets: Floats, drift: bool = True, beyond: bool = True) -> Estimate:
        first = np.column_stack(terms(self.trials.circular, self.trials.span, targets)[: self._drift_terms])
        return self.coefficients.mapped(
            np.hstack([drift * first, beyond * self.trials.bias_basis.at(targets)]).T
        )

    def band(self, bias: Estimate) -> dict[str, list[float]]:
        """Gives the fields of a curve at `targets`, in the user's units."""
        ruler, reach = self.trials.ruler, bias.reach(self.confidence)
        curves = {"bias": bias.value, "lower": bias.value - reach, "upper": bias.value + reach}
        return {"target": (ruler.origin + ruler.length * self.targets).tolist()} | {
            name: (ruler.length * curve).tolist() for name, curve in curves.items()
        }

    @property
    def _drift_terms(self) -> int:
        return drift_terms(self.trials.circular)


def by_fold(smooth: Outcome[Any]) -> tuple[Floats, Floats]:
    """Gives the bias's coefficients and the log of the memory SD, as the rows of `Estimate.of_folds`."""
    assert smooth.folds
    likelihood = smooth.fit.likelihood
    fits = [likelihood.layout.named(point) for point in (smooth.fit.point, *smooth.folds.fits.point)]
    rows = [[*drift_coefficients(p, likelihood.condition.circular), *p["bias_curve"]] for p in fits]
    return np.array(rows), np.log([[likelihood.noise(p)] for p in fits])
