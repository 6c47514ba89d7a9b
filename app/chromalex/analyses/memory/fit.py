"""Fits the category adjustment model and its rivals to reconstruction trials."""

from dataclasses import dataclass

import numpy as np

from chromalex.analyses.base import Analysis, Model, Table
from chromalex.analyses.library import Library
from chromalex.analyses.memory.axis import Axis
from chromalex.analyses.memory.category_sources import (
    CURVE_POINTS,
    CategoryCurves,
    CategorySource,
    NamedCategories,
    resolve_categories,
)
from chromalex.analyses.memory.comparison import (
    ComparisonRequest,
    ComparisonResult,
    Contest,
    check_size,
    compare,
    rival_categories,
    verdict,
)
from chromalex.analyses.memory.magnitude_tests import AnovaEffect, PairedTest, magnitude_tests
from chromalex.analyses.memory.stimuli import CategoryView, Stimulus, defined, in_field
from chromalex.analyses.work import Work
from chromalex.arrays import Floats, Ints
from chromalex.errors import InputError
from chromalex.memory.estimation import Design
from chromalex.memory.geometry import HueCategories
from chromalex.memory.likelihood import Errors, Form, ReconstructionLikelihood
from chromalex.memory.observations import Reconstructions
from chromalex.memory.statistics import bins, cell_means, levels, summarize

_MOST_POINTS_SHOWN = 60


class FitRequest(ComparisonRequest):
    categories: CategorySource | None = None
    """Without them, only the null model is fitted."""
    likelihood: Form = "mixture"
    """`mixture` is Eq 11. `paper` is the single Gaussian behind the paper's Table 1, on a line only."""
    category_weight: bool | None = None
    """Fit a factor on the categories' precision. Default: on the circle, and not on a line."""
    lapse: bool | None = None
    """Fit a rate of random guesses. On the circle only, where it is the default."""
    target_range: tuple[Stimulus, Stimulus] | None = None
    """Fit only the trials with targets from the first to the second."""


class ObservedBias(Model):
    condition: str
    target: float
    """Beyond 60 distinct targets, the mean of a run of neighbors."""
    n: int
    bias: float
    se: float | None


class BiasCurve(Model):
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


class FitResult(ComparisonResult):
    categories: list[CategoryView]
    category_curves: CategoryCurves
    observed: list[ObservedBias]
    curves: list[BiasCurve]
    anova: list[AnovaEffect]
    """Of |mean bias|, where every subject met every target in two or more conditions."""
    t_tests: list[PairedTest]

    def tables(self) -> dict[str, Table]:
        naming = [point.model_dump() for point in self.category_curves.observed]
        listed = self.model_dump(include={"observed", "categories", "anova", "t_tests"})
        return super().tables() | listed | {"curves": curve_rows(self.curves), "naming": naming}


@dataclass(frozen=True)
class PlacedTrials:
    """In the model's units. Subjects and conditions are indices into their names."""

    axis: Axis
    named: NamedCategories
    subjects: list[str]
    conditions: list[str]
    subject: Ints
    condition: Ints
    target: Floats
    error: Floats


def place_trials(request: FitRequest, library: Library) -> PlacedTrials:
    with in_field("dataset"):
        data = library.dataset(request.dataset, Reconstructions)
    sources = {"categories": request.categories} if request.categories else {}
    axis, found = resolve_categories(sources, data.space, data.target, request.spectrum, library)
    named = found.get("categories") or NamedCategories((), HueCategories.of(axis.geometry, [], []))
    if axis.period and request.likelihood == "paper":
        raise InputError("likelihood: the paper's is defined on a line only. On a circle, use `mixture`.")
    if request.lapse and not axis.period:
        raise InputError(
            "lapse: a guess is uniform around a circle, and these trials are on a line. Leave it out."
        )

    target, kept = axis.place(data.target, data.space), request.rows_in_conditions(data.condition)
    if request.target_range:
        low, high = axis.given(request.target_range, "target_range")
        # A range may cross the circle's zero, and a file may have rounded a hue's position.
        above, below = target >= low - 1e-5 * bool(axis.spectrum), target <= high + 1e-5 * bool(axis.spectrum)
        kept &= above | below if axis.period and low > high else above & below
        if not kept.any():
            raise InputError("target_range: no trial has a target from the first value to the second.")
    (subjects, subject), (conditions, condition) = levels(data.subject[kept]), levels(data.condition[kept])
    check_size(len(conditions), len(subject), len(named.names))
    error = axis.geometry.difference(axis.place(data.response, data.space), target)
    return PlacedTrials(axis, named, subjects, conditions, subject, condition, target[kept], error[kept])


