"""The smooth description of the data, which is the yardstick for the other models."""

from dataclasses import dataclass

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Model, Parameter, Values, memory_sd
from chromalex.memory.models.drift import drift, drift_parameters
from chromalex.memory.traced import Array, Space, cos, jnp
from chromalex.memory.waves import terms


@dataclass(frozen=True)
class Smooth(Model):
    """The bias and the log of the memory SD are smooth curves of the target, with no theory behind them."""

    name = "smooth"
    title = "Smooth curve"

    def parameters(self, condition: Condition) -> list[Parameter]:
        bias, spread = np.zeros(len(condition.bias_basis)), np.zeros(len(condition.spread_basis))
        most = 10 * max(condition.spread, 0.1)
        return [
            memory_sd(condition),
            *drift_parameters(condition),
            Parameter("bias_curve", -most, most, bias, scale=condition.spread, reported=False),
            Parameter("spread_curve", -1, 1, spread, reported=False),
        ]

    def constants(self, condition: Condition) -> Values:
        return {
            "span": condition.span,
            "bias_mixing": condition.bias_basis.mixing,
            "spread_mixing": condition.spread_basis.mixing,
        }

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        bias, log_spread = curves(p, target, space, "bias", "spread")
        error = response - target - drift(p, target, space) - bias
        return space.log_bell(error, p["memory_sd"] * jnp.exp(log_spread))


def curves(p: Values, target: Array, space: Space, *names: str) -> Array:
    """Gives each named curve at the targets, from the parameter NAME_curve and the constant NAME_mixing."""
    weights = jnp.stack([p[f"{name}_mixing"] @ p[f"{name}_curve"] for name in names])
    return jnp.tensordot(weights, jnp.stack(terms(space.circular, p["span"], target, cos)), 1)
