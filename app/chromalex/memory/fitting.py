"""Fits the category adjustment model and its rivals to reconstruction trials."""

import numpy as np
import pandas as pd

from chromalex.analysis import analysis
from chromalex.errors import InputError
from chromalex.memory.axis import Axis
from chromalex.memory.category_fits import CURVE_POINTS, CategoryCurves, NamedCategories
from chromalex.memory.category_sources import CategoriesLike, place_categories
from chromalex.memory.comparison import (
    Comparison,
    Conditions,
    Confidence,
    Refits,
    check_size,
    fit_models,
    in_conditions,
    in_order_met,
    result_fields,
)
from chromalex.memory.comparison_result import ComparisonResult
from chromalex.memory.data import Trials
from chromalex.memory.estimation import Design
from chromalex.memory.geometry import HueCategories
from chromalex.memory.magnitude_tests import MagnitudeTests, magnitude_tests
from chromalex.memory.models import models_for
from chromalex.memory.models.reconstruction import Errors, Form, ReconstructionLikelihood
from chromalex.memory.statistics import bins, cell_means, summarize
from chromalex.memory.stimuli import CategoryView, HueRange, Stimulus, defined
from chromalex.memory.trial_checks import trial_notes
from chromalex.running import working
from chromalex.schema import Record, Seed
from chromalex.tables import frame
from chromalex.work import Work

_FEWEST_POINTS, _MOST_POINTS, _TRIALS_IN_A_POINT = 12, 60, 50


class ObservedBias(Record):
    condition: str
    target: float
    """Beyond 60 distinct targets, the mean of a run of neighbors."""
    n: int
    bias: float
    se: float | None


class BiasCurve(Record):
    condition: str
    model: str
    target: list[float]
    bias: list[float]


def bias_tables(curves: list[BiasCurve], categories: CategoryCurves) -> dict[str, pd.DataFrame]:
    """The models' biases and the naming data, with a row for each point."""
    points = pd.concat([pd.DataFrame(dict(curve)) for curve in curves], ignore_index=True)
    return {"curves": points, "naming": frame(categories.observed)}


class FitResult(ComparisonResult, MagnitudeTests):
    """These are the models' fits to reconstruction trials, with the observed and predicted bias."""

    categories: list[CategoryView]
    category_curves: CategoryCurves
    observed: list[ObservedBias]
    curves: list[BiasCurve]

    def tables(self) -> dict[str, pd.DataFrame]:
        listed = {
            name: frame(getattr(self, name))
            for name in (*MagnitudeTests.model_fields, "categories", "observed")
        }
        return super().tables() | listed | bias_tables(self.curves, self.category_curves)


@analysis
def fit(
    trials: Trials,
    categories: CategoriesLike | None = None,
    *,
    spectrum: HueRange | None = None,
    conditions: Conditions | None = None,
    by_subject: bool = True,
    bootstrap: Refits = 0,
    confidence: Confidence = 0.95,
    seed: Seed = 0,
    likelihood: Form = "mixture",
    category_weight: bool | None = None,
    lapse: bool | None = None,
    target_range: tuple[Stimulus, Stimulus] | None = None,
) -> FitResult:
    """Fit and compare category adjustment models on reconstruction trials.

    Each condition is fitted by maximum likelihood with no categories, each alone and all of them (Cibelli et
    al. 2016). Biases and SDs are in the trials' units or, for Munsell hues on a spectrum, in its lengths.

    The table `fits` has each `condition` and `model` with its `memory_sd`, `category_weight` and `lapse`, its
    `ll`, `aic`, `bic` and `mse`, and `cv_gain` and `beats_null` from held-out subjects; `subjects` has each
    subject's own fits. `observed` and `curves` have the data's and the models' `bias` by `target`.
    `categories` has each `mean` and `sd`, and `naming` the answers behind them. `magnitudes`, `anova` and
    `t_tests` are the paper's tests of |mean bias|.

    Args:
        trials: The targets and the responses.
        categories: `Ratings`, `Naming`, a preset's name, a list of categories, or `Categories` for one of
            those with settings. Without them, only the null model is fitted.
        spectrum: The hues laid from 0 to 1. Default for Munsell data: the shortest run that holds the
            stimuli.
        conditions: The conditions to fit, each on its own. Default: all.
        by_subject: Also fit each subject, and cross-validate over subjects.
        bootstrap: Refits of every model, for intervals: over subjects, or over trials with under five
            subjects.
        confidence: The level of the intervals, and of the test against the null model.
        likelihood: `mixture` is Eq 11. `paper` is the single Gaussian behind the paper's Table 1, on a line
            only.
        category_weight: Fit a factor on the categories' precision. Default: on the circle, and not on a line.
        lapse: Fit a rate of random guesses. On the circle only, where it is the default.
        target_range: Fit only the trials with targets from the first to the second.

    >>> rows = pd.DataFrame({"target": [10, 20, 30, 40], "response": [15, 22, 28, 35]})
    >>> from chromalex import Line
    >>> fit(Trials(rows, Line()), [{"name": "middle", "mean": 25, "sd": 4}]).verdicts[0].best["bic"]
    'all'
    """
    sources = {} if categories is None else {"categories": categories}
    axis, found = place_categories(sources, trials.space, trials.stimuli("target"), spectrum)
    named = found.get("categories") or NamedCategories((), HueCategories.of(axis.geometry, [], []))
    circular = axis.geometry.circular
    if circular and likelihood == "paper":
        raise InputError("likelihood: the paper's is defined on a line only. On a circle, use `mixture`.")
    if lapse and not circular:
        raise InputError(
            "lapse: a guess is uniform around a circle, and these trials are on a line. Leave it out."
        )
    optional = {"category_weight": category_weight, "lapse": lapse}
    fixed = [name for name, free in optional.items() if not (circular if free is None else free)]

    notes = axis.notes() + named.notes
    notes += [] if named.names else ["No categories were given, so there is only the null model."]
    rows = in_conditions(on_axis(trials, axis), conditions)
    if target_range:
        kept = axis.between(rows["target"].to_numpy(), target_range, "target_range")
        if not kept.any():
            raise InputError("target_range: no trial has a target from the first value to the second.")
        notes += (
            [] if kept.all() else [f"The target range leaves out {(~kept).sum():,} of {len(kept):,} trials."]
        )
        rows = rows[kept]
    check_size(rows["condition"].nunique(), len(rows), len(named.names))

    with working("Fitting") as work:
        rows = in_order_met(rows, "subject", "condition")
        by_condition = rows.sort_values("target", kind="stable").groupby("condition", observed=True)
        comparisons = [_comparison(own, named, likelihood, fixed) for _, own in by_condition]
        notes += trial_notes(rows, circular)
        notes += fit_models(comparisons, axis.unit, by_subject, bootstrap, confidence, seed, work)
        observed = [point for each in comparisons for point in _observe(each, axis, work)]
        curves = [_curve(each, name, axis) for each in comparisons for name in each.models]
    domain = axis.domain(rows["target"].to_numpy(), named.stimuli)
    tests = magnitude_tests(rows, axis.geometry, axis.unit)
    return FitResult(
        **result_fields(comparisons),
        **dict(tests),
        axis=axis.view(domain),
        notes=notes + tests.noise_notes(),
        categories=named.view(axis),
        category_curves=named.curves(axis, domain),
        observed=observed,
        curves=curves,
    )