def fit_trials(request: FitRequest, trials: PlacedTrials, work: Work) -> FitResult:
    axis, named = trials.axis, trials.named
    contests = [_contest(request, trials, number) for number in range(len(trials.conditions))]
    standings = compare(contests, lambda model, values: _describe(model, values, axis), request, work)

    observed, curves = [], []
    for contest, values, fits in zip(contests, standings.values, standings.fits, strict=True):
        errors = contest.models["null"].errors
        observed += _observed(contest, errors, axis)
        means = cell_means(errors.target_index, errors.error, contest.design.weight, axis.geometry)
        low, high = axis.domain() if axis.period else errors.targets[[0, -1]]
        along = np.linspace(low, high, CURVE_POINTS)
        for fit, (name, model) in zip(fits, contest.models.items(), strict=True):
            fit.mse = model.mse(values[name], means) * axis.unit**2
            target, bias = ((each * axis.unit).tolist() for each in (along, model.bias(values[name], along)))
            curves.append(BiasCurve(condition=contest.condition, model=name, target=target, bias=bias))

    domain = axis.domain(trials.target, named.stimuli)
    anova, t_tests = magnitude_tests(
        trials.subject, trials.condition, trials.target, trials.error, axis.geometry, axis.unit
    )
    return FitResult(
        axis=axis.view(domain),
        verdicts=[
            verdict(fits, contest.design) for fits, contest in zip(standings.fits, contests, strict=True)
        ],
        fits=[fit for fits in standings.fits for fit in fits],
        subjects=standings.subjects,
        notes=axis.notes() + named.notes + _warnings(trials) + standings.notes,
        categories=named.view(axis),
        category_curves=named.curves(axis, domain),
        observed=observed,
        curves=curves,
        anova=anova,
        t_tests=t_tests,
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


def _observed(contest: Contest[ReconstructionLikelihood], errors: Errors, axis: Axis) -> list[ObservedBias]:
    design, cell = contest.design, bins(errors.targets, _MOST_POINTS_SHOWN)[errors.target_index]
    subject = design.subject if design.resampled == "subjects" else None
    means = summarize(cell, errors.error, design.weight, subject, axis.geometry)
    targets = cell_means(cell, errors.targets[errors.target_index], design.weight)
    return [
        ObservedBias(condition=contest.condition, target=target, n=n, bias=bias, se=defined(se))
        for n, (target, bias, se) in zip(
            means.n, np.column_stack([targets, means.mean, means.se]) * axis.unit, strict=True
        )
    ]


def _warnings(trials: PlacedTrials) -> list[str]:
    notes = [] if trials.named.names else ["No categories were given, so there is only the null model."]
    if trials.axis.period:
        if np.cos(trials.error).mean() < 0.1:
            notes.append(
                "The responses are hardly related to the targets. Check each angle column's period, and that "
                "target and response are measured from the same zero."
            )
        return notes
    response = trials.target + trials.error
    cell = trials.condition * _MOST_POINTS_SHOWN + bins(trials.target, _MOST_POINTS_SHOWN)
    for end, limit in (("lowest", response.min()), ("highest", response.max())):
        piled = np.bincount(cell, np.abs(response - limit) <= 1e-9 * np.ptp(response))
        worst = piled.argmax()
        if piled[worst] >= max(5, 0.25 * (cell == worst).sum()):
            notes.append(
                f"At one target, {piled[worst]:.0f} of {(cell == worst).sum()} responses equal the {end} "
                f"that anyone gave ({limit:.4g}). If responses were clipped there, the bias is forced "
                "inward; a target range can leave those trials out."
            )
    return notes


FIT = Analysis(
    kind="fit",
    summary="Fit and compare category adjustment models on reconstruction trials",
    request=FitRequest,
    result=FitResult,
    load=place_trials,
    run=fit_trials,
)
