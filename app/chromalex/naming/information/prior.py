"""The least informative prior over the chips, inferred from naming data (Zaslavsky et al. 2018)."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from chromalex.arrays import Floats
from chromalex.naming.information.measures import FLOOR, encoder_of
from chromalex.stopping import stop_if_abandoned
from chromalex.work import Work

StopReason = Literal["converged", "iteration_limit"]

# Without these, the average is within 0.01 of the prior that Zaslavsky et al. (2018) published. They were
# found by regressing that prior on the 110 languages' own.
_LEFT_OUT = (7, 19, 20, 25, 27, 31, 38, 48, 70, 78, 80, 88, 91, 92, 93)
PRIOR_LANGUAGES = tuple(f"wcs-{number}" for number in range(1, 111) if number not in _LEFT_OUT)

_TOLERANCE = 1e-4  # bits
_MAX_ITERATIONS = 20_000


class Capacity(NamedTuple):
    prior: Floats
    bits: float
    stopped_by: StopReason


def capacity_prior(encoder: Floats) -> Capacity:
    """The prior under which a language's words carry most information, by Blahut (1972) and Arimoto (1972).

    It starts from the uniform prior and stops within 0.0001 bits of the channel's capacity.

    >>> capacity_prior(np.eye(4)).bits
    2.0
    """
    prior = np.full(encoder.shape[1], 1 / encoder.shape[1])
    certainty = (encoder * np.log2(encoder + FLOOR)).sum(axis=0)
    for _ in range(_MAX_ITERATIONS):
        stop_if_abandoned()
        divergence = certainty - np.log2(encoder @ prior + FLOOR) @ encoder
        bits = float(prior @ divergence)
        # The largest divergence is an upper bound on the capacity.
        if divergence.max() - bits < _TOLERANCE:
            return Capacity(prior, bits, "converged")
        prior = np.maximum(prior * np.exp2(divergence), FLOOR)
        prior /= prior.sum()
    return Capacity(prior, bits, "iteration_limit")


def infer_prior(counts: Sequence[Floats], work: Work) -> tuple[Floats, int]:
    """The mean of the languages' capacity-achieving priors, and how many solves hit their iteration limit."""
    capacities = list(work.map(capacity_prior, (encoder_of(each, np.ones(len(each))) for each in counts)))
    unfinished = sum(capacity.stopped_by != "converged" for capacity in capacities)
    return np.mean([capacity.prior for capacity in capacities], axis=0), unfinished
