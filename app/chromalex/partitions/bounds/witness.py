"""A dual solution, and the upper bound on W that follows from it however it was found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.partitions.bounds.cuts import Cuts
from chromalex.partitions.objective import Objective


@dataclass(frozen=True)
class Instance:
    """Maximize W = constant + Σ_{i<j} A_ij·X_ij over partitions into at most k categories."""

    objective: Objective
    k: int

    @cached_property
    def affinity(self) -> Floats:
        return self.objective.affinity()

    @property
    def unit(self) -> float:
        """The size of the largest affinity, which the solver's absolute settings follow."""
        return max(1.0, float(self.affinity.max()))

    @property
    def count(self) -> int:
        return len(self.objective.points)


@dataclass(frozen=True)
class Witness:
    """Z = factor·factorᵀ, which is semidefinite whatever the factor, and cuts with multipliers λ ≥ 0."""

    factor: Floats
    cuts: Cuts

    @classmethod
    def trivial(cls, instance: Instance) -> "Witness":
        """Bounds W by letting each pair choose for itself. With one category, Z = J makes that exact."""
        return cls(np.ones((instance.count, int(instance.k == 1))), Cuts.none())

    def bound(self, instance: Instance, fixed: Ints) -> float:
        """No partition that puts the pairs with `fixed` 1 together, and those with -1 apart, has a higher W.

        W ≤ constant + Σ_{i<j} max(0, A + Z + Σλ·bbᵀ)_ij + (tr Z - 1ᵀZ1/k)/2 - Σλ·floor(b), where a fixed
        pair gives its entry or 0 in place of the maximum. The result includes an allowance for rounding.
        """
        factor = self.factor.astype(np.float64)
        z = factor @ factor.T
        profit = np.triu(instance.affinity + z, 1) + self.cuts.pair_sums(len(z))
        pairs = np.where(fixed == 0, np.maximum(profit, 0), profit * (fixed > 0)).sum()
        cuts = (self.cuts.multipliers * self.cuts.floors(instance.k)).sum()
        bound = instance.objective.constant + pairs + (z.trace() - z.sum() / instance.k) / 2 - cuts
        return float(bound + self._allowance(instance))

    def _allowance(self, instance: Instance) -> float:
        """Room for this computation's rounding errors and for the checker's, so that it accepts the bound."""
        weights = self.cuts.totals(np.abs(self.cuts.coefficients)).astype(np.float64)
        magnitude = (
            instance.count**2 * (3 + instance.objective.s_weight) / 2
            + np.square(np.abs(self.factor).sum(axis=0, dtype=np.float64)).sum()
            + self.cuts.multipliers @ weights**2
        )
        longest_sum = np.bincount(self.cuts.members).max(initial=0) + 3 * instance.count + 32
        return float(2 * longest_sum * np.finfo(float).eps * magnitude)

    @property
    def nbytes(self) -> int:
        return self.factor.nbytes + sum(array.nbytes for array in self.cuts.arrays())
