"""What the models share whose categories come from the trials."""

from dataclasses import dataclass, replace

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Model, Parameter


@dataclass(frozen=True)
class Growing(Model):
    """A growing model starts with no categories, and the fitter adds them through `larger`."""

    grows = True

    size: int = 0
    """This is the number of categories."""

    def prototypes(self, condition: Condition) -> Parameter:
        """Declares the prototypes. On the circle they have room to pass 0, and on a line to pass the ends."""
        length = TURN if condition.circular else 1.0
        start = evenly(condition, self.size).clip(-length, 2 * length)
        return Parameter("prototype", -length, 2 * length, start, "position", scale=length / 40)


def evenly(condition: Condition, count: int, phase: float = 0.5) -> Floats:
    """Gives so many positions, one in each equal part of the targets' reach, at that share of its part."""
    low, high = condition.reach
    return low + (high - low) * (np.arange(count) + phase) / max(count, 1)


def with_every_parameter(model: Model) -> Model:
    """Gives the model or, if it grows, one that has the parameters of its categories."""
    return replace(model, size=2) if isinstance(model, Growing) else model