def on_axis(trials: Trials, axis: Axis) -> pd.DataFrame:
    """Each trial's `subject` and `condition`, with its `target` and `error` in the model's units."""
    target, response = (axis.place(trials.stimuli(name), trials.space) for name in ("target", "response"))
    return trials.frame[["subject", "condition"]].assign(
        target=target, error=axis.geometry.difference(response, target)
    )


def _comparison(
    rows: pd.DataFrame, named: NamedCategories, form: Form, fixed: list[str]
) -> Comparison[ReconstructionLikelihood]:
    errors, (subject, subjects) = Errors.of(rows), pd.factorize(rows["subject"], sort=True)
    models = {
        name: ReconstructionLikelihood(errors, categories, form, parameters)
        for name, categories, parameters in models_for("reconstruction", named.names, named.categories, fixed)
    }
    cost = (len(rows) + 4 * len(errors.targets)) * sum(len(model.categories) + 2 for model in models.values())
    design = Design(subject, np.ones(len(rows)))
    return Comparison(None, rows["condition"].iloc[0], subjects.tolist(), design, models, cost)


def _observe(comparison: Comparison[ReconstructionLikelihood], axis: Axis, work: Work) -> list[ObservedBias]:
    """Gives the points of the figure, and fills in each model's MSE from them."""
    design, errors, runs = comparison.design, comparison.models["null"].errors, _MOST_POINTS
    if len(errors.targets) > _MOST_POINTS:
        runs = min(runs, max(_FEWEST_POINTS, design.trials // _TRIALS_IN_A_POINT))
    cell = bins(errors.targets, runs)[errors.target_index]
    means = summarize(cell, errors.error, design.weight, design.clusters, axis.geometry)
    for name, model in comparison.models.items():
        work.stop_if_cancelled()
        by_trial = model.bias(comparison.values[name], errors.targets)[errors.target_index]
        miss = axis.geometry.difference(means.mean, cell_means(cell, by_trial, design.weight))
        comparison.fits[name].mse = float(np.mean(miss**2)) * axis.unit**2
    targets = cell_means(cell, errors.targets[errors.target_index], design.weight)
    points = np.column_stack([targets, means.mean, means.se]) * axis.unit
    return [
        ObservedBias(condition=comparison.condition, target=target, n=n, bias=bias, se=defined(se))
        for n, (target, bias, se) in zip(means.n, points, strict=True)
    ]


def _curve(comparison: Comparison[ReconstructionLikelihood], name: str, axis: Axis) -> BiasCurve:
    model = comparison.models[name]
    low, high = axis.domain() if axis.period else model.errors.targets[[0, -1]]
    along = np.linspace(low, high, CURVE_POINTS)
    target, bias = (
        (each * axis.unit).tolist() for each in (along, model.bias(comparison.values[name], along))
    )
    return BiasCurve(condition=comparison.condition, model=name, target=target, bias=bias)
