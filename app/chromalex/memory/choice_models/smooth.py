"""The smooth description of the bias in choices, which is the yardstick for the categories."""

from dataclasses import dataclass

import numpy as np

from chromalex.memory.choice_models.drift import Drift
from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.models.smooth import curves
from chromalex.memory.traced import Array, Space


@dataclass(frozen=True)
class Smooth(Drift):
    """Both the sensitivity and the bias are smooth curves of hue, with no theory behind them."""

    name = "smooth"
    title = "Smooth curve"

    def parameters(self, condition: Condition) -> list[Parameter]:
        flat, most = np.zeros(len(condition.bias_basis)), 3 * condition.spread
        curve = Parameter("bias_curve", -most, most, flat, scale=condition.spread, reported=False)
        return [*super().parameters(condition), curve]

    def constants(self, condition: Condition) -> Values:
        return {**super().constants(condition), "bias_mixing": condition.bias_basis.mixing}

    def bias(self, p: Values, target: Array, space: Space) -> Array:
        return super().bias(p, target, space) + curves(p, target, space, "bias")[0]
