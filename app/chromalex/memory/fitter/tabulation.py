"""The rows of a comparison's tables, with their intervals, from its fitted models."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.comparison_result import ESTIMATES, FitVerdict, ModelView, PooledFit, SubjectFit
from chromalex.memory.design import jackknife_deviations
from chromalex.memory.fitter.comparison import Comparison
from chromalex.memory.fitter.parameters import Layout
from chromalex.memory.statistics import critical_t


def tabulate(comparisons: Sequence[Comparison[Any]], confidence: float) -> dict[str, Any]:
    """Gives the fields of a `ComparisonResult`. Each model's `described` must have its `mse`."""
    fields: dict[str, list[Any]] = {"verdicts": [], "fits": [], "subjects": []}
    for each in comparisons:
        fits = {name: _pooled(each, name, confidence) for name in each.shown}
        own = list(zip(*(_subjects(each, name) for name in each.subject_outcomes), strict=True))
        winners = Counter(min(rows, key=attrgetter("bic")).model for rows in own)
        for name, fit in fits.items():
            fit.subjects_best = winners[name] if own else None
        fields["verdicts"].append(judged := verdict(each, list(fits.values())))
        if best := judged.best.get("cv_ll"):
            rivals = (name for name in each.shown if name != best)
            judged.indistinguishable = [name for name in rivals if not _gain(each, best, name, confidence)[2]]
        fields["fits"] += fits.values()
        fields["subjects"] += [row for rows in own for row in rows]
    models = {name: each.likelihoods[name].model for each in comparisons for name in each.shown}
    return fields | {"models": [ModelView.of(model) for model in models.values()]}


def verdict(comparison: Comparison[Any], fits: Sequence[PooledFit]) -> FitVerdict:
    """Names the best model by each measure that the fits have."""
    best, design = {}, comparison.trials.design
    for measure, sign in (("cv_ll", -1), ("bic", 1), ("aic", 1), ("mse", 1)):
        if scored := [fit for fit in fits if getattr(fit, measure) is not None]:
            ranks = [(float(f"{sign * getattr(fit, measure):.7g}"), fit.parameters) for fit in scored]
            best[measure] = scored[ranks.index(min(ranks))].model
    return FitVerdict(
        **comparison.names,
        trials=fits[0].trials,
        subjects=design.subjects,
        resampled=design.resampled,
        best=best,
    )


def _pooled(comparison: Comparison[Any], name: str, confidence: float) -> PooledFit:
    outcome, null = comparison.outcomes[name], comparison.outcomes["null"]
    fit, layout, trials = outcome.fit, outcome.fit.likelihood.layout, comparison.trials.design.weight.sum()
    row = PooledFit(
        **_row(comparison, name, layout, fit.point, fit.ll, null.fit.ll, trials),
        converged=fit.converged,
        parameters=len(layout),
        mse=outcome.described.mse,
    )
    if outcome.scored:
        row.cv_ll = float(outcome.scored.ll.sum())
        if outcome is not null:
            row.cv_gain, row.cv_gain_se, row.beats_null = _gain(comparison, name, "null", confidence)
    if name in comparison.refits:
        _add_bootstrap_intervals(row, comparison, confidence)
    elif outcome.folds:
        _add_jackknife_intervals(row, comparison, confidence)
    return row


def _gain(comparison: Comparison[Any], model: str, over: str, confidence: float) -> tuple[float, float, bool]:
    """Gives one model's held-out gain over another, its standard error, and whether it is reliable."""
    own, other = (comparison.outcomes[name].scored for name in (model, over))
    assert own and other
    gains = own.ll - other.ll
    gain, se = float(gains.sum()), float(np.sqrt(len(gains)) * gains.std(ddof=1))
    return gain, se, bool(gain > critical_t(len(gains) - 1, 1 - confidence) * se + 1e-6)


