"""Maximizes many small, smooth, bounded problems side by side.

A fit is hundreds of searches that start next to a known maximum. Projected BFGS, given the curvature there,
ends each in a few steps; scipy's bounded methods cannot be given it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from chromalex.arrays import Bools, Floats, Ints

# From some of the problems and a point for each, to their values and gradients.
Objectives = Callable[[Ints, Floats], tuple[Floats, Floats]]

_MOST_STEPS = 500
_LONGEST_STEP = 1.5
_PROBE, _NEAR = 1e-4, 1e-6
# A search that can rise no further has converged if its next step promised less than this.
_STALLED_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Maxima:
    """These are the ends of searches, one to a row."""

    point: Floats
    value: Floats
    converged: Bools

    def best_of(self, starts: int) -> Self:
        """Keeps the highest of each run of so many searches. Near ties go to one that has converged."""
        ranks = (self.value + 1e-4 * self.converged).reshape(-1, starts)
        best = ranks.argmax(axis=1) + starts * np.arange(len(ranks))
        return type(self)(self.point[best], self.value[best], self.converged[best])


def curvature_at(objectives: Objectives, point: Floats, high: Floats) -> Floats:
    """Gives the negated Hessians, by differences of the gradient, made positive definite."""
    problems, probes = np.arange(len(point)), np.where(point + _PROBE < high, _PROBE, -_PROBE)
    gradient = objectives(problems, point)[1]
    columns = [gradient - objectives(problems, point + probes * unit)[1] for unit in np.eye(len(high))]
    rough = np.nan_to_num(np.stack(columns, axis=2) / probes[:, None], posinf=0, neginf=0)
    sizes, axes = np.linalg.eigh((rough + rough.transpose(0, 2, 1)) / 2)
    sizes = np.maximum(np.abs(sizes), 1e-8 * (1 + np.abs(sizes).max(axis=1, keepdims=True)))
    return (axes * sizes[:, None]) @ axes.transpose(0, 2, 1)


def maximize(
    objectives: Objectives, start: Floats, low: Floats, high: Floats, curvature: Floats, tolerance: float
) -> Maxima:
    """Climbs from `start`, problems by parameters, until the next step promises less than `tolerance`."""
    problems, point, stride = np.arange(len(start)), start.clip(low, high), np.ones(len(start))
    value, gradient = _finite(*objectives(problems, point))
    best = Maxima(point.copy(), value.copy(), np.zeros(len(start), dtype=bool))

    for _ in range(_MOST_STEPS):
        # A parameter that is all but on a bound would have its step cut short, and stall the others.
        down, up = (point <= low + _NEAR) & (gradient < 0), (point >= high - _NEAR) & (gradient > 0)
        point, free = np.where(down, low, np.where(up, high, point)), ~(down | up)
        reduced = np.where(free[:, None] & free[:, :, None], curvature, np.eye(len(low)))
        step = np.linalg.solve(reduced, (gradient * free)[..., None])[..., 0]
        promise, length = (gradient * step).sum(axis=1) / 2, np.abs(step).max(axis=1)

        # A converged problem takes its last step on trust, if that is short and stays inside the bounds.
        done, stalled = promise < tolerance + 1e-14 * np.abs(value), stride < 1e-7
        trusted = done & (length < 0.1) & ((point + step >= low) & (point + step <= high)).all(axis=1)
        best.point[problems] = point + trusted[:, None] * step
        best.value[problems] = value + trusted * promise
        best.converged[problems] = (done | (stalled & (promise < _STALLED_TOLERANCE))) & (value > -np.inf)

        if not (going := ~done & ~stalled).all():
            if not going.any():
                break
            problems, stride, curvature = problems[going], stride[going], curvature[going]
            point, value, gradient, step, length = (a[going] for a in (point, value, gradient, step, length))

        reach = stride * _LONGEST_STEP / np.maximum(length, _LONGEST_STEP)
        trial = (point + reach[:, None] * step).clip(low, high)
        trial_value, trial_gradient = _finite(*objectives(problems, trial))
        better = trial_value > value
        moved = (trial - point) * better[:, None]
        curvature = _bfgs_update(curvature, moved, np.where(better[:, None], gradient - trial_gradient, 0))
        point, gradient = (
            np.where(better[:, None], *pair) for pair in ((trial, point), (trial_gradient, gradient))
        )
        value, stride = np.where(better, trial_value, value), np.where(better, 1, stride / 4)
    return best


def _finite(value: Floats, gradient: Floats) -> tuple[Floats, Floats]:
    """A point where the density is undefined is the worst there is."""
    defined = np.isfinite(value + gradient.sum(axis=1))
    return np.where(defined, value, -np.inf), np.where(defined[:, None], gradient, 0)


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
