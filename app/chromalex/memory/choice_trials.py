"""Sorts 2AFC answers into groups, conditions and the means that are plotted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from chromalex.arrays import Floats, Ints
from chromalex.color.munsell import format_hue
from chromalex.errors import InputError
from chromalex.memory.axis import Axis
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.choice_condition import ChoiceCondition
from chromalex.memory.choice_models.base import ChoiceLikelihood, ChoiceModel
from chromalex.memory.choice_models.paper import PaperModel
from chromalex.memory.condition import Ruler
from chromalex.memory.design import Design
from chromalex.memory.discrimination import Panel, classify_pairs
from chromalex.memory.fitter.comparison import Comparison
from chromalex.memory.geometry import HueCategories
from chromalex.memory.statistics import Means, bins, summarize, sums

MeansBy = Literal["class", "pair", "condition"]

_MOST_MEANS = 200
_MOST_STEP_SIZES = 6


@dataclass(kw_only=True)
class ChoiceComparison(Comparison[ChoiceLikelihood]):
    """The rows of a comparison of choices are right or wrong answers, and each belongs to a labeled mean."""

    answers: ChoiceCondition
    labels: list[str]
    observed: Means

    @property
    def trials(self) -> ChoiceCondition:
        return self.answers

    def add_models(self, models: Mapping[str, ChoiceModel], shown: bool) -> None:
        """Adds those that it lacks, for the tables or else only for the findings."""
        new = {name: model for name, model in models.items() if name not in self.likelihoods}
        self.likelihoods |= {name: ChoiceLikelihood(model, self.trials) for name, model in new.items()}
        self.shown += list(new) * shown

    def panel(self, name: str) -> Panel:
        """What range matching needs of the named model."""
        model, trials = self.likelihoods[name].model, self.trials
        categories = model.categories(trials) if isinstance(model, PaperModel) else trials.categories.only()
        keys = pd.factorize(trials.target + 1j * trials.step)[0] * _MOST_MEANS + trials.mean_index
        _, first, member = np.unique(keys, return_index=True, return_inverse=True)
        pairs = trials.target[first], trials.step[first], trials.mean_index[first]
        return Panel(categories, *pairs, self.observed.mean, sums(member, trials.design.weight))


def choice_comparison(
    rows: pd.DataFrame,
    named: NamedCategories,
    swapped: HueCategories | None,
    axis: Axis,
    ruler: Ruler,
    folds: "pd.Series[int]",
    seed: int,
    means_by: MeansBy,
) -> ChoiceComparison:
    """One group's `rows`, with no models yet. `folds` has each subject's."""
    counted = bool(rows["trials"].notna().all())
    pair, pairs = pd.factorize((rows["target"] + 1j * rows["distractor"]).to_numpy(), sort=True)
    target, distractor = axis.place(pairs.real, axis.space), axis.place(pairs.imag, axis.space)
    mean_index: Ints
    if means_by == "condition":
        mean_index, names = pd.factorize(rows["condition"])
        labels = names.tolist()
    elif means_by == "pair":
        text = format_hue if axis.space.kind == "munsell" else lambda value: f"{value * axis.unit:.6g}"
        labels = [f"{text(each.real)} vs {text(each.imag)}" for each in pairs[: _MOST_MEANS + 1]]
        mean_index = pair
    else:
        labels, index = _classes(named, target, distractor, axis)
        mean_index = index[pair]
    if len(labels) > _MOST_MEANS:
        raise InputError(f"means_by: that is over {_MOST_MEANS} means. Use `class`.")

    # A subject's answers to a pair become the wrong ones and the right ones, be they trials or proportions.
    subject, subjects = pd.factorize(rows["subject"])
    keys = (pair * len(subjects) + subject) * _MOST_MEANS + mean_index
    _, first, member = np.unique(keys, return_index=True, return_inverse=True)
    trials, right = rows["trials"].to_numpy(float) if counted else 1.0, rows["correct"].to_numpy(float)
    weight = np.column_stack([sums(member, trials * share) for share in (1 - right, right)])
    kept, correct = np.nonzero(weight > 0)
    row = first[kept]

    design = Design(subject[row], weight[kept, correct], folds[subjects].to_numpy(), (seed,))
    answers = ChoiceCondition(
        ruler,
        design,
        ruler.place(target)[pair[row]],
        correct.astype(float),
        ruler.place(distractor)[pair[row], None],
        ruler.place_categories(named.categories),
        mean_index[row],
        ruler.place_categories(swapped) if swapped else None,
    )
    observed = summarize(answers.mean_index, answers.response, design.weight, design.clusters)
    if design.clusters is None and not counted:
        observed.se[:] = np.nan
    return ChoiceComparison(
        group=rows["group"].iloc[0],
        condition="all" if means_by == "condition" else rows["condition"].iloc[0],
        subjects=subjects.tolist(),
        likelihoods={},
        shown=[],
        named=named,
        rival_categories=bool(swapped),
        answers=answers,
        labels=labels,
        observed=observed,
    )


def _classes(
    named: NamedCategories, target: Floats, distractor: Floats, axis: Axis
) -> tuple[list[str], Ints]:
    """Gives the labels and each pair's: its class among the categories or, with none, its step's size."""
    if named.names:
        classes, index = np.unique(classify_pairs(named.categories, target, distractor), return_inverse=True)
        return classes.tolist(), index
    size = axis.unit * np.abs(axis.geometry.difference(distractor, target))
    run = bins((size / (size.max() or 1)).round(3), _MOST_STEP_SIZES)
    ends = pd.Series(size).groupby(run).agg(["min", "max"]).to_numpy()
    return [" to ".join(dict.fromkeys(f"{end:.4g}" for end in each)) + " apart" for each in ends], run
