"""The drift and diffusion of a trace among attractors."""

from dataclasses import dataclass

import numpy as np

from chromalex.errors import InputError
from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Model, Parameter, Values
from chromalex.memory.models.grid import SMOOTHING, harmonics, motor_sd, normal_on_grid, points, read_square
from chromalex.memory.traced import Array, Space, jnp

_DOUBLINGS = 3
_STEPS = 2**_DOUBLINGS
# Each size is compiled anew, so there are few.
_GRIDS = (120, 180, 270, 360, 480)
_POINTS_IN_AN_SD, _LEAST_SPREAD = 4, np.radians(2)
_TRIALS_FOR_A_WAVE = 40


@dataclass(frozen=True)
class Attractor(Model):
    """During the delay the trace diffuses and drifts toward attractors, and then motor noise is added."""

    name = "attractor"
    title = "Attractor dynamics"
    citation = "Panichello, DePasquale, Pillow and Buschman (2019)"
    spaces = ("circle",)
    tabulated = True

    def parameters(self, condition: Condition) -> list[Parameter]:
        spread, finest = condition.spread, SMOOTHING * TURN / _grid(condition)
        still, most = np.zeros(len(harmonics(condition, _TRIALS_FOR_A_WAVE))), max(2 * spread, 0.3)
        return [
            Parameter("diffusion_sd", finest * np.sqrt(_STEPS), 3, spread, "length"),
            motor_sd(condition, finest),
            Parameter("rotation", -4, 4, 0.0, "length", spread),
            Parameter("drift_curve", -most, most, still, scale=spread, reported=False),
        ]

    def constants(self, condition: Condition) -> Values:
        return {"drift_waves": harmonics(condition, _TRIALS_FOR_A_WAVE).at(points(_grid(condition)))}

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        moves = _step(p["rotation"] + p["drift_waves"] @ p["drift_curve"], p["diffusion_sd"])
        for _ in range(_DOUBLINGS):
            moves = moves @ moves
        count = len(moves)
        shares = moves @ normal_on_grid(count, points(count)[:, None], p["motor_sd"])
        return read_square(jnp.log(shares * count / TURN + 1e-300), target, response)


def _grid(condition: Condition) -> int:
    if condition.spread < _LEAST_SPREAD:
        raise InputError(
            f"models: 'attractor' cannot resolve errors with an SD under {np.degrees(_LEAST_SPREAD):g}° of "
            f"the circle, and these have about {np.degrees(condition.spread):.2g}°. Leave it out."
        )
    return next((n for n in _GRIDS if n * condition.spread >= _POINTS_IN_AN_SD * TURN), _GRIDS[-1])


def _step(drift: Array, sd: Array) -> Array:
    """Gives the chance of moving from each point to each other in one step, to second order in its length."""
    count, variance = len(drift), sd**2 / _STEPS
    frequency = np.arange(count // 2 + 1)
    # The trace meets the drift as blurred by its own diffusion so far, averaged over the step.
    decay = frequency**2 * variance / 2 + 1e-12
    series = jnp.fft.rfft(drift / _STEPS) * -jnp.expm1(-decay) / decay
    shift, slope = jnp.fft.irfft(jnp.stack([series, 1j * frequency * series]), count)
    stretch = jnp.exp(slope / 2)
    mean = points(count) + shift * stretch
    return normal_on_grid(count, mean[:, None], (jnp.sqrt(variance) * stretch)[:, None])
