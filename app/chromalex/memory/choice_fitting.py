"""Fits the category adjustment model and its rivals to two-alternative forced choices."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.digest import data_sha256
from chromalex.errors import InputError
from chromalex.memory.category_fits import CategoryCurves
from chromalex.memory.category_sources import CategoriesLike, place_categories
from chromalex.memory.choice_trials import ChoiceComparison, MeansBy, categories_of_groups, choice_comparison
from chromalex.memory.comparison import (
    Confidence,
    Refits,
    fit_models,
    result_fields,
)
from chromalex.memory.comparison_result import ComparisonResult, PooledFit
from chromalex.memory.data import Choices
from chromalex.memory.discrimination import PAPER_GRID, fit_range_matched
from chromalex.memory.selection import Conditions, check_size, in_conditions, in_order_met
from chromalex.memory.statistics import cell_means
from chromalex.memory.stimuli import CategoryView, HueRange, defined
from chromalex.running import working
from chromalex.schema import Record, Seed
from chromalex.tables import frame
from chromalex.work import Work

ChoiceMethod = Literal["binomial", "range-matched"]


class MeanAccuracy(Record):
    group: str
    condition: str
    label: str
    n: int | None
    accuracy: float
    se: float | None


class PredictedAccuracy(Record):
    group: str
    condition: str
    model: str
    label: str
    p_correct: float
    range_matched: float | None = None


class GroupCategories(Record):
    group: str
    categories: list[CategoryView]
    category_curves: CategoryCurves


class FitChoicesResult(ComparisonResult):
    """These are the models' fits to 2AFC data, with the observed and predicted accuracies."""

    method: ChoiceMethod
    groups: list[GroupCategories]
    observed: list[MeanAccuracy]
    predicted: list[PredictedAccuracy]

    def tables(self) -> dict[str, pd.DataFrame]:
        categories = frame({"group": each.group} | dict(c) for each in self.groups for c in each.categories)
        means = {"observed": frame(self.observed), "predicted": frame(self.predicted)}
        return super().tables() | means | {"categories": categories}


@analysis
def fit_choices(
    choices: Choices,
    categories: CategoriesLike | None = None,
    group_categories: Mapping[str, CategoriesLike] | None = None,
    *,
    method: ChoiceMethod | None = None,
    means_by: MeansBy = "class",
    spectrum: HueRange | None = None,
    conditions: Conditions | None = None,
    by_subject: bool = True,
    bootstrap: Refits = 0,
    confidence: Confidence = 0.95,
    seed: Seed = 0,
) -> FitChoicesResult:
    """Fit and compare category adjustment models on 2AFC trials or proportions.

    Accuracy follows Eq 16 of Cibelli et al. (2016). The tables `fits` and `subjects` are those of `fit`, for
    each `group`, with a `similarity_scale` per unit of the stimuli. `observed` has the `accuracy` of each
    `label`, `predicted` each model's `p_correct` and `range_matched` value, and `categories` each group's.

    Args:
        choices: The pairs that were shown, and the answers.
        categories: As for `fit`, for every group that `group_categories` does not name.
        group_categories: Each group's own. Two groups with different ones are also fitted with them swapped.
        method: Default: `binomial` where the numbers of trials are known, else the paper's `range-matched`.
        means_by: What the mean accuracies are over: across, good and poor exemplar; each pair; or each
            condition, in which case conditions are fitted together.
        spectrum: The hues laid from 0 to 1. Default for Munsell data: the shortest run that holds the pairs.
        conditions: The conditions to fit. Default: all.
        by_subject: Also fit each subject's answers, and cross-validate over subjects.
        bootstrap: The number of refits for intervals, over subjects if there are five or more.
        confidence: The level of the intervals and tests.
    """
    rows = choices.frame[["subject", "group", "condition", "correct", "trials"]]
    rows = rows.assign(target=choices.stimuli("target"), distractor=choices.stimuli("distractor"))
    rows = in_conditions(rows, conditions).query("trials != 0")
    counted = bool(rows["trials"].notna().all())
    if rows.empty:
        raise InputError("The rows to fit hold no trials.")
    if method == "binomial" and not counted:
        raise InputError(
            "method: a binomial fit needs the number of trials behind each proportion. "
            "Add a `trials` column, or use `range-matched`."
        )
    method = method or ("binomial" if counted else "range-matched")

    groups, stimuli = rows["group"].unique().tolist(), rows[["target", "distractor"]].to_numpy().ravel()
    sources = categories_of_groups(choices, groups, categories, group_categories or {})
    axis, found = place_categories(dict(sources.values()), choices.space, stimuli, spectrum)
    named = {group: found[field] for group, (field, _) in sources.items()}
    differ = len(groups) == 2 and len({data_sha256(source) for _, source in sources.values()}) == 2
    swapped = {
        group: named[other].categories for group, other in zip(groups, groups[::-1], strict=True) if differ
    }
    domain = axis.domain(axis.place(stimuli, choices.space), *(each.stimuli for each in named.values()))
    span = float(np.ptp(domain))

    factors = ["group"] if means_by == "condition" else ["condition", "group"]
    cells = in_order_met(rows, *factors).groupby(factors, observed=True)
    check_size(cells.ngroups, len(rows), max(len(each.names) for each in named.values()))
    comparisons = [
        choice_comparison(own, named[str(group)], swapped.get(str(group)), axis, span, means_by, counted)
        for (*_, group), own in cells
    ]
    notes = axis.notes() + [note for each in named.values() for note in each.notes]
    with working("Fitting") as work:
        if method == "binomial":
            notes += fit_models(comparisons, axis.unit, by_subject, bootstrap, confidence, seed, work)
            predicted = [row for each in comparisons for row in _predict(each, work)]
        else:
            predicted = _match_ranges(comparisons, axis.unit, span, counted, work)
            notes.append(
                "Range matching has no likelihood, so it gives no LL, AIC, BIC, fits by subject or "
                "intervals. It stretches the model's means to the observed range, and is undefined where "
                "they are all equal."
            )
            if min(len(each.labels) for each in comparisons) < 3:
                notes.append("Some groups have fewer than three means, so only their order can be fitted.")
    return FitChoicesResult(
        **result_fields(comparisons),
        axis=axis.view(domain),
        notes=list(dict.fromkeys(notes)),
        method=method,
        groups=[
            GroupCategories(group=name, categories=each.view(axis), category_curves=each.curves(axis, domain))
            for name, each in named.items()
        ],
        observed=[
            MeanAccuracy(
                **each.names, label=label, n=round(n) if counted else None, accuracy=mean, se=defined(se)
            )
            for each in comparisons
            for label, n, mean, se in zip(each.labels, *each.observed, strict=True)
        ],
        predicted=predicted,
    )


