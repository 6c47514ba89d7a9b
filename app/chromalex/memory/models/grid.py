"""Functions that are tabulated around the circle, and the motor noise that their models end with."""

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Parameter, memory_sd
from chromalex.memory.traced import Array, jax, jnp
from chromalex.memory.waves import MOST_WAVES, Basis

# Normal curves with an SD of so many steps, one step apart, add up to a constant within 0.2%.
SMOOTHING = 0.6
# Up to this SD, a normal curve does not reach around the circle.
_WIDEST_MOTOR_SD = 0.7


def points(count: int) -> Floats:
    """Gives so many even steps around the circle, from 0."""
    return np.arange(count) * TURN / count


def wrapped(angle: Array) -> Array:
    """Gives the same angle between -π and π."""
    return angle - TURN * jnp.round(angle / TURN)


def normal_on_grid(count: int, mean: Array, sd: Array) -> Array:
    """Gives a normal curve's shares at the `points`, on the last axis. However narrow, they sum to 1."""
    return jax.nn.softmax(-0.5 * (wrapped(points(count) - mean) / sd) ** 2, axis=-1)


def read(table: Array, angle: Array) -> Array:
    """Interpolates between values at the `points`. Any further axes of the table come last."""
    further = (..., *[None] * (table.ndim - 1))
    return sum(weight[further] * _take(table, index) for index, weight in _neighbors(len(table), angle))


def read_square(table: Array, row: Array, column: Array) -> Array:
    """Interpolates between values at each pair of the `points`."""
    count, flat = len(table), table.ravel()
    columns = _neighbors(count, column)
    return sum(
        outer * sum(inner * _take(flat, i * count + j) for j, inner in columns)
        for i, outer in _neighbors(count, row)
    )


def harmonics(condition: Condition, trials_for_a_wave: int, most: int = MOST_WAVES) -> Basis:
    """Gives the curves around the circle, with a mean of 0, that the trials can measure."""
    waves = min(max(1, condition.design.trials // trials_for_a_wave), most)
    return Basis.over(True, condition.span, condition.typical_targets, waves, beyond=1)


def motor_sd(condition: Condition, least: float = 0.0) -> Parameter:
    """Declares the motor noise. Under half the responses' step, it could put spikes on their values."""
    spread, values = condition.spread, np.unique(condition.response.round(5))
    step = float(np.median(np.diff(values))) if len(values) > 1 else 0.0
    low = max(least, spread / 20, min(step, spread) / 2)
    high = _WIDEST_MOTOR_SD if condition.circular else memory_sd(condition).high
    return Parameter("motor_sd", low, high, max(low, spread / 3), "length")


def _neighbors(count: int, angle: Array) -> list[tuple[Array, Array]]:
    """These are Catmull-Rom's four points and weights, which are exact for the log of a normal curve."""
    place = angle * (count / TURN)
    below = jnp.floor(place)
    t, first = place - below, (below - count * jnp.floor(below / count)).astype("int32")
    u = 1 - t
    weights = -t * u * u / 2, u * (1 + t - 1.5 * t * t), t * (1 + u - 1.5 * u * u), -t * t * u / 2
    indices = (first + shift for shift in range(-1, 3))
    return [
        (jnp.where(index < 0, index + count, jnp.where(index >= count, index - count, index)), weight)
        for index, weight in zip(indices, weights, strict=True)
    ]


def _take(table: Array, index: Array) -> Array:
    return table.at[index].get(mode="promise_in_bounds", wrap_negative_indices=False)
