"""The bias that needs no categories, which is the baseline of every claim about hue."""

from dataclasses import dataclass

from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Model, Parameter, Values, memory_sd
from chromalex.memory.traced import Array, Space, cos
from chromalex.memory.waves import terms

# In the order of their terms.
_COEFFICIENTS = {True: ("rotation", "drift_cos", "drift_sin"), False: ("offset", "slope")}


@dataclass(frozen=True)
class Drift(Model):
    """Responses are rotated and drawn toward one hue, or on a line shifted and drawn toward the middle."""

    name = "drift"
    title = "Drift"

    def parameters(self, condition: Condition) -> list[Parameter]:
        return [memory_sd(condition), *drift_parameters(condition)]

    def constants(self, condition: Condition) -> Values:
        return {"span": condition.span}

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        return space.log_bell(response - target - drift(p, target, space), p["memory_sd"])


def drift_parameters(condition: Condition) -> list[Parameter]:
    """Declares the coefficients of `drift`, which also needs the constant `span`."""
    most = 4.0 if condition.circular else 100 * max(condition.spread, 1)
    return [
        Parameter(name, -most, most, 0.0, None if name == "slope" else "length", condition.spread)
        for name in _COEFFICIENTS[condition.circular]
    ]


def drift_coefficients(p: Values, circular: bool) -> list[Array]:
    """Gives the weights of the first terms of a curve."""
    return [p[name] for name in _COEFFICIENTS[circular]]


def drift(p: Values, target: Array, space: Space) -> Array:
    """Gives the drift at each target."""
    waves = terms(space.circular, p["span"], target, cos)
    return sum(each * wave for each, wave in zip(drift_coefficients(p, space.circular), waves, strict=False))
