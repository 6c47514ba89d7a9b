"""The target confusability competition model."""

from dataclasses import dataclass

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Model, Parameter, Values
from chromalex.memory.models.grid import SMOOTHING, motor_sd, normal_on_grid, read
from chromalex.memory.traced import Array, Space, jax, jnp, special

# d′ depends on how many colors compete, so there are always as many as on the authors' wheel.
_COLORS, _POINTS_FOR_A_COLOR = 360, 2
_DISTANCES = np.linspace(0, np.pi, _COLORS // 2 + 1)
_AT_DISTANCE = np.minimum(np.arange(_COLORS), _COLORS - np.arange(_COLORS))
_LEVELS = np.linspace(0, 1, 32)[:, None]
_ROUNDING_OF_A_TRANSFORM = 1e-12


@dataclass(frozen=True)
class TargetConfusability(Model):
    """A color's familiarity is its similarity to the target plus noise, and the most familiar is chosen."""

    name = "tcc"
    title = "Target confusability competition"
    citation = "Schurgin, Wixted and Brady (2020)"
    spaces = ("circle",)
    needs_targets = False

    def parameters(self, condition: Condition) -> list[Parameter]:
        width = float(np.clip(3 * condition.spread, 0.02, 0.8))
        return [
            Parameter("d_prime", 0, 20, min(3.5, 1 / condition.spread)),
            Parameter("similarity_width", 0.01, 10, width, "length"),
            motor_sd(condition, SMOOTHING * TURN / _COLORS),
        ]

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        similarity = jnp.exp(-_DISTANCES / p["similarity_width"])
        wins = _wins(p["d_prime"] * (similarity - similarity[-1]) / (1 - similarity[-1]))
        count = _COLORS * _POINTS_FOR_A_COLOR
        chosen = jnp.zeros(count).at[::_POINTS_FOR_A_COLOR].set(wins)
        motor = normal_on_grid(count, 0.0, p["motor_sd"])
        shares = jnp.fft.irfft(jnp.fft.rfft(chosen) * jnp.fft.rfft(motor), count)
        return read(jnp.log(shares * count / TURN + _ROUNDING_OF_A_TRANSFORM), response - target)


def _wins(signal: Array) -> Array:
    """Gives each color's chance of being the most familiar, by quadrature over the winner's familiarity."""
    lowest, highest = 1.5 + jax.nn.softplus(signal[0] - 5.5), 4.5 + jnp.hypot(signal[0], 2)
    noise = lowest + (highest - lowest) * _LEVELS - signal
    below = special.erfc(-noise / np.sqrt(2)) / 2
    all_below = jnp.exp(jnp.log(below) @ np.bincount(_AT_DISTANCE))
    wins = (all_below @ (jnp.exp(-0.5 * noise**2) / below))[_AT_DISTANCE]
    return wins / wins.sum()
