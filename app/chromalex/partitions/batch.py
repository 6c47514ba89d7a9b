"""W for thousands of partitions of the same few hundred points."""

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.partitions.objective import UNNAMED, Objective

# W is a sum of 54,285 terms, so two equal partitions can differ in its last digits.
W_ROUNDING = 1e-6
_PARTITIONS_AT_ONCE = 512


def score_all(objective: Objective, labels: Ints) -> Floats:
    """`objective.score(row).w` for each row of `labels`, which may have any leading axes.

    It costs the same for any number of categories, and compiles nothing.
    """
    size = labels.shape[-1]
    rows = labels.reshape(-1, size)
    affinity, dissimilarity = objective.affinity(), 1 - objective.similarity()
    # An unnamed point gets a label of its own, so that it shares a category with no other.
    alone = np.arange(-1, -size - 1, -1)
    w = np.empty(len(rows))
    for start in range(0, len(rows), _PARTITIONS_AT_ONCE):
        block = rows[start : start + _PARTITIONS_AT_ONCE]
        named = block != UNNAMED
        if named.all():
            named = named[:1]  # the constant is then the same for every row
        constant = ((named @ dissimilarity) * named).sum(axis=1) / 2
        w[start : start + len(block)] = constant + affinity_within(affinity, np.where(named, block, alone))
    return w.reshape(labels.shape[:-1])


def affinity_within(affinity: Floats, labels: Ints, first: int = 1) -> Floats:
    """For each row of `labels`, the sum of A_ij over the pairs j < i in one category with i ≥ `first`."""
    by_point = labels.T.astype(np.int16, order="C")
    total = np.zeros(len(labels))
    for point in range(first, len(by_point)):
        total += affinity[point, :point] @ (by_point[:point] == by_point[point])
    return total
