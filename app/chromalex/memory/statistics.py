"""Means with standard errors, and the tests of Cibelli et al.'s (2016) Study 1."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from chromalex.arrays import Floats, Ints, Texts
from chromalex.memory.geometry import LINE, Geometry


@dataclass(frozen=True)
class Means:
    """One entry for each cell. The standard error is NaN where a cell has only one unit."""

    n: Floats
    mean: Floats
    se: Floats


@dataclass(frozen=True)
class Effect:
    """F and p are NaN where there is no error variance."""

    f: float
    df: int
    df_error: int
    p: float


@dataclass(frozen=True)
class PairedTests:
    difference: Floats
    t: Floats
    df: int
    p: Floats
    p_bonferroni: Floats


def levels(labels: Texts) -> tuple[list[str], Ints]:
    """The distinct labels in the order that they first appear, and each row's index among them."""
    distinct, first, index = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return distinct[order].tolist(), np.argsort(order)[index]


def bins(values: Floats, most: int) -> Ints:
    """Numbers the distinct values from 0 or, if there are more than `most`, that many runs of them."""
    distinct, index = np.unique(values, return_inverse=True)
    return index * min(most, len(distinct)) // len(distinct)


def sums(cell: Ints, value: ArrayLike, cells: int = 0) -> Floats:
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
    residual, slope = _linearized(value - mean[cell], geometry)
    if subject is None:
        units, squares = n, sums(cell, weight * residual**2)
    else:
        keys, member = np.unique(subject * len(n) + cell, return_inverse=True)
        units = np.bincount(keys % len(n)).astype(float)
        squares = sums(keys % len(n), sums(member, weight * residual) ** 2)
    return Means(n, mean, _ratio(np.sqrt(_ratio(squares * units, units - 1)), sums(cell, weight * slope)))


def crossed_biases(
    subject: Ints, condition: Ints, target: Ints, error: Floats, geometry: Geometry
) -> tuple[Floats, Floats] | None:
    """Mean biases, subjects by conditions by targets, and their expected sizes from noise alone.

    None unless two or more of each are crossed. The mean of n unbiased normal errors has an expected size of
    SD · √(2 / πn); the SD is each subject's within the targets of a condition, or NaN without repeats.
    """
    shape = tuple(int(index.max()) + 1 for index in (subject, condition, target))
    if min(shape) < 2 or np.prod(shape, dtype=float) > len(error):
        return None
    cell = np.ravel_multi_index((subject, condition, target), shape)
    n = np.bincount(cell, minlength=np.prod(shape)).reshape(shape)
    if not n.all():
        return None
    mean = cell_means(cell, error, np.ones(len(error)), geometry)
    residual, slope = _linearized(error - mean[cell], geometry)
    squares, slope = (sums(cell, each).reshape(shape).sum(axis=2) for each in (residual**2, slope))
    sd = np.sqrt(_ratio(squares, (n - 1).sum(axis=2))) * _ratio(n.sum(axis=2), slope)
    return mean.reshape(shape), sd[..., None] * np.sqrt(2 / (np.pi * n))


def repeated_measures_anova(values: Floats) -> dict[str, Effect]:
    """For subjects by conditions by hues. Each effect is tested against its interaction with subjects.

    As in the paper, there is no correction for sphericity.
    """
    subjects, conditions, hues = values.shape
    by_condition, by_hue = values.mean(axis=2, keepdims=True), values.mean(axis=1, keepdims=True)
    level = values.mean(axis=(1, 2), keepdims=True)
    contrasts = {
        "condition": (by_condition - level, conditions - 1),
        "hue": (by_hue - level, hues - 1),
        "interaction": (values - by_condition - by_hue + level, (conditions - 1) * (hues - 1)),
    }
    effects = {}
    for name, (contrast, df) in contrasts.items():
        shared, df_error = contrast.mean(axis=0), df * (subjects - 1)
        f = float(_ratio(subjects * (shared**2).sum() / df, ((contrast - shared) ** 2).sum() / df_error))
        effects[name] = Effect(f, df, df_error, float(scipy.special.fdtrc(df, df_error, f)))
    return effects


def critical_t(df: Ints | int, alpha: float) -> Floats:
    """Two-sided."""
    return scipy.special.stdtrit(df, 1 - alpha / 2)


def paired_t_tests(first: Floats, second: Floats) -> PairedTests:
    """Two-sided, of `second` less `first`, for each column of subjects by hues."""
    difference = second - first
    subjects, tests = difference.shape
    t = _ratio(difference.mean(axis=0), difference.std(axis=0, ddof=1) / np.sqrt(subjects))
    p = 2 * scipy.special.stdtr(subjects - 1, -np.abs(t))
    return PairedTests(difference.mean(axis=0), t, subjects - 1, p, np.minimum(p * tests, 1))


def _linearized(residual: Floats, geometry: Geometry) -> tuple[Floats, Floats]:
    """A mean moves by the sum of the first over the sum of the second."""
    return (np.sin(residual), np.cos(residual)) if geometry.circular else (residual, np.ones(len(residual)))


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, np.nan)
