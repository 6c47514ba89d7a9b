"""The models that a fit compares. Their likelihoods are in the modules of this package."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from chromalex.memory.geometry import HueCategories


@dataclass(frozen=True)
class Model:
    """A model says which categories bias memory, and which parameters are fitted in each task.

    A model with no parameters for a task is not fitted to it. With `each`, it is fitted once for each
    category.
    """

    name: str
    categories: Literal["none", "each", "all", "swapped"]
    reconstruction: tuple[str, ...] = ()
    choice: tuple[str, ...] = ()


_PLAIN = ("memory_precision", "lapse")
_WEIGHTED = ("memory_precision", "category_weight", "lapse")
_CHOICE = ("similarity_scale", "memory_sd")

# The first is the baseline against which the gains of the others are measured.
MODELS = (
    Model("null", "none", reconstruction=_PLAIN, choice=("similarity_scale",)),
    Model("only {category}", "each", reconstruction=_WEIGHTED, choice=_CHOICE),
    Model("all", "all", reconstruction=_PLAIN, choice=_CHOICE),
    Model("all weighted", "all", reconstruction=_WEIGHTED),
    Model("swapped", "swapped", choice=_CHOICE),
)


def models_for(
    task: Literal["reconstruction", "choice"],
    names: Sequence[str],
    categories: HueCategories,
    fixed: Collection[str] = (),
    swapped: HueCategories | None = None,
) -> Iterator[tuple[str, HueCategories, tuple[str, ...]]]:
    """Yields the name, the categories and the free parameters of each model that applies.

    `fixed` parameters are not fitted, and a model that then repeats an earlier one is left out. `swapped` are
    the other group's categories.
    """
    subsets: dict[str, dict[str, HueCategories]] = {
        "none": {"": categories.only()},
        "each": {name: categories.only(index) for index, name in enumerate(names) if len(names) > 1},
        "all": {"": categories} if names else {},
        "swapped": {"": swapped} if swapped else {},
    }
    seen = set()
    for model in MODELS:
        free = tuple(name for name in getattr(model, task) if name not in fixed)
        if free and (model.categories, free) not in seen:
            seen.add((model.categories, free))
            for name, subset in subsets[model.categories].items():
                yield model.name.format(category=name), subset, free
