"""Page's test for a rising trend across ordered treatments, in blocks that need not be independent."""

import itertools
from typing import NamedTuple

import numpy as np

from chromalex.arrays import Floats


class Trend(NamedTuple):
    statistic: float
    p: float
    z: float


def page_trend(values: Floats) -> Trend:
    """Page's (1963) L for blocks (rows) by treatments (columns, at most 8), and its one-sided p.

    L sums each column's number times its ranks within the blocks; tied values share a mean rank. `p` is the
    share of all orders of the columns whose L is as high, with every block reordered alike, so that blocks
    which repeat one another add no evidence. `z` is L standardized over the same orders.

    >>> page_trend(np.array([[1.0, 2, 3], [4, 5, 6]]))[:2]
    (28.0, 0.16666666666666666)
    """
    # Not `scipy.stats.rankdata`, whose import would hold up the page's first answer.
    ranks = (np.sign(values[:, :, None] - values[:, None, :]).sum(axis=2) + values.shape[1] + 1) / 2
    # The first order is the one observed. Ranks are halves, so these sums are exact.
    every = np.array(list(itertools.permutations(range(1, values.shape[1] + 1)))) @ ranks.sum(axis=0)
    z = (every[0] - every.mean()) / every.std() if np.ptp(every) else 0.0
    return Trend(float(every[0]), float(np.mean(every >= every[0])), float(z))
