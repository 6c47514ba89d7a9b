"""What an optimizer hands back from a stretch of work, and the fixed-point form that it works on."""

from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.partitions import kernels
from chromalex.partitions.objective import Objective

# Beyond this a stored matrix leaves the processor's cache, and computing each row afresh is as quick.
_MOST_STORED_ROWS = 3000
_REGISTER_POINTS = 32


@dataclass(frozen=True)
class Finds:
    """Partitions in the order found, one a row."""

    labels: Ints
    within: Floats  # W less its constant, to about seven digits
    merit: Floats  # the method's own criterion, higher being better
    work: Ints  # the units of work done when each was found


def fixed_point(objective: Objective) -> kernels.Affinities:
    """Prepares the pairs' affinities as integers, which the kernels add up exactly."""
    count = len(objective.points)
    width = -(-count // _REGISTER_POINTS) * _REGISTER_POINTS
    axes = np.zeros((3, width), np.float32)
    axes[:, :count] = ((objective.points - objective.points.mean(axis=0)) * np.sqrt(objective.scale)).T
    # No sum of affinities, and no difference of two sums, can then leave 32 bits.
    unit = 2**29 / (count * max(1.0, objective.s_weight))
    rows = np.empty((count if count <= _MOST_STORED_ROWS else 1, width), np.int32)
    affinities = kernels.Affinities(rows, axes, count, unit, 1.0 + objective.s_weight)
    kernels.fill_rows(affinities)
    return affinities


def within(affinities: kernels.Affinities, k: int, labels: Ints) -> Floats:
    """W less its constant, for each row of 16-bit labels."""
    values = np.empty(len(labels), np.int64)
    kernels.evaluate(affinities, k, labels, values)
    return values / affinities.unit
