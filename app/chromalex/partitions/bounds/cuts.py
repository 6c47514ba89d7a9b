"""Cuts: inequalities bᵀXb ≥ f(Σb) that every partition into at most k categories satisfies."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.compiled import kernel, vector_kernel

# A triangle's three pairs have squared norm 3; dividing by less over-relaxes its step.
_TRIANGLE_NORM = 2.5


def least_squares(total: Ints, k: int) -> Ints:
    """f: Σt² when `total` is shared as evenly as it can be among k integers t.

    >>> least_squares(np.array([1, 4, -4]), 3).tolist()
    [1, 6, 6]
    """
    share, rest = np.divmod(total, k)
    return rest * (share + 1) ** 2 + (k - rest) * share**2


@dataclass(frozen=True)
class Cuts:
    """Sparse integer vectors b, end to end, each with its members in ascending order and a multiplier λ."""

    sizes: Ints
    members: Ints
    coefficients: Ints
    multipliers: Floats

    @classmethod
    def new(cls, sizes: Ints, members: Ints, coefficients: Ints) -> "Cuts":
        narrow = sizes.astype(np.uint16), members.astype(np.uint16), coefficients.astype(np.int8)
        return cls(*narrow, np.zeros(len(sizes)))

    @classmethod
    def from_rows(cls, vectors: Ints) -> "Cuts":
        rows, members = np.nonzero(vectors)
        return cls.new(np.count_nonzero(vectors, axis=1), members, vectors[rows, members])

    @classmethod
    def none(cls) -> "Cuts":
        return cls.from_rows(np.zeros((0, 1), int))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.sizes, dtype=np.int64)]).astype(np.uint32)

    def totals(self, values: Ints) -> Ints:
        """The sum over each cut of one value a member."""
        return np.add.reduceat(values.astype(np.int64), self.starts[:-1])

    def least(self, k: int) -> Ints:
        """Each cut's right-hand side, f(Σb)."""
        return least_squares(self.totals(self.coefficients), k)

    def floors(self, k: int) -> Floats:
        """With X's diagonal moved across, a cut reads Σ_{i<j} b_i·b_j·X_ij ≥ its floor."""
        return (self.least(k) - self.totals(self.coefficients.astype(np.int64) ** 2)) / 2

    def weighted(self, multipliers: Floats) -> "Cuts":
        return replace(self, multipliers=multipliers)

    def where(self, keep: Bools) -> "Cuts":
        kept = np.repeat(keep, self.sizes)
        return Cuts(self.sizes[keep], self.members[kept], self.coefficients[kept], self.multipliers[keep])

    def with_best(self, candidates: "Cuts", scores: Floats, limit: int) -> "Cuts":
        """These cuts, and up to `limit` of the highest-scoring candidates that are not among them."""
        keys, distinct = np.unique(candidates._keys(), return_index=True)
        unseen = distinct[~np.isin(keys, self._keys(), assume_unique=True)]
        chosen = np.zeros(len(candidates), bool)
        chosen[unseen[np.argsort(-scores[unseen], kind="stable")[:limit]]] = True
        added = candidates.where(chosen)
        return Cuts(*map(np.concatenate, zip(self.arrays(), added.arrays(), strict=True)))

    def pair_sums(self, count: int) -> Floats:
        """Σ λ·bbᵀ above the diagonal, and zero elsewhere."""
        sums = np.zeros((count, count))
        _accumulate(sums, self.starts, self.members, self.coefficients, self.multipliers.astype(np.float64))
        return sums

    def enforce(self, pairs: Floats, floors: Floats) -> None:
        """One pass of Hildreth's method toward clip(pairs, 0, 1) satisfying every cut.

        `pairs` (read above the diagonal) already includes Σ λ·bbᵀ. It and the multipliers change in place.
        """
        _sweep(pairs, self.starts, self.members, self.coefficients, self.multipliers, floors)

    def arrays(self) -> tuple[Any, ...]:
        return self.sizes, self.members, self.coefficients, self.multipliers

    def _keys(self) -> Ints:
        """A hash of each vector. A collision only passes over a cut."""
        salts = np.random.default_rng(0).integers(2**50, size=int(self.members.max(initial=0)) + 1)
        return self.totals(salts[self.members] * self.coefficients)


@kernel
def _add_cut(pairs: Floats, members: Ints, coefficients: Ints, first: int, end: int, amount: float) -> None:
    for p in range(first, end):
        for q in range(p + 1, end):
            pairs[members[p], members[np.uint32(q)]] += amount * coefficients[p] * coefficients[np.uint32(q)]


@kernel
def _accumulate(pairs: Floats, starts: Ints, members: Ints, coefficients: Ints, multipliers: Floats) -> None:
    for cut in range(len(multipliers)):
        _add_cut(pairs, members, coefficients, starts[cut], starts[cut + 1], multipliers[cut])


@vector_kernel
def _sweep(
    pairs: Floats, starts: Ints, members: Ints, coefficients: Ints, multipliers: Floats, floors: Floats
) -> None:
    for cut in range(len(floors)):
        first, end = starts[cut], starts[cut + 1]
        violation, norm = floors[cut], 0.0
        for p in range(first, end):
            for q in range(p + 1, end):
                value = pairs[members[p], members[np.uint32(q)]]
                weight = float(coefficients[p] * coefficients[np.uint32(q)])
                clipped = min(max(value, 0.0), 1.0)
                violation -= weight * clipped
                norm += weight * weight * (clipped == value)
        if violation == 0 or (violation < 0 and multipliers[cut] == 0):
            continue
        if end - first == 3:
            norm = _TRIANGLE_NORM
        else:
            # Pairs that stay clipped take no part in the step, which can be that much longer.
            trial, norm = max(violation / max(norm, 1.0), -multipliers[cut]), 0.0
            for p in range(first, end):
                for q in range(p + 1, end):
                    value = pairs[members[p], members[np.uint32(q)]]
                    weight = float(coefficients[p] * coefficients[np.uint32(q)])
                    moved = value + trial * weight
                    norm += weight * weight * ((max(value, moved) >= 0) & (min(value, moved) <= 1))
        step = max(violation / max(norm, 1.0), -multipliers[cut])
        multipliers[cut] += step
        _add_cut(pairs, members, coefficients, first, end, step)
