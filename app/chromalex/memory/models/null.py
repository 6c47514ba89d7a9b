"""The null model."""

from dataclasses import dataclass

from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Model, Parameter, Values, memory_sd
from chromalex.memory.traced import Array, Space


@dataclass(frozen=True)
class Null(Model):
    """Responses scatter about the target, with no bias. With guesses and swaps it is the standard mixture."""

    name = "null"
    title = "Null"
    citation = "Zhang and Luck (2008); Bays, Catalao and Husain (2009)"
    needs_targets = False

    def parameters(self, condition: Condition) -> list[Parameter]:
        return [memory_sd(condition)]

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        return space.log_bell(response - target, p["memory_sd"])