def _subjects(comparison: Comparison[Any], name: str) -> list[SubjectFit]:
    design, outcomes = comparison.trials.design, comparison.subject_outcomes
    trials = np.bincount(design.subject, design.weight)
    return [
        SubjectFit(
            **_row(comparison, name, own.layout, own.point, own.ll, null.ll, count),
            converged=own.converged,
            cv_ll=own.held_out_ll,
            subject=subject,
        )
        for subject, own, null, count in zip(
            comparison.subjects, outcomes[name], outcomes["null"], trials, strict=True
        )
    ]


def _row(
    comparison: Comparison[Any],
    name: str,
    layout: Layout,
    point: Floats,
    ll: float,
    null: float,
    trials: float,
) -> dict[str, Any]:
    values = comparison.likelihoods[name].estimates(layout.values(point))
    estimates = {key: float(value) for key, value in _reported(comparison, layout, values, values).items()}
    if comparison.likelihoods[name].model.grows:
        estimates = {"categories": len(layout.named(point).get("prototype", ()))} | estimates
    stuck = (point <= layout.low) | (point >= layout.high)
    return {
        **comparison.names,
        **{key: estimates.pop(key) for key in ESTIMATES if key in estimates},
        "estimates": estimates,
        "model": name,
        "trials": round(trials),
        "ll": ll,
        "ll_gain": ll - null,
        "aic": 2 * len(layout) - 2 * ll,
        "bic": len(layout) * np.log(trials) - 2 * ll,
        "on_bound": [column for column, index in layout.columns.items() if stuck[index]],
    }


def _reported(
    comparison: Comparison[Any], layout: Layout, values: Floats, about: Floats
) -> dict[str, Floats]:
    """Gives the columns of one row of values or of several, in the user's units."""
    converted = layout.in_units(values, comparison.trials.ruler, about)
    columns = {column: converted[..., index] for column, index in layout.columns.items()}
    if comparison.trials.circular and "memory_sd" in columns:
        columns["concentration"] = values[..., layout.columns["memory_sd"]] ** -2.0
    return columns


def _add_jackknife_intervals(row: PooledFit, comparison: Comparison[Any], confidence: float) -> None:
    """A parameter on its bound gets none, because the folds then agree however little is known."""
    outcome = comparison.outcomes[row.model]
    likelihood, layout = outcome.fit.likelihood, outcome.fit.likelihood.layout
    assert outcome.folds

    def reported(points: Floats) -> Floats:
        return layout.steadied(likelihood.estimates(layout.values(points)))

    folds, center = reported(outcome.folds.nearby.point), reported(outcome.fit.point)
    variance = (jackknife_deviations(folds) ** 2).sum(axis=0)
    if outcome.redrawn:
        variance += reported(outcome.redrawn.point).var(axis=0, ddof=1)
    reach = critical_t(len(folds) - 1, 1 - confidence) * np.sqrt(variance)
    ends = layout.unsteadied(center + np.outer([-1, 1], reach))
    stuck = {*row.on_bound, *(["concentration"] if "memory_sd" in row.on_bound else [])}
    row.intervals = {
        column: (float(values.min()), float(values.max()))
        for column, values in _reported(comparison, layout, ends, layout.unsteadied(center)).items()
        if column not in stuck
    }
    row.unconverged_refits = int((~outcome.folds.nearby.converged).sum())


def _add_bootstrap_intervals(row: PooledFit, comparison: Comparison[Any], confidence: float) -> None:
    fit, refits = comparison.outcomes[row.model].fit, comparison.refits[row.model]
    layout, tails = fit.likelihood.layout, comparison.trials.design.tails(confidence)
    values = fit.likelihood.estimates(layout.values(np.concatenate([each.point for each in refits])))
    spread = _reported(comparison, layout, values, layout.values(fit.point))
    if row.model != "null":
        own, null = (np.concatenate([x.value for x in each]) for each in (refits, comparison.refits["null"]))
        spread["ll_gain"] = own - null
    row.intervals = {name: tuple(np.quantile(values, tails).tolist()) for name, values in spread.items()}
    row.unconverged_refits = sum(int((~each.converged).sum()) for each in refits)
