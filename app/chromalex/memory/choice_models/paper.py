"""The models of choices in Cibelli et al. (2016), which have one sensitivity for every hue, and no drift."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from chromalex.memory.choice_models.adjustment import categories_of, category_bias
from chromalex.memory.choice_models.base import ChoiceModel, span_of
from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN, HueCategories
from chromalex.memory.models.adjustment import category_constants
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.traced import Array, Space, jnp

# The likelihood has corners and can have several peaks, so these memory SDs are all starts. In spans.
_STARTS = np.array([0.001, 0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.4, 1, 10])


@dataclass(frozen=True)
class PaperModel(ChoiceModel):
    """The hue that is more like the mean reconstruction is the likelier choice (Eq 16)."""

    citation = "Cibelli, Xu, Austerweil, Griffiths and Regier (2016)"
    needs_categories = True

    name: str = field(default="all", compare=False)
    title: str = field(default="All categories", compare=False)
    only: int | None = field(default=None, compare=False)
    swapped: bool = field(default=False, compare=False)

    def parameters(self, condition: Condition) -> list[Parameter]:
        low, high = span_of(condition) * _STARTS[[0, -1]]
        return [*super().parameters(condition), Parameter("memory_sd", low, high, low, "length", 10 * low)]

    def categories(self, condition: Condition) -> HueCategories:
        categories = categories_of(condition, self.swapped)
        return categories if self.only is None else categories.only(self.only)

    def constants(self, condition: Condition) -> Values:
        return category_constants(self.categories(condition))

    def starts(self, condition: Condition) -> list[Values]:
        return [{"memory_sd": sd} for sd in span_of(condition) * _STARTS]

    def subject_starts(self, condition: Condition) -> list[Values]:
        return self.starts(condition)[::3]

    def log_odds(self, p: Values, pairs: Values, space: Space) -> Array:
        step, bias = pairs["step"], category_bias(p, p["memory_sd"], pairs["target"], space)
        apart = step - bias - space.circular * TURN * jnp.round((step - bias) / TURN)
        return p["similarity_scale"] * (jnp.abs(apart) - jnp.abs(bias))


def paper_models(names: Sequence[str], swapped: bool) -> list[ChoiceModel]:
    """Gives each category alone, all of them, and if there are any the other group's."""
    alone = [PaperModel(f"only {name}", f"Only {name}", index) for index, name in enumerate(names)]
    others = PaperModel("swapped", "The other group's categories", swapped=True)
    return [*alone * (len(names) > 1), *[PaperModel()] * bool(names), *[others] * swapped]
