"""Maximizes many small, smooth, bounded problems side by side.

A bootstrap is thousands of fits of a few parameters each. One at a time, an optimizer's own overhead
would cost more than their likelihoods, so this is projected BFGS on all of them at once.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Bools, Floats, Ints

# From points, problems by parameters, to their values and gradients.
Objective = Callable[[Floats], tuple[Floats, Floats]]

TOLERANCE = 1e-7

_MOST_STEPS = 200
_LONGEST_STEP = 1.5
_PROBE = 1e-4


@dataclass(frozen=True)
class Maxima:
    point: Floats
    value: Floats
    converged: Bools


def curvature_at(objective: Objective, point: Floats, gradient: Floats) -> Floats:
    """The negated Hessians, by forward differences, made positive definite."""
    columns = [gradient - objective(point + _PROBE * unit)[1] for unit in np.eye(point.shape[1])]
    rough = np.stack(columns, axis=2) / _PROBE
    sizes, axes = np.linalg.eigh((rough + rough.transpose(0, 2, 1)) / 2)
    sizes = np.maximum(np.abs(sizes), 1e-8 * (1 + np.abs(sizes).max(axis=1, keepdims=True)))
    return (axes * sizes[:, None]) @ axes.transpose(0, 2, 1)


def maximize(
    objective_of: Callable[[Ints], Objective],
    start: Floats,
    low: Floats,
    high: Floats,
    tolerance: float = TOLERANCE,
    curvature: Floats | None = None,
) -> Maxima:
    """Climbs from `start`, problems by parameters, until the next step promises less than `tolerance`.

    `objective_of(problems)` gives the objective of those problems alone, so that finished ones stop costing.
    A step of 1 in any parameter should be a large one.
    """
    problems: Ints = np.arange(len(start))
    objective = objective_of(problems)
    point = start.clip(low, high)
    value, gradient = objective(point)
    if curvature is None:
        curvature = curvature_at(objective, point, gradient)
    best = Maxima(point.copy(), value.copy(), np.zeros(len(start), dtype=bool))
    stride = np.ones(len(start))

    for _ in range(_MOST_STEPS):
        free = ~(((point <= low) & (gradient < 0)) | ((point >= high) & (gradient > 0)))
        reduced = np.where(free[:, None] & free[:, :, None], curvature, np.eye(len(low)))
        step = np.linalg.solve(reduced, (gradient * free)[..., None])[..., 0]
        promise, length = (gradient * step).sum(axis=1) / 2, np.abs(step).max(axis=1)

        # A converged problem takes its last step on trust, if that is short and stays inside the bounds.
        done = promise < tolerance + 1e-14 * np.abs(value)
        trusted = done & (length < 0.1) & ((point + step >= low) & (point + step <= high)).all(axis=1)
        open_ = ~best.converged[problems]
        best.point[problems[open_]] = (point + trusted[:, None] * step)[open_]
        best.value[problems[open_]] = (value + trusted * promise)[open_]
        best.converged[problems[done]] = True

        going = ~best.converged[problems] & (stride > 1e-9)
        if not going.any():
            break
        if going.mean() <= 0.5:
            problems, stride, curvature = problems[going], stride[going], curvature[going]
            point, value, gradient, step, length = (a[going] for a in (point, value, gradient, step, length))
            objective = objective_of(problems)

        reach = stride * _LONGEST_STEP / np.maximum(length, _LONGEST_STEP)
        trial = (point + reach[:, None] * step).clip(low, high)
        trial_value, trial_gradient = objective(trial)
        better = trial_value > value
        moved = (trial - point) * better[:, None]
        curvature = _bfgs_update(curvature, moved, np.where(better[:, None], gradient - trial_gradient, 0))
        point, gradient = (
            np.where(better[:, None], *pair) for pair in ((trial, point), (trial_gradient, gradient))
        )
        value, stride = np.where(better, trial_value, value), np.where(better, 1, stride / 4)
    return best


def _bfgs_update(curvature: Floats, step: Floats, change: Floats) -> Floats:
    """With Powell's damping, which keeps the matrices positive definite. A zero step changes nothing."""
    expected = (curvature @ step[..., None])[..., 0]
    expected_bend, bend = (step * expected).sum(axis=1), (step * change).sum(axis=1)
    too_flat = bend < 0.2 * expected_bend
    blend = np.where(too_flat, 0.8 * expected_bend / np.where(too_flat, expected_bend - bend, 1), 1)[:, None]
    change = blend * change + (1 - blend) * expected
    updated = curvature + _projection(change, step) - _projection(expected, step)
    return updated + 1e-12 * np.trace(updated, axis1=1, axis2=2)[:, None, None] * np.eye(step.shape[1])


def _projection(vector: Floats, step: Floats) -> Floats:
    size = np.maximum((vector * step).sum(axis=1), 1e-300)
    return vector[:, :, None] * vector[:, None] / size[:, None, None]
