"""The models of Cibelli et al. (2016), which have no drift: each category alone, and all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from chromalex.memory.condition import Condition
from chromalex.memory.geometry import HueCategories
from chromalex.memory.models.adjustment import (
    Named,
    category_constants,
    category_terms,
    category_weight,
    log_posterior,
)
from chromalex.memory.models.base import Model, Parameter, Values, memory_sd
from chromalex.memory.traced import Array, Space, jnp

Form = Literal["mixture", "paper"]


@dataclass(frozen=True)
class PaperModel(Named):
    """A response is drawn from Eq 11's mixture, or from the single Gaussian behind the paper's Table 1."""

    name: str = field(default="all", compare=False)
    title: str = field(default="All categories", compare=False)
    only: int | None = field(default=None, compare=False)
    form: Form = "mixture"

    def parameters(self, condition: Condition) -> list[Parameter]:
        weight = category_weight(condition, self.categories(condition)) if self.weighted else []
        return [memory_sd(condition), *weight]

    def categories(self, condition: Condition) -> HueCategories:
        return condition.categories if self.only is None else condition.categories.only(self.only)

    def constants(self, condition: Condition) -> Values:
        return category_constants(self.categories(condition))

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        if self.form == "mixture":
            return log_posterior(p, response, target, space)
        prototype, category, log_share = category_terms(p, target, space)
        share, variance = jnp.exp(log_share), 1 / (p["memory_sd"] ** -2 + category)
        bias = (share * category * variance * (prototype - target)).sum(axis=0)
        return space.log_bell(response - target - bias, jnp.sqrt((share**2 * variance).sum(axis=0)))


def paper_models(names: Sequence[str], weighted: bool, form: Form) -> list[Model]:
    """Gives the paper's models of the named categories. The single ones have the weight if it is fitted."""
    alone = [
        PaperModel(weighted, f"only {name}", f"Only {name}", index, form)
        for index, name in enumerate(names)
        if len(names) > 1
    ]
    together = [PaperModel(False, form=form), PaperModel(True, "all weighted", "All, weighted", form=form)]
    return [*alone, *together[: 1 + weighted]] if names else []
