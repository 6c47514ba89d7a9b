"""Solves the semidefinite relaxation by ADMM, splitting X - J/k ⪰ 0 from the box and the cuts.

Nothing here has to be trusted: it only proposes witnesses, and each one's bound is computed afresh.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from chromalex.arrays import Floats, Ints
from chromalex.partitions.bounds.cuts import Cuts
from chromalex.partitions.bounds.separation import strengthen
from chromalex.partitions.bounds.witness import Instance, Witness
from chromalex.stopping import stop_if_abandoned

STEPS_PER_ROUND = 10
_SWEEPS = 2
_OVER_RELAXATION = 1.3
_FIRST_PENALTY = 0.5
_PENALTY_RANGE = (0.01, 500.0)
_PENALTY_STEP = 1.12
_IMBALANCE = 3.0
# Added to a fixed pair, it keeps that pair clipped at 0 or 1.
_PIN = 1e6


@dataclass(frozen=True)
class Iterate:
    semidefinite: Floats
    """Y, the semidefinite copy of X - J/k."""
    together: Floats
    """X, the copy that lies in the box and nearly satisfies the cuts."""
    witness: Witness
    penalty: float
    """ρ. Multipliers move ρ times as fast as X does."""

    @classmethod
    def at(cls, labels: Ints, instance: Instance) -> "Iterate":
        x = (labels[:, None] == labels).astype(np.float64)
        penalty = _FIRST_PENALTY * instance.unit
        return cls(x - 1 / instance.k, x, Witness(np.zeros((len(x), 0)), Cuts.none()), penalty)


def iterate(
    start: Iterate, instance: Instance, fixed: Ints, rng: np.random.Generator, *, precise: bool
) -> Iterate:
    """One round: renew the cuts, then take some steps, in single precision unless `precise`."""
    k, penalty, y = instance.k, start.penalty, start.semidefinite
    cuts = strengthen(start.witness.cuts, start.together, k, rng)
    # Within a round Z and λ are divided by the penalty.
    cuts = cuts.weighted(cuts.multipliers.astype(np.float64) / penalty)
    z = _gram(start.witness.factor) / penalty
    floors, pushed = cuts.floors(k), cuts.pair_sums(len(y))
    pull = instance.affinity / penalty + 1 / k + _PIN * fixed
    above = ~np.tri(len(y), dtype=bool)
    for _ in range(STEPS_PER_ROUND):
        stop_if_abandoned()
        target = y + z + pull
        pairs = target + pushed
        for _ in range(_SWEEPS):
            cuts.enforce(pairs, floors)
        pushed = pairs - target
        x = np.where(above, pairs, pairs.T).clip(0, 1)
        np.fill_diagonal(x, 1)
        excess = z - y - _OVER_RELAXATION * (x - 1 / k - y)
        factor = _positive_factor(excess if precise else excess.astype(np.float32))
        z = _gram(factor)
        y = z - excess
    profit = instance.affinity / penalty + z + pushed
    dual_error = (np.maximum(profit, 0) - profit * x)[above & (fixed == 0)].sum()
    primal_error = abs((z * (x - 1 / k)).sum()) / 2 + abs((pushed * x).sum() - cuts.multipliers @ floors)
    cuts = cuts.weighted((cuts.multipliers * penalty).astype(factor.dtype))
    witness = Witness(factor * penalty**0.5, cuts.where(cuts.multipliers > 0))
    return Iterate(y, x, witness, _balanced(penalty, primal_error, dual_error))


def _balanced(penalty: float, primal_error: float, dual_error: float) -> float:
    """The duality gap has a part that grows with the penalty and one that shrinks: keep them comparable."""
    if dual_error > _IMBALANCE * primal_error:
        penalty /= _PENALTY_STEP
    elif primal_error > _IMBALANCE * dual_error:
        penalty *= _PENALTY_STEP
    return min(max(penalty, _PENALTY_RANGE[0]), _PENALTY_RANGE[1])


def _gram(factor: Floats) -> Floats:
    exact = factor.astype(np.float64)
    return exact @ exact.T


def _positive_factor(matrix: Floats) -> Floats:
    """F such that FFᵀ is the nearest semidefinite matrix."""
    values, vectors = scipy.linalg.eigh(matrix, driver="evd", check_finite=False)
    return vectors[:, values > 0] * np.sqrt(values[values > 0])
