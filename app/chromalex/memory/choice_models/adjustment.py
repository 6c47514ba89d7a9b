"""The category adjustment model of choices, on top of the baseline."""

from dataclasses import dataclass, field

from chromalex.memory.choice_condition import memory_sd_at
from chromalex.memory.choice_models.base import as_choices
from chromalex.memory.choice_models.drift import Drift
from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN, HueCategories, mean_over_resultant
from chromalex.memory.models.adjustment import category_constants, category_terms, category_weight
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.traced import Array, Space, cos, jnp


@dataclass(frozen=True)
class Named(Drift):
    """Sensitivity is a smooth curve of hue, and memory drifts and is drawn to the prototypes (Eq 12)."""

    citation = "Cibelli, Xu, Austerweil, Griffiths and Regier (2016)"
    needs_categories = True

    name: str = field(default="named", compare=False)
    title: str = field(default="Named categories", compare=False)
    swapped: bool = field(default=False, compare=False)

    def parameters(self, condition: Condition) -> list[Parameter]:
        weight = category_weight(condition, categories_of(condition, self.swapped))
        return [*super().parameters(condition), *weight]

    def constants(self, condition: Condition) -> Values:
        return category_constants(categories_of(condition, self.swapped))

    def bias(self, p: Values, pairs: Values, space: Space) -> Array:
        memory_sd = memory_sd_at(jnp.maximum(p["similarity_scale"], 1e-9))
        return super().bias(p, pairs, space) + category_bias(p, memory_sd, pairs["target"], space)


def categories_of(condition: Condition, swapped: bool) -> HueCategories:
    """Gives the group's own categories, or the other group's."""
    return (as_choices(condition).swapped if swapped else None) or condition.categories


def category_bias(p: Values, memory_sd: Array, target: Array, space: Space) -> Array:
    """Gives the mean of Eq 11's mixture, less the target."""
    (prototype, category, log_share), memory = category_terms(p, target, space), memory_sd**-2
    offset, share = prototype - target, jnp.exp(log_share)
    if not space.circular:
        return (share * category / (memory + category) * offset).sum(axis=0)
    along, across = memory + category * cos(offset), category * cos(offset - TURN / 4)
    resultant = jnp.sqrt(jnp.maximum(along**2 + across**2, 1e-60))
    weight = share * mean_over_resultant(resultant, jnp.take)
    return jnp.arctan2((weight * across).sum(axis=0), (weight * along).sum(axis=0))
