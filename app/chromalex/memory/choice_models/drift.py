"""The baseline of every claim about bias in choices."""

from dataclasses import dataclass, field

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.choice_condition import AT_THE_PAIR, ChoiceCondition
from chromalex.memory.choice_models.base import ChoiceModel, as_choices
from chromalex.memory.condition import Condition
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.models.drift import drift_coefficients, drift_parameters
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
        flat = np.zeros(len(pairs.sensitivity_bases[self.place]))
        return [
            *super().parameters(pairs),
            *[Parameter("step_exponent", -1, 3, 1.0)] * (pairs.steps_vary and pairs.waves > 0),
            *drift_parameters(pairs) * pairs.shows_drift,
            Parameter("sensitivity_curve", -1, 1, flat, reported=False),
        ]

    def columns(self, condition: ChoiceCondition, target: Floats, step: Floats) -> dict[str, Floats]:
        return super().columns(condition, target, step) | {
            "log_step": np.log(np.where(step == 0, 1, np.abs(step) / condition.typical_step)),
            "sensitivity": condition.sensitivity_bases[self.place].at(target + self.place * step),
            "drift": condition.drift_at(target)[:, : None if condition.shows_drift else 0],
        }

    def bias(self, p: Values, pairs: Values, space: Space) -> Array:
        """Gives the mean error of memory at each target."""
        if not pairs["drift"].shape[1]:
            return 0.0
        return pairs["drift"] @ jnp.stack(drift_coefficients(p, space.circular))

    def log_odds(self, p: Values, pairs: Values, space: Space) -> Array:
        by_step = (p.get("step_exponent", 1) - 1) * pairs["log_step"]
        scale = p["similarity_scale"] * jnp.exp(pairs["sensitivity"] @ p["sensitivity_curve"] + by_step)
        return scale * (jnp.abs(pairs["step"]) - 2 * jnp.sign(pairs["step"]) * self.bias(p, pairs, space))
