"""Fits the category adjustment model and its rivals to reconstruction trials."""

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.legacy import Analysis
from chromalex.memory.axis import Axis
from chromalex.memory.category_sources import (
    CURVE_POINTS,
    CategoryCurves,
)
from chromalex.memory.comparison import (
    Contest,
    compare,
    rival_categories,
    verdict,
)
from chromalex.memory.comparison_result import ComparisonResult
from chromalex.memory.estimation import Design
from chromalex.memory.likelihood import Errors, ReconstructionLikelihood
from chromalex.memory.magnitude_tests import MagnitudeTests, magnitude_tests
from chromalex.memory.reconstruction_trials import (
    FitRequest,
    PlacedTrials,
    place_trials,
    trial_notes,
)
from chromalex.memory.statistics import bins, cell_means, summarize
from chromalex.memory.stimuli import CategoryView, defined
from chromalex.result import Table
from chromalex.schema import Record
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


def curve_rows(curves: list[BiasCurve]) -> Table:
    return [
        {"condition": curve.condition, "model": curve.model, "target": target, "bias": bias}
        for curve in curves
        for target, bias in zip(curve.target, curve.bias, strict=True)
    ]


class FitResult(ComparisonResult, MagnitudeTests):
    categories: list[CategoryView]
    category_curves: CategoryCurves
    observed: list[ObservedBias]
    curves: list[BiasCurve]

    def tables(self) -> dict[str, Table]:
        naming = [point.model_dump() for point in self.category_curves.observed]
        listed = self.model_dump(include={"observed", "categories", *MagnitudeTests.model_fields})
        return super().tables() | listed | {"curves": curve_rows(self.curves), "naming": naming}


def fit_trials(request: FitRequest, trials: PlacedTrials, work: Work) -> FitResult:
    axis, named = trials.axis, trials.named
    contests = [_contest(request, trials, number) for number in range(len(trials.conditions))]
    standings = compare(contests, lambda model, values: _describe(model, values, axis), request, work)

    observed, curves = [], []
    for contest, values, fits in zip(contests, standings.values, standings.fits, strict=True):
        errors = contest.models["null"].errors
        points, means, cell = _observed(contest, errors, axis)
        observed += points
        low, high = axis.domain() if axis.period else errors.targets[[0, -1]]
        along = np.linspace(low, high, CURVE_POINTS)
        for fit, (name, model) in zip(fits, contest.models.items(), strict=True):
            work.stop_if_cancelled()
            bias_by_trial = model.bias(values[name], errors.targets)[errors.target_index]
            predicted = cell_means(cell, bias_by_trial, contest.design.weight)
            fit.mse = float(np.mean(axis.geometry.difference(means, predicted) ** 2)) * axis.unit**2
            target, bias = ((each * axis.unit).tolist() for each in (along, model.bias(values[name], along)))
            curves.append(BiasCurve(condition=contest.condition, model=name, target=target, bias=bias))

    domain = axis.domain(trials.target, named.stimuli)
    tests = magnitude_tests(
        trials.conditions,
        trials.subject,
        trials.condition,
        trials.target,
        trials.error,
        axis.geometry,
        axis.unit,
    )
    return FitResult(
        axis=axis.view(domain),
        verdicts=[
            verdict(fits, contest.design) for fits, contest in zip(standings.fits, contests, strict=True)
        ],
        fits=[fit for fits in standings.fits for fit in fits],
        subjects=standings.subjects,
        notes=axis.notes() + named.notes + trial_notes(trials) + standings.notes + tests.noise_notes(),
        categories=named.view(axis),
        category_curves=named.curves(axis, domain),
        observed=observed,
        curves=curves,
        **dict(tests),
    )


def _contest(request: FitRequest, trials: PlacedTrials, condition: int) -> Contest[ReconstructionLikelihood]:
    rows = np.flatnonzero(trials.condition == condition)
    rows = rows[np.argsort(trials.target[rows], kind="stable")]
    targets, index = np.unique(trials.target[rows], return_inverse=True)
    errors = Errors(targets, index, trials.error[rows])
    present, subject = np.unique(trials.subject[rows], return_inverse=True)

    circular = bool(trials.axis.period)
    weighted, lapses = (
        circular if choice is None else choice for choice in (request.category_weight, request.lapse)
    )
    models = {
        name: ReconstructionLikelihood(
            errors, categories, request.likelihood, weighted and name.startswith("only"), lapses
        )
        for name, categories in rival_categories(trials.named).items()
    }
    if weighted and "all" in models:
        models["all weighted"] = ReconstructionLikelihood(
            errors, trials.named.categories, request.likelihood, True, lapses
        )
    cost = (len(rows) + 4 * len(targets)) * sum(len(model.categories) + 2 for model in models.values())
    names = [trials.subjects[number] for number in present]
    return Contest(
        None, trials.conditions[condition], names, Design(subject, np.ones(len(rows))), models, cost
    )


def _describe(model: ReconstructionLikelihood, values: Floats, axis: Axis) -> dict[str, Floats]:
    others = dict(zip(model.parameters[1:], values.T[1:], strict=True))
    concentration = {"concentration": values[:, 0]} if axis.period else {}
    return {"memory_sd": axis.unit * values[:, 0] ** -0.5, **others, **concentration}


def _observed(
    contest: Contest[ReconstructionLikelihood], errors: Errors, axis: Axis
) -> tuple[list[ObservedBias], Floats, Ints]:
    """The figure's points, their biases in the model's units, and each trial's point."""
    design, runs = contest.design, _MOST_POINTS
    if len(errors.targets) > _MOST_POINTS:
        runs = min(runs, max(_FEWEST_POINTS, design.trials // _TRIALS_IN_A_POINT))
    cell = bins(errors.targets, runs)[errors.target_index]
    subject = design.subject if design.resampled == "subjects" else None
    means = summarize(cell, errors.error, design.weight, subject, axis.geometry)
    targets = cell_means(cell, errors.targets[errors.target_index], design.weight)
    points = [
        ObservedBias(condition=contest.condition, target=target, n=n, bias=bias, se=defined(se))
        for n, (target, bias, se) in zip(
            means.n, np.column_stack([targets, means.mean, means.se]) * axis.unit, strict=True
        )
    ]
    return points, means.mean, cell


FIT = Analysis(
    kind="fit",
    summary="Fit and compare category adjustment models on reconstruction trials",
    request=FitRequest,
    result=FitResult,
    load=place_trials,
    run=fit_trials,
)
