"""Means with standard errors, on a line or a circle, of cells that are numbered from 0."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from chromalex.arrays import Floats, Ints
from chromalex.memory.geometry import LINE, Geometry


class Means(NamedTuple):
    """One entry for each cell. The standard error is NaN where a cell has only one unit."""

    n: Floats
    mean: Floats
    se: Floats


def bins(values: Floats, most: int) -> Ints:
    """Numbers the distinct values from 0 or, if there are more than `most`, that many runs of them."""
    distinct, index = np.unique(values, return_inverse=True)
    return index * min(most, len(distinct)) // len(distinct)


def sums(cell: Ints, value: ArrayLike, cells: int = 0) -> Floats:
    """Adds up the values in each cell."""
    return np.asarray(np.bincount(cell, np.asarray(value), cells), dtype=float)


def cell_means(cell: Ints, value: Floats, weight: Floats, geometry: Geometry = LINE) -> Floats:
    """Weighted means of cells numbered from 0; on the circle, mean directions."""
    if geometry.circular:
        return np.arctan2(sums(cell, weight * np.sin(value)), sums(cell, weight * np.cos(value)))
    return sums(cell, weight * value) / sums(cell, weight)


def summarize(
    cell: Ints, value: Floats, weight: Floats, subject: Ints | None, geometry: Geometry = LINE
) -> Means:
    """Standard errors are between subjects (cluster-robust) if they are given, else between trials.

    In a balanced design on a line, the first is the SD of the subjects' means over the root of their number.
    """
    n, mean = sums(cell, weight), cell_means(cell, value, weight, geometry)
    residual, slope = linearized(value - mean[cell], geometry)
    if subject is None:
        units, squares = n, sums(cell, weight * residual**2)
    else:
        keys, member = np.unique(subject * len(n) + cell, return_inverse=True)
        units = np.bincount(keys % len(n)).astype(float)
        squares = sums(keys % len(n), sums(member, weight * residual) ** 2)
    return Means(n, mean, ratio(np.sqrt(ratio(squares * units, units - 1)), sums(cell, weight * slope)))


def critical_t(df: Ints | int, alpha: float) -> Floats:
    """The value of |t| beyond which a two-sided test rejects at the level `alpha`."""
    return scipy.special.stdtrit(df, 1 - alpha / 2)


def linearized(residual: Floats, geometry: Geometry) -> tuple[Floats, Floats]:
    """A mean moves by the sum of the first over the sum of the second."""
    return (np.sin(residual), np.cos(residual)) if geometry.circular else (residual, np.ones(len(residual)))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Divides, giving NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)
