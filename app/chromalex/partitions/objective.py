"""Well-formedness, W (Regier, Kay and Khetarpal 2007), and its variants."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from chromalex.arrays import Floats, Ints
from chromalex.stopping import stop_if_abandoned

UNNAMED = -1
SIMILARITY_SCALE = 0.001
# Rows of pairs handled at a time, so that scoring 10,000 points needs no n by n matrix of doubles.
_BLOCK_PAIRS = 2**19
# Below this exp underflows, which is many times slower, and its value adds nothing to a sum.
_LEAST_EXPONENT = -700.0


class Score(NamedTuple):
    """Well-formedness `w` is made of similarity `s` within categories and dissimilarity `d` across them."""

    w: float
    s: float
    d: float


def squared_distances(a: Floats, b: Floats) -> Floats:
    """Between every row of `a` and every row of `b`."""
    if len(a) * len(b) > _BLOCK_PAIRS // 2:  # the same sums, several times sooner, but after a slow import
        return scipy.spatial.distance.cdist(a, b, "sqeuclidean")
    total = np.zeros((len(a), len(b)))
    for axis in range(a.shape[1]):
        difference = a[:, axis, None] - b[:, axis]
        total += np.square(difference, out=difference)
    return total


@dataclass(frozen=True)
class Objective:
    """W = s_weight·S + D over unordered pairs of different points, with sim = exp(-scale·distance²).

    S sums sim over pairs in one category, and D sums 1 - sim over pairs in different ones. So
    W = constant + Σ_{i<j in one category} A_ij, where A = (1 + s_weight)·sim - 1.

    >>> Objective(np.array([[0.0, 0, 0], [0, 0, 0], [1000, 0, 0]])).score(np.array([0, 0, 1]))
    Score(w=3.0, s=1.0, d=2.0)
    """

    points: Floats
    scale: float = SIMILARITY_SCALE
    s_weight: float = 1.0

    def similarity(self, rows: slice = slice(None)) -> Floats:
        return np.exp(-self.scale * squared_distances(self.points[rows], self.points))

    def affinity(self, dtype: type[np.floating] = np.float64) -> Floats:
        """A, with a zero diagonal."""
        matrix = np.empty((len(self.points),) * 2, dtype)
        for rows in self._blocks():
            matrix[rows] = (1 + self.s_weight) * self.similarity(rows) - 1
        np.fill_diagonal(matrix, 0)
        return matrix

    @cached_property
    def constant(self) -> float:
        """W with every point alone."""
        count = len(self.points)
        similarity = sum(map(self._total_similarity, self._blocks()))
        return (count * count - similarity) / 2

    def score(self, labels: Ints) -> Score:
        """W, S and D. Unnamed points (-1) are left out, so only partitions of the same points compare."""
        named = labels != UNNAMED
        if not named.all():
            return self.subset(named).score(labels[named])
        s = dissimilarity_within = 0.0
        for label in np.unique(labels):
            category = self.subset(labels == label)
            size = len(category.points)
            s += size * (size - 1) / 2 - category.constant
            dissimilarity_within += category.constant
        d = self.constant - dissimilarity_within
        return Score(self.s_weight * s + d, s, d)

    def subset(self, keep: np.ndarray) -> "Objective":
        return Objective(self.points[keep], self.scale, self.s_weight)

    def _total_similarity(self, rows: slice) -> float:
        stop_if_abandoned()
        terms = squared_distances(self.points[rows], self.points)
        terms *= -self.scale
        return float(np.exp(np.maximum(terms, _LEAST_EXPONENT, out=terms), out=terms).sum())

    def _blocks(self) -> list[slice]:
        step = max(1, _BLOCK_PAIRS // max(1, len(self.points)))
        return [slice(start, start + step) for start in range(0, len(self.points), step)]
