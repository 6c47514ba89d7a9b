"""Sorts 2AFC answers into groups, conditions and the means that are plotted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from chromalex.arrays import Floats, Ints
from chromalex.color.munsell import format_hue
from chromalex.errors import InputError
from chromalex.memory.axis import Axis
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.category_sources import CategoriesLike
from chromalex.memory.comparison import Comparison
from chromalex.memory.data import Choices
from chromalex.memory.discrimination import Panel, classify_pairs
from chromalex.memory.estimation import Design
from chromalex.memory.geometry import HueCategories
from chromalex.memory.models.choice import FEW_PAIRS, ChoiceLikelihood
from chromalex.memory.models.old import models_for
from chromalex.memory.statistics import Means, summarize, sums
from chromalex.memory.stimuli import listed

MeansBy = Literal["class", "pair", "condition"]

_MOST_MEANS = 200


@dataclass(kw_only=True)
class ChoiceComparison(Comparison[ChoiceLikelihood]):
    """The rows of a comparison of choices are right or wrong answers, and each belongs to a labeled mean."""

    labels: list[str]
    mean_index: Ints
    observed: Means

    @property
    def names(self) -> dict[str, Any]:
        return {"group": self.group, "condition": self.condition}

    def panel(self, name: str) -> Panel:
        """What range matching needs of the named model."""
        model = self.models[name]
        keys, member = np.unique(model.pair_index * _MOST_MEANS + self.mean_index, return_inverse=True)
        (pair, mean_index), weight = np.divmod(keys, _MOST_MEANS), sums(member, self.design.weight)
        return Panel(
            model.categories, model.target[pair], model.step[pair], mean_index, self.observed.mean, weight
        )


def categories_of_groups(
    choices: Choices, groups: list[str], shared: CategoriesLike | None, own: Mapping[str, CategoriesLike]
) -> dict[str, tuple[str, CategoriesLike]]:
    """For each group, the name of the argument that holds its categories, and that argument."""
    known, found = sorted(choices.frame["group"].unique()), {}
    if not isinstance(own, Mapping):
        raise InputError("group_categories: give a dictionary from each group's name to its categories.")
    if unknown := [name for name in own if name not in known]:
        raise InputError(f"group_categories: there is no group {listed(unknown)}, only {listed(known)}.")
    for name in groups:
        if (given := own.get(name, shared)) is None:
            raise InputError(
                f"categories: the group {name!r} has none. Give `categories` or `group_categories`."
            )
        found[name] = f"group_categories.{name}" if name in own else "categories", given
    return found


def choice_comparison(
    rows: pd.DataFrame,
    named: NamedCategories,
    swapped: HueCategories | None,
    axis: Axis,
    span: float,
    means_by: MeansBy,
    counted: bool,
) -> ChoiceComparison:
    """The models of one group's `rows`. `counted` says whether the numbers of trials are known."""
    # Each row becomes its wrong answers and its right ones, so that trials and proportions are treated alike.
    weight: Floats = np.column_stack([1 - rows["correct"], rows["correct"]]).ravel()
    answers = rows.loc[rows.index.repeat(2)].assign(correct=np.tile([False, True], len(rows)))
    answers["weight"] = weight * (answers["trials"] if counted else 1)
    answers = answers[answers["weight"] > 0].sort_values(["target", "distractor"])
    pair, pairs = pd.factorize((answers["target"] + 1j * answers["distractor"]).to_numpy())
    subject, subjects = pd.factorize(answers["subject"])
    correct, design = answers["correct"].to_numpy(), Design(subject, answers["weight"].to_numpy())

    target, distractor = axis.place(pairs.real, axis.space), axis.place(pairs.imag, axis.space)
    step = axis.geometry.difference(distractor, target)
    models = {
        name: ChoiceLikelihood(categories, target, step, pair, correct, span, parameters)
        for name, categories, parameters in models_for(
            "choice", named.names, named.categories, swapped=swapped
        )
    }

    if means_by == "class":
        classes, index = np.unique(classify_pairs(named.categories, target, distractor), return_inverse=True)
        labels, mean_index = classes.tolist(), index[pair]
    elif means_by == "condition":
        labels = rows["condition"].unique().tolist()
        mean_index = pd.Index(labels).get_indexer(pd.Index(answers["condition"]))
    else:
        text = format_hue if axis.space.kind == "munsell" else lambda value: f"{value * axis.unit:.6g}"
        labels = [f"{text(each.real)} vs {text(each.imag)}" for each in pairs[: _MOST_MEANS + 1]]
        mean_index = pair
    if len(labels) > _MOST_MEANS:
        raise InputError(f"means_by: that is over {_MOST_MEANS} means. Use `class`.")
    observed = summarize(mean_index, correct.astype(float), design.weight, design.clusters)
    if design.clusters is None and not counted:
        observed.se[:] = np.nan
    return ChoiceComparison(
        group=rows["group"].iloc[0],
        condition="all" if means_by == "condition" else rows["condition"].iloc[0],
        subjects=subjects.tolist(),
        design=design,
        models=models,
        cost=(2 * len(answers) + 100 * len(pairs) * (len(pairs) <= FEW_PAIRS)) * len(models),
        labels=labels,
        mean_index=mean_index,
        observed=observed,
    )