def _predict(comparison: ChoiceComparison, work: Work) -> list[PredictedAccuracy]:
    """Gives the fitted models' means, and fills in their MSEs."""
    predicted = []
    for name, model in comparison.models.items():
        work.stop_if_cancelled()
        by_row = model.accuracy(comparison.values[name])[model.pair_index]
        means = cell_means(comparison.mean_index, by_row, comparison.design.weight)
        comparison.fits[name].mse = float(np.mean((means - comparison.observed.mean) ** 2))
        predicted += _predictions(comparison, name, means, np.full(len(means), np.nan))
    return predicted


def _match_ranges(
    comparisons: list[ChoiceComparison], unit: float, span: float, counted: bool, work: Work
) -> list[PredictedAccuracy]:
    """Fills in the fits. As in the paper, the groups of a condition share each model's memory SD."""
    panels, predicted = defaultdict(list), []
    for each in comparisons:
        for name in each.models:
            panels[each.condition, name].append(each.panel(name))
    match = partial(fit_range_matched, memory_sds=PAPER_GRID * span, scale=1 / span)
    found = dict(zip(panels, map(iter, work.collect(match, panels.values())), strict=True))
    for each in comparisons:
        for name, model in each.models.items():
            fit, free = next(found[each.condition, name]), "memory_sd" in model.parameters
            each.fits[name] = PooledFit(
                **each.names,
                model=name,
                trials=each.design.trials if counted else None,
                parameters=int(free),
                memory_sd=fit.memory_sd * unit if free else None,
                mse=defined(fit.mse),
                converged=True,
                on_bound=["memory_sd"] if free and fit.on_bound else [],
            )
            predicted += _predictions(each, name, fit.raw, fit.matched)
    return predicted


def _predictions(
    comparison: ChoiceComparison, model: str, raw: Floats, matched: Floats
) -> list[PredictedAccuracy]:
    return [
        PredictedAccuracy(
            **comparison.names, model=model, label=label, p_correct=p, range_matched=defined(value)
        )
        for label, p, value in zip(comparison.labels, raw, matched, strict=True)
    ]
