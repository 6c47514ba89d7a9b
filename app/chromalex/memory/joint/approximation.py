"""A normal approximation to each subject's likelihood, from which the sampler takes its coordinates."""

from typing import NamedTuple

import numpy as np
import scipy

from chromalex.arrays import Floats
from chromalex.errors import InputError
from chromalex.memory.joint.hierarchy import Hierarchy
from chromalex.memory.joint.model import JointModel
from chromalex.stopping import stop_if_abandoned

_ROUNDS, _PROBE = 12, 1e-4


class Approximation(NamedTuple):
    """Near a mode, the log likelihood of an effect x is about x · `pull` - x² · `precision` / 2."""

    coefficients: Floats  # at which that holds
    pull: Floats
    precision: Floats
    fixed_precision: Floats  # of the coefficients, where no subject's effect can make up for them
    sd: Floats  # a first guess at each SD between subjects


def approximate(joint: JointModel, hierarchy: Hierarchy) -> Approximation:
    """Takes Newton steps toward the mode, and between them guesses the SDs afresh."""
    matrix, structure, count = hierarchy.matrix, hierarchy.structure, joint.coefficients
    members, effects = len(joint.members), len(structure.sd)
    center = np.append(structure.center, np.zeros(effects))
    point, sd = np.append(joint.start(), np.zeros(effects)), structure.between / 4

    def likelihood(point: Floats) -> tuple[float, Floats]:
        stop_if_abandoned()
        return joint.batches.total((matrix @ point).reshape(-1, members))

    value, gradient = likelihood(point)
    if not np.isfinite(value + gradient.sum()):
        raise InputError(f"models: {joint.name!r} has no finite log density where its search starts.")
    for _ in range(_ROUNDS):
        prior = np.append(structure.scale, sd[structure.sd]) ** -2.0
        curvature = matrix.T @ _curvatures(joint, (matrix @ point).reshape(-1, members), gradient) @ matrix
        slope = matrix.T @ gradient.ravel() - prior * (point - center)
        step = scipy.sparse.linalg.spsolve((curvature + scipy.sparse.diags_array(prior)).tocsc(), slope)
        for reach in 0.25 ** np.arange(6) / max(1, np.abs(matrix @ step).max() / 2):
            moved = point + reach * step
            found = likelihood(moved)
            gain = found[0] - value - prior @ ((moved - center) ** 2 - (point - center) ** 2) / 2
            if gain > 0 and np.isfinite(found[1].sum()):
                point, (value, gradient) = moved, found
                break
        precision = curvature.diagonal()
        squares = point[count:] ** 2 + 1 / (precision + prior)[count:]
        sd = np.sqrt(
            np.bincount(structure.sd, squares, len(sd)) / np.bincount(structure.sd, minlength=len(sd))
        )
    pull = matrix.T @ gradient.ravel() + precision * point
    fixed = curvature[:count, :count].toarray() * (effects == 0)
    return Approximation(point[:count], pull[count:], precision[count:], fixed, sd)


def _curvatures(joint: JointModel, linked: Floats, gradient: Floats) -> Floats:
    """Gives the negated Hessians of all the units as one sparse matrix, with no direction curving upward."""
    columns = [gradient - joint.batches.total(linked + _PROBE * unit)[1] for unit in np.eye(linked.shape[1])]
    rough = np.nan_to_num(np.stack(columns, axis=2) / _PROBE, posinf=0, neginf=0)
    sizes, axes = np.linalg.eigh((rough + rough.transpose(0, 2, 1)) / 2)
    blocks = (axes * np.maximum(sizes, 0)[:, None]) @ axes.transpose(0, 2, 1)
    return scipy.sparse.bsr_array((blocks, np.arange(len(blocks)), np.arange(len(blocks) + 1))).tocsr()
