"""The variable-precision model."""

from dataclasses import dataclass, replace

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Model, Parameter, Values, memory_sd
from chromalex.memory.traced import Array, Space, jax, jnp, special

_NODES = np.linspace(-1, 1, 40)
_NEWTON_STEPS = 2


@dataclass(frozen=True)
class VariablePrecision(Model):
    """The precision of memory varies from trial to trial, with a gamma distribution."""

    name = "variable-precision"
    title = "Variable precision"
    citation = "van den Berg, Shin, Chou, George and Ma (2012)"
    needs_targets = False

    def parameters(self, condition: Condition) -> list[Parameter]:
        if not condition.circular:
            return [memory_sd(condition, "t_scale"), Parameter("degrees_of_freedom", 0.5, 1e3, 6.0)]
        precision = min(condition.spread**-2, 1e6)
        j_bar = Parameter("j_bar", 1e-2, 1e6, precision)
        return [j_bar, replace(j_bar, name="tau", start=precision / 3)]

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        closeness = space.closeness(response - target)
        if not space.circular:  # normal curves whose precision is gamma make up Student's t
            shape, variance = p["degrees_of_freedom"] / 2, p["t_scale"] ** 2
            area = (
                special.gammaln(shape) - special.gammaln(shape + 0.5) + space.log_area(1 / (shape * variance))
            )
            return -(shape + 0.5) * jnp.log1p(-closeness / (shape * variance)) - area
        information, log_share = _gamma_nodes(p["j_bar"], p["tau"])
        kappa = _concentration(information)
        height = jnp.exp(log_share - space.log_area(kappa))
        return jnp.log((height * jnp.exp(kappa * closeness[..., None])).sum(axis=-1) + 1e-300)


def _gamma_nodes(mean: Array, scale: Array) -> tuple[Array, Array]:
    """Gives values of a gamma variable and the logs of their shares.

    They are even in its log near the top, and spread out below, where a small shape has a long tail.
    """
    shape = mean / scale
    width, place = jax.lax.rsqrt(shape + 1), 7 * _NODES - 2
    tail = 0.02 * (1 + 1 / shape) * jnp.exp(-0.6 * place)
    log_ratio = jnp.log1p(1 / shape) + width * (place - tail)
    log_share = shape * (log_ratio - jnp.expm1(log_ratio)) + jnp.log1p(0.6 * tail)
    return mean * jnp.exp(log_ratio) + 1e-12, jax.nn.log_softmax(log_share)


def _concentration(information: Array) -> Array:
    """Gives the κ of the von Mises with that Fisher information, which is κ·I₁(κ) / I₀(κ)."""
    kappa = jnp.sqrt(information * (information + 1 + 1 / (1 + information)))
    for _ in range(_NEWTON_STEPS):
        resultant = special.i1e(kappa) / special.i0e(kappa)
        kappa -= (kappa * resultant - information) / jnp.maximum(kappa * (1 - resultant**2), 1e-9)
    return kappa
