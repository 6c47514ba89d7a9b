"""The categories of each group of subjects, for reconstruction and 2AFC alike."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from chromalex.errors import InputError
from chromalex.memory.axis import Axis
from chromalex.memory.category_fits import CategoryCurves, NamedCategories
from chromalex.memory.category_sources import CategoriesLike
from chromalex.memory.stimuli import CategoryView, listed
from chromalex.schema import Record
from chromalex.tables import frame


class GroupCategories(Record):
    """These are one group's categories."""

    group: str
    categories: list[CategoryView]
    category_curves: CategoryCurves


def categories_of_groups(
    known: Iterable[str],
    groups: Iterable[str],
    shared: CategoriesLike | None,
    own: Mapping[str, CategoriesLike],
) -> dict[str, tuple[str, CategoriesLike]]:
    """For each of the `groups` that has any, the name of the argument that holds its categories, and that."""
    if not isinstance(own, Mapping):
        raise InputError("group_categories: give a dictionary from each group's name to its categories.")
    if unknown := [name for name in own if name not in {*known}]:
        raise InputError(
            f"group_categories: there is no group {listed(unknown)}, only {listed(sorted(known))}."
        )
    return {
        name: (f"group_categories.{name}" if name in own else "categories", given)
        for name in groups
        if (given := own.get(name, shared)) is not None
    }


def rivals(named: Mapping[str, NamedCategories], groups: int) -> dict[str, NamedCategories]:
    """Gives each of two groups the other's categories, unless they are the same."""
    if not groups == len(named) == 2:
        return {}
    first, second = (
        np.array([own.mean, own.sd, own.log_height - own.log_height.max()])[:, np.argsort(own.mean)]
        for own in (each.categories for each in named.values())
    )
    same = first.shape == second.shape and np.allclose(first, second, atol=1e-9)
    return {} if same else dict(zip(named, reversed(list(named.values())), strict=True))


def view_groups(
    named: Mapping[str, NamedCategories], axis: Axis, domain: tuple[float, float]
) -> list[GroupCategories]:
    """Describes each group's categories for a result."""
    return [
        GroupCategories(group=name, categories=each.view(axis), category_curves=each.curves(axis, domain))
        for name, each in named.items()
    ]


def group_table(groups: Iterable[GroupCategories]) -> pd.DataFrame:
    """Gives a row for each category of each group."""
    return frame({"group": each.group} | dict(category) for each in groups for category in each.categories)
