"""The signal discrimination model."""

from dataclasses import dataclass

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Model, Parameter, Values
from chromalex.memory.traced import Array, Space, jnp, special

# Gauss-Legendre nodes over half the circle, crowded toward 0 so that the narrowest peak is resolved.
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(160)
_ERRORS = np.pi * ((_NODES + 1) / 2) ** 3
_LOG_WIDTHS = np.log(3 * np.pi * ((_NODES + 1) / 2) ** 2 * _NODE_WEIGHTS)
_USUAL_STRENGTH = 6.0


@dataclass(frozen=True)
class SignalDiscrimination(Model):
    """The target activates the colors near it, and a response is the most active color after Gumbel noise."""

    name = "sdm"
    title = "Signal discrimination"
    citation = "Oberauer (2023)"
    spaces = ("circle",)
    needs_targets = False

    def parameters(self, condition: Condition) -> list[Parameter]:
        # The peak's precision is its activation times κ.
        kappa = min(max(condition.spread**-2 / _USUAL_STRENGTH, 3.0), 1e5)
        strength = _USUAL_STRENGTH * np.sqrt(TURN / kappa) * min(1, 0.3 / condition.spread)
        # Errors that are von Mises send κ toward 0 and c up without end, so that c stops on its bound.
        return [Parameter("c", 1e-3, 1e3, strength), Parameter("kappa", 1e-3, 1e5, kappa)]

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        def activation(error: Array) -> Array:
            return p["c"] * jnp.sqrt(p["kappa"] / TURN) * jnp.exp(p["kappa"] * space.closeness(error))

        return activation(response - target) - special.logsumexp(activation(_ERRORS) + _LOG_WIDTHS)
