"""Page's test for a rising trend across ordered treatments."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from chromalex.arrays import Floats


class Trend(NamedTuple):
    statistic: float
    p: float
    z: float


def page_trend(values: Floats) -> Trend:
    """Page's (1963) L for blocks (rows) by treatments (columns, at most 8), and its one-sided p.

    L sums each column's number times its ranks within the blocks; tied values share a mean rank. `p` is
    exact, from every order of each block's own ranks. `z` is the usual normal approximation.

    >>> page_trend(np.array([[1.0, 2, 3], [4, 5, 6]])).statistic
    28.0
    """
    blocks, treatments = values.shape
    # Twice the mean rank is an integer, so the distribution of 2L is a histogram.
    doubled = np.sign(values[:, :, None] - values[:, None, :]).sum(axis=2).astype(int) + treatments + 1
    weights = np.arange(1, treatments + 1)
    observed = int((doubled @ weights).sum())
    orders = np.array(list(itertools.permutations(weights)))
    distribution = np.ones(1)
    for ranks in doubled:
        distribution = np.convolve(distribution, np.bincount(orders @ ranks) / len(orders))
    mean = blocks * treatments * (treatments + 1) ** 2 / 4
    variance = blocks * treatments**2 * (treatments + 1) * (treatments**2 - 1) / 144
    z = (observed / 2 - mean) / math.sqrt(variance)
    p = min(float(distribution[observed:].sum()), 1.0)
    return Trend(observed / 2, p, z)
