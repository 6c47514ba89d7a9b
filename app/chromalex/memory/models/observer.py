"""The Bayesian observer with efficient coding."""

from dataclasses import dataclass

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Model, Parameter, Values, memory_sd
from chromalex.memory.models.grid import harmonics, motor_sd, points, read
from chromalex.memory.models.noisy_trace import log_reported, trace_constants
from chromalex.memory.traced import Array, Space, cos, jax, jnp
from chromalex.memory.waves import Basis

_HUES = points(240)
# Under a narrower likelihood than this, the posterior mean would jump from point to point of the grid.
_FINEST_DECODING = 1.2 * _HUES[1]
_TRIALS_FOR_A_WAVE = 150
# The noise blurs a wave in the prior to 1% when its frequency times the SD is this.
_SHORTEST_PRIOR_WAVE = 3


@dataclass(frozen=True)
class Observer(Model):
    """Some hues are coded more finely than others, and a response is the posterior mean under a prior."""

    name = "observer"
    title = "Bayesian observer"
    citation = "Wei and Stocker (2015); Hahn and Wei (2024)"
    spaces = ("circle",)

    def parameters(self, condition: Condition) -> list[Parameter]:
        even, flat = (np.zeros(len(basis)) for basis in _bases(condition))
        return [
            memory_sd(condition),
            motor_sd(condition),
            Parameter("resource_curve", -0.5, 0.5, even, scale=0.3, reported=False),
            Parameter("prior_curve", -5, 5, flat, reported=False),
        ]

    def constants(self, condition: Condition) -> Values:
        resources, prior = (basis.at(_HUES) for basis in _bases(condition))
        return {"resource_waves": resources, "prior_waves": prior, **trace_constants(condition)}

    def starts(self, condition: Condition) -> list[Values]:
        # A weak prior on a noisy trace and a strong one on a precise trace are separate peaks.
        return [{}, dict.fromkeys(("memory_sd", "motor_sd"), 0.7 * condition.spread)]

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        resources = jax.nn.softmax(p["resource_waves"] @ p["resource_curve"])
        code = TURN * (jnp.cumsum(resources) - resources / 2)
        pulls = _pulls(p, code)
        center = target + read(code - _HUES, target)
        return log_reported(p, response, center, lambda trace: read(pulls, trace), space)


def _bases(condition: Condition) -> tuple[Basis, Basis]:
    """Gives the curves that the logs of the resources and of the prior can follow."""
    visible = int(_SHORTEST_PRIOR_WAVE / condition.spread)
    return harmonics(condition, _TRIALS_FOR_A_WAVE), harmonics(condition, _TRIALS_FOR_A_WAVE, visible)


def _pulls(p: Values, code: Array) -> Array:
    """Gives the posterior mean less the trace, for a trace at each of the grid's points."""
    heading = np.c_[np.cos(_HUES), np.sin(_HUES)]
    closeness = heading @ jnp.stack([cos(code), cos(code - np.pi / 2)]) - 1
    likelihood = jnp.exp(closeness / jnp.maximum(p["memory_sd"], _FINEST_DECODING) ** 2)
    x, y = (likelihood @ (jax.nn.softmax(p["prior_waves"] @ p["prior_curve"])[:, None] * heading)).T
    turned = (x + 1j * y) * np.exp(-1j * _HUES)
    return jnp.angle(turned)
