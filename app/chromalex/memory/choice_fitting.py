"""Fits models of color memory to 2AFC answers, and answers the three questions about bias."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.errors import InputError
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.category_sources import CategoriesLike, place_categories
from chromalex.memory.choice_models import CHOICE_MODELS, ModelNames, chosen_models
from chromalex.memory.choice_models.base import ChoiceLikelihood, span_of
from chromalex.memory.choice_notes import design_notes, large_bias_notes, range_notes, too_few_errors
from chromalex.memory.choice_trials import ChoiceComparison, MeansBy, choice_comparison
from chromalex.memory.comparison_result import ComparisonResult, ModelView, PooledFit
from chromalex.memory.condition import Ruler
from chromalex.memory.data import Choices
from chromalex.memory.design import deal_subjects
from chromalex.memory.discrimination import PAPER_GRID, fit_range_matched
from chromalex.memory.findings.asking import models_behind_findings
from chromalex.memory.findings.choices import RIVAL, find_in_choices, why_no_bias_shows
from chromalex.memory.fitter.comparison import Confidence, Refits, fit_models
from chromalex.memory.fitter.estimation import Fit
from chromalex.memory.fitter.tabulation import tabulate, verdict
from chromalex.memory.geometry import HueCategories
from chromalex.memory.groups import GroupCategories, categories_of_groups, group_table, rivals, view_groups
from chromalex.memory.selection import Conditions, check_conditions, check_size, in_conditions, in_order_met
from chromalex.memory.statistics import cell_means
from chromalex.memory.stimuli import HueRange, defined, listed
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


class FitChoicesResult(ComparisonResult):
    """These are the findings on 2AFC data and the models' fits, with observed and predicted accuracies."""

    method: ChoiceMethod
    groups: list[GroupCategories]
    observed: list[MeanAccuracy]
    predicted: list[PredictedAccuracy]

    def tables(self) -> dict[str, pd.DataFrame]:
        means = {"observed": frame(self.observed), "predicted": frame(self.predicted)}
        return super().tables() | means | {"categories": group_table(self.groups)}


