"""The category adjustment model, with responses at the posterior mean of a noisy trace."""

from dataclasses import dataclass

from chromalex.memory.condition import Condition
from chromalex.memory.models.adjustment import Named, category_terms
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.models.drift import drift
from chromalex.memory.models.grid import motor_sd, points, read
from chromalex.memory.models.noisy_trace import log_reported, trace_constants
from chromalex.memory.traced import Array, Space, cos, jnp, special

_POINTS = 240


@dataclass(frozen=True)
class NamedMean(Named):
    """A response is the posterior mean given a noisy trace and its category, plus drift and motor noise."""

    name = "named-mean"
    title = "Named categories, posterior mean"
    citation = "Huttenlocher, Hedges and Duncan (1991); Cibelli, Xu, Austerweil, Griffiths and Regier (2016)"

    def parameters(self, condition: Condition) -> list[Parameter]:
        return [*super().parameters(condition), motor_sd(condition)]

    def constants(self, condition: Condition) -> Values:
        return {**super().constants(condition), **trace_constants(condition)}

    def starts(self, condition: Condition) -> list[Values]:
        # The noise can lie mostly in the trace or mostly in the response, and each is a peak of its own.
        spread = condition.spread
        return [
            *super().starts(condition),
            {"memory_sd": spread / 2, "motor_sd": spread, "category_weight": 4.0},
        ]

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        return log_posterior_mean(p, response - drift(p, target, space), target, space)


def log_posterior_mean(p: Values, response: Array, target: Array, space: Space) -> Array:
    """Gives the log density under this response rule. It reads what `log_posterior` does, and `motor_sd`."""
    if not space.circular:
        return log_reported(p, response, target, lambda trace: _pull(p, trace, space), space)
    pulls = _pull(p, points(_POINTS), space)
    return log_reported(p, response, target, lambda trace: read(pulls, trace), space)


def _pull(p: Values, trace: Array, space: Space) -> Array:
    """Gives the mean of Eq 11's mixture at each trace, less that trace."""
    (prototype, category, log_share), memory = category_terms(p, trace, space), p["memory_sd"] ** -2
    offset, share = prototype - trace, jnp.exp(log_share)
    if not space.circular:
        return (share * offset * category / (category + memory)).sum(axis=0)
    along, across = memory + category * cos(offset), category * cos(offset - jnp.pi / 2)
    resultant = jnp.sqrt(along**2 + across**2 + 1e-12)
    share = share * special.i1e(resultant) / (special.i0e(resultant) * resultant)
    return jnp.arctan2((share * across).sum(axis=0), (share * along).sum(axis=0))
