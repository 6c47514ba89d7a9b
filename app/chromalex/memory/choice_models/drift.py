"""The baseline of every claim about bias in choices."""

from dataclasses import dataclass, field

import numpy as np

from chromalex.memory.choice_condition import AT_THE_PAIR
from chromalex.memory.choice_models.base import ChoiceModel, as_choices
from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.models.drift import drift, drift_parameters
from chromalex.memory.models.smooth import curves
from chromalex.memory.traced import Array, Space, jnp


@dataclass(frozen=True)
class Drift(ChoiceModel):
    """Sensitivity is a smooth curve of hue, and memory is shifted and drawn toward one hue or the middle.

    The subject chooses the hue that is nearer to a noisy memory. So a bias toward the distractor costs as
    much as a step that is shorter by twice the bias, and a bias away from it gains as much.
    """

    name = "drift"
    title = "Sensitivity and drift"

    place: float = field(default=AT_THE_PAIR, compare=False)
    """This is where the curve of sensitivity is read, as a share of the way to the distractor."""

    def parameters(self, condition: Condition) -> list[Parameter]:
        pairs = as_choices(condition)
        flat = np.zeros(len(pairs.sensitivity_basis))
        return [
            *super().parameters(pairs),
            *[Parameter("step_exponent", -1, 3, 1.0)] * (pairs.steps_vary and pairs.waves > 0),
            *drift_parameters(pairs) * pairs.shows_drift,
            Parameter("sensitivity_curve", -1, 1, flat, reported=False),
        ]

    def constants(self, condition: Condition) -> Values:
        pairs = as_choices(condition)
        return {
            "span": pairs.span,
            "place": self.place,
            "typical_step": pairs.typical_step,
            "sensitivity_span": pairs.sensitivity_basis.span,
            "sensitivity_mixing": pairs.sensitivity_basis.mixing,
        } | {each.name: 0.0 for each in drift_parameters(pairs) if not pairs.shows_drift}

    def bias(self, p: Values, target: Array, space: Space) -> Array:
        """Gives the mean error of memory at each target."""
        return drift(p, target, space)

    def log_odds(self, p: Values, target: Array, step: Array, space: Space) -> Array:
        own, size = {**p, "span": p["sensitivity_span"]}, jnp.abs(step)
        (log_factor,) = curves(own, target + p["place"] * step, space, "sensitivity")
        if "step_exponent" in p:
            log_factor += (p["step_exponent"] - 1) * jnp.log(jnp.where(size > 0, size / p["typical_step"], 1))
        lead = size - 2 * jnp.sign(step) * self.bias(p, target, space)
        return p["similarity_scale"] * jnp.exp(log_factor) * lead