@analysis
def fit_choices(
    choices: Choices,
    categories: CategoriesLike | None = None,
    group_categories: Mapping[str, CategoriesLike] | None = None,
    *,
    models: ModelNames | None = None,
    method: ChoiceMethod | None = None,
    means_by: MeansBy = "class",
    spectrum: HueRange | None = None,
    conditions: Conditions | None = None,
    order: Conditions | None = None,
    by_subject: bool = True,
    bootstrap: Refits = 0,
    confidence: Confidence = 0.95,
    seed: Seed = 0,
) -> FitChoicesResult:
    """Find whether 2AFC answers show a bias that depends on hue, follows categories and grows.

    A bias makes a pair harder in one order than in the other. It is judged against a baseline whose
    sensitivity varies smoothly with hue.

    The findings and the tables `fits` and `subjects` are those of `fit`, for each `group`, with a
    `similarity_scale` per unit of the stimuli. `observed` has the `accuracy` of each `label`, `predicted`
    each model's `p_correct` and `range_matched` value, and `categories` each group's.

    Args:
        choices: The pairs that were shown, and the answers.
        categories: As for `fit`, for every group that `group_categories` does not name.
        group_categories: Each group's own. Two groups with different ones are also fitted with them swapped.
        models: Those to compare with `null`, by name; `paper` is the set of Cibelli et al. (2016). Default:
            `drift`, `named` where there are categories, and `smooth`.
        method: Default: `binomial` where the numbers of trials are known, else the paper's `range-matched`,
            which fits the paper's models and has no findings.
        means_by: What the mean accuracies are over: across, good and poor exemplar, or with no categories
            the size of the step; each pair; or each condition, in which case conditions are fitted together.
        spectrum: The hues laid from 0 to 1. Default for Munsell data: the shortest run that holds the pairs.
        conditions: The conditions to fit. Default: all.
        order: The conditions to test for growth, as for `fit`.
        by_subject: Also fit each subject alone, if each has enough wrong answers for the models.
        bootstrap: Take the parameters' intervals from so many refits, and not from the jackknife.
        confidence: The level of every interval and test.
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
    method = method or usual_method(rows)
    rows = rows if counted else rows.assign(trials=np.nan)
    check_conditions(rows, order, "order")
    if order and (method != "binomial" or means_by == "condition"):
        raise InputError("order: growth needs a binomial fit of each condition on its own. Leave it out.")

    groups, stimuli = rows["group"].unique().tolist(), rows[["target", "distractor"]].to_numpy().ravel()
    sources = categories_of_groups(
        choices.frame["group"].unique(), groups, categories, group_categories or {}
    )
    axis, found = place_categories(dict(sources.values()), choices.space, stimuli, spectrum)
    named = {group: found[field] for group, (field, _) in sources.items()}
    swapped = rivals(named, len(groups))
    asked = _asked(models, method, [group for group in groups if group not in named])
    domain = axis.domain(axis.place(stimuli, choices.space), *(each.stimuli for each in named.values()))
    ruler = Ruler(axis.geometry, axis.unit if axis.period else domain[1] - domain[0], domain[0])

    factors = ["group"] if means_by == "condition" else ["condition", "group"]
    cells = in_order_met(rows, *factors).groupby(factors, observed=True)
    most = max((len(each.names) for each in named.values()), default=0)
    check_size(cells.ngroups, len(rows), most, field="conditions")
    # A name that two groups share is two subjects, so each group is dealt on its own.
    folds = {
        str(group): deal_subjects(own["subject"], cells.ngroup()[own.index].to_numpy())
        for group, own in rows.groupby("group", observed=True)
    }
    asks, comparisons = method == "binomial" and asked != ["null"], []
    for (*_, group), own in cells:
        theirs = named.get(str(group)) or NamedCategories((), HueCategories.of(axis.geometry, [], []))
        others = swapped[str(group)].categories if swapped else None
        each = choice_comparison(own, theirs, others, axis, ruler, folds[str(group)], seed, means_by)
        each.add_models(chosen_models(asked, theirs.names, bool(others)), shown=True)
        if asks and not why_no_bias_shows(each):
            behind = models_behind_findings(bool(theirs.names))
            each.add_models(chosen_models(behind, theirs.names, False) | RIVAL, shown=False)
        comparisons.append(each)

    notes = axis.notes() + [note for each in named.values() for note in each.notes]
    with working("Fitting") as work:
        if method == "binomial":
            notes += design_notes(comparisons) + (too_few := too_few_errors(comparisons) * by_subject)
            notes += fit_models(comparisons, _describe, by_subject and not too_few, bootstrap, work)
            notes += large_bias_notes(comparisons)
            fields = _binomial_fields(comparisons, confidence)
        else:
            notes += range_notes(comparisons)
            fields = _match_ranges(comparisons, counted, work)
        if asks:
            fields |= dict(find_in_choices(comparisons, confidence, axis.view(domain), order, work))
    return FitChoicesResult(
        **fields,
        axis=axis.view(domain),
        notes=list(dict.fromkeys(notes)),
        method=method,
        groups=view_groups(named, axis, domain),
        observed=[
            MeanAccuracy(
                **each.names, label=label, n=round(n) if counted else None, accuracy=mean, se=defined(se)
            )
            for each in comparisons
            for label, n, mean, se in zip(each.labels, *each.observed, strict=True)
        ],
    )


def usual_method(rows: pd.DataFrame) -> ChoiceMethod:
    """Gives the default method, which is a likelihood wherever the numbers of trials are known."""
    return "binomial" if rows["trials"].notna().all() else "range-matched"


def _asked(models: ModelNames | None, method: ChoiceMethod, without_categories: list[str]) -> list[str]:
    """Gives the names of the models to fit, and refuses those that cannot be."""
    asked: list[str] = [models] if isinstance(models, str) else list(models or [])
    if method == "range-matched":
        if other := [name for name in asked if name not in ("null", "paper")]:
            raise InputError(
                f"models: range matching fits the paper's models only. {listed(other)} would need a "
                "binomial fit, and so the number of trials behind each proportion."
            )
        asked = asked or ["paper"]
    if without_categories and {"named", "paper"} & set(asked):
        who = "range matching needs" if method == "range-matched" else "these models need"
        raise InputError(
            f"categories: the group {without_categories[0]!r} has none, and {who} them. Give it some."
        )
    return asked or list(CHOICE_MODELS)


class _Described(NamedTuple):
    means: Floats
    mse: float


def _describe(fit: Fit[ChoiceLikelihood]) -> _Described:
    trials = fit.likelihood.condition
    means, observed = (
        cell_means(trials.mean_index, each, trials.design.weight)
        for each in (fit.likelihood.accuracy(fit.values), trials.response)
    )
    return _Described(means, float(np.mean((means - observed) ** 2)))


def _binomial_fields(comparisons: list[ChoiceComparison], confidence: float) -> dict[str, Any]:
    predicted = [
        row
        for each in comparisons
        for name in each.shown
        for row in _predictions(each, name, each.outcomes[name].described.means, None)
    ]
    return tabulate(comparisons, confidence) | {"predicted": predicted}


def _match_ranges(comparisons: list[ChoiceComparison], counted: bool, work: Work) -> dict[str, Any]:
    """As in the paper, the groups of a condition share each model's memory SD."""
    panels, span = defaultdict(list), span_of(comparisons[0].trials)
    for each in comparisons:
        for name in each.shown:
            panels[each.condition, name].append(each.panel(name))
    match = partial(fit_range_matched, memory_sds=PAPER_GRID * span, scale=1 / span)
    found = dict(zip(panels, map(iter, work.collect(match, panels.values())), strict=True))
    fields: dict[str, list[Any]] = {"verdicts": [], "fits": [], "subjects": [], "predicted": []}
    for each in comparisons:
        fits = []
        for name in each.shown:
            fit, free = next(found[each.condition, name]), name != "null"
            fits.append(
                PooledFit(
                    **each.names,
                    model=name,
                    trials=each.trials.design.trials if counted else None,
                    parameters=int(free),
                    memory_sd=fit.memory_sd * each.trials.ruler.length if free else None,
                    mse=defined(fit.mse),
                    converged=True,
                    on_bound=["memory_sd"] if free and fit.on_bound else [],
                )
            )
            fields["predicted"] += _predictions(each, name, fit.raw, fit.matched)
        fields["fits"] += fits
        fields["verdicts"].append(verdict(each, fits))
    models = {name: each.likelihoods[name].model for each in comparisons for name in each.shown}
    return fields | {"models": [ModelView.of(model) for model in models.values()]}


def _predictions(
    comparison: ChoiceComparison, model: str, raw: Floats, matched: Floats | None
) -> list[PredictedAccuracy]:
    matched = np.full(len(raw), np.nan) if matched is None else matched
    return [
        PredictedAccuracy(
            **comparison.names, model=model, label=label, p_correct=p, range_matched=defined(value)
        )
        for label, p, value in zip(comparison.labels, raw, matched, strict=True)
    ]
