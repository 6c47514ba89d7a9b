"""Learned categories, with responses at the posterior mean of a noisy trace."""

from dataclasses import dataclass

from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.models.grid import motor_sd
from chromalex.memory.models.learned import Learned
from chromalex.memory.models.noisy_trace import trace_constants
from chromalex.memory.models.posterior_mean import log_posterior_mean
from chromalex.memory.traced import Array, Space


@dataclass(frozen=True)
class LearnedMean(Learned):
    """A response is the posterior mean given a noisy trace, under categories fitted to the trials."""

    name = "learned-mean"
    title = "Learned categories, posterior mean"

    def category_parameters(self, condition: Condition) -> list[Parameter]:
        return [*super().category_parameters(condition), motor_sd(condition)]

    def constants(self, condition: Condition) -> Values:
        return {**super().constants(condition), **trace_constants(condition)}

    def log_adjusted(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        return log_posterior_mean(p, response, target, space)
