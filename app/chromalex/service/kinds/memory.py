"""Color memory: the model, its fits and the 2016 paper."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from chromalex import memory
from chromalex.color.spaces import Projection
from chromalex.io import observations
from chromalex.memory.category_settings import CategorySettings
from chromalex.memory.category_sources import Categories
from chromalex.memory.data import Choices, Ratings, Trials
from chromalex.memory.selection import MOST_COMPARISONS
from chromalex.memory.stimuli import in_field
from chromalex.naming.data import Naming
from chromalex.papers import cibelli
from chromalex.schema import Name
from chromalex.service.kind import Kind
from chromalex.service.kinds.data import stored_choices
from chromalex.service.projections import is_projection
from chromalex.service.store.library import Library

_SOURCES = ("ratings", "naming", "prototypes", "typed", "preset")


class CategorySource(CategorySettings):
    """Give exactly one of `ratings`, `naming`, `prototypes`, `typed` and `preset`."""

    ratings: Name | None = None
    """The id of a dataset of goodness ratings."""
    naming: Name | None = None
    """The id of a dataset of naming counts."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        given = [source for source in _SOURCES if getattr(self, source) is not None]
        if len(given) != 1:
            raise ValueError(f"give exactly one of {', '.join(_SOURCES)}.")
        self.check_for(given[0])
        return self

    def resolve(self, library: Library, field: str) -> Categories:
        settings = self.model_dump(exclude=set(_SOURCES))
        with in_field(field):
            if self.ratings:
                return Categories(Ratings.of(library.dataset(self.ratings, observations.Ratings)), **settings)
            if self.naming:
                return Categories(
                    Naming.of(library.dataset(self.naming, observations.NamingCounts)), **settings
                )
        return Categories(self.preset or self.prototypes or self.typed or [], **settings)


def _categories(library: Library, *, categories: CategorySource | None = None) -> Categories | None:
    """Finds the categories of a fit.

    Args:
        categories: None are chosen for you. In `fit-choices`, they are for every group that
            `group_categories` does not name.
    """
    return categories.resolve(library, "categories") if categories else None


def _group_categories(
    library: Library,
    *,
    group_categories: Annotated[dict[Name, CategorySource], Field(max_length=MOST_COMPARISONS)] = {},  # noqa: B006
) -> dict[str, Categories]:
    """Finds each group's categories.

    Args:
        group_categories: Each group's own. Two groups with different ones are asked whose explain their
            bias.
    """
    return {
        name: each.resolve(library, f"group_categories.{name}") for name, each in group_categories.items()
    }


def projected_choices(library: Library, *, dataset: Name) -> Choices:
    """Finds uploaded choices, and the space of those that an experiment projected.

    Args:
        dataset: The id of uploaded 2AFC choices.
    """
    choices = stored_choices(library, dataset=dataset)
    if is_projection(dataset, choices, library.experiments):
        choices.space = Projection()
    return choices


def _study1_trials(library: Library) -> Trials | None:
    return Trials.of(library.study1().reconstructions) if library.has_source("cibelli") else None


ANALYSES = (
    Kind("presets", memory.list_presets, "GET /presets"),
    Kind("models", memory.list_models, "GET /models"),
    Kind("reconstruct", memory.reconstruct, "POST /reconstruct"),
    Kind("simulate-2afc", memory.simulate_2afc, "POST /simulate-2afc"),
    Kind("fit", memory.fit, categories=_categories, group_categories=_group_categories),
    Kind(
        "fit-choices",
        memory.fit_choices,
        choices=projected_choices,
        categories=_categories,
        group_categories=_group_categories,
    ),
    Kind("fit-example", memory.fit_example, "GET /fit-example"),
    Kind("cibelli-1", cibelli.study1, "GET /studies/cibelli-1", trials=_study1_trials),
    Kind("cibelli-1-findings", cibelli.study1_findings, "GET /studies/cibelli-1-findings"),
    Kind("cibelli-2", cibelli.study2, "GET /studies/cibelli-2"),
    Kind("cibelli-3", cibelli.study3, "GET /studies/cibelli-3"),
)
