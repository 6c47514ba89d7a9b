"""The smooth description of the bias in choices, which is the yardstick for the categories."""

from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.choice_condition import ChoiceCondition
from chromalex.memory.choice_models.drift import Drift
from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Parameter, Values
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

    def columns(self, condition: ChoiceCondition, target: Floats, step: Floats) -> dict[str, Floats]:
        return super().columns(condition, target, step) | {"bias": condition.bias_basis.at(target)}

    def bias(self, p: Values, pairs: Values, space: Space) -> Array:
        return super().bias(p, pairs, space) + pairs["bias"] @ p["bias_curve"]
