"""Proves an optimum of the chips afresh, to build the stored table or to hold the table to the proof."""

from pathlib import Path

import numpy as np

from chromalex import checker
from chromalex.partitions.bounds.optima import StoredOptimum, stored_optima
from chromalex.partitions.problem import Variant
from chromalex.partitions.proofs.certify import CERTIFICATE, certify
from chromalex.running import using
from chromalex.work import Work

TIME_LIMIT = 1800.0
_SAME_W = 1e-6


def prove_optimum(k: int, certificates: Path | None = None, time_limit: float = TIME_LIMIT) -> StoredOptimum:
    """The table's row for k, as the checker establishes it from a new proof under the papers' W.

    The certificate is kept under `certificates`, if that is given. Raises RejectedError if it does not hold.
    """
    if certificates:
        (certificates / f"k{k}").mkdir(parents=True, exist_ok=True)
    with using(Work()):
        proof = certify(k=k, time_limit=time_limit)
    if certificates:
        proof.save_certificate(certificates / f"k{k}" / CERTIFICATE)
    verdict, usual = proof.verify(), Variant()
    problem = verdict.on_chips, verdict.checked_spaces, verdict.k, verdict.s_weight, verdict.similarity_scale
    intended = True, (usual.color_space,), k, usual.s_weight, usual.similarity_scale
    checker.require(problem == intended, "the proof is of another problem")
    return StoredOptimum(k, verdict.w, verdict.upper_bound, verdict.leaves, proof.steps, verdict.labels)


def recheck_optimum(k: int, certificates: Path | None = None) -> str:
    """Says how a new proof confirms the stored row for k. Raises RejectedError if it does not."""
    checker.require(k in stored_optima(), "the table has no row for it")
    return compare_optima(stored_optima()[k], prove_optimum(k, certificates))


def compare_optima(stored: StoredOptimum, proved: StoredOptimum) -> str:
    """Says how the two agree. Raises RejectedError at the first thing on which they do not.

    Where a proof stops within the tolerance depends on the processor's rounding, so the bounds may differ.
    """
    bound, stored_bound = checker.rounded_up(proved.upper_bound), checker.rounded_up(stored.upper_bound)
    checker.require(proved.proved, f"the new proof stopped with a gap of {proved.gap:.4f}")
    checker.require(
        abs(stored.w - proved.w) <= _SAME_W, f"the stored W is {stored.w:.6f}, and the proved {proved.w:.6f}"
    )
    checker.require(
        np.array_equal(stored.labels, proved.labels), "the stored partition is not the one that was proved"
    )
    checker.require(
        stored.upper_bound >= proved.w, f"W {proved.w:.6f} exceeds the stored bound, {stored_bound}"
    )
    checker.require(stored.proved, f"the stored bound, {stored_bound}, does not prove its partition optimal")
    outcome = "confirmed" if bound <= stored_bound else "lower than this proof reached"
    return f"same partition, W {proved.w:.6f}, upper bound {bound}; the stored {stored_bound} is {outcome}"
