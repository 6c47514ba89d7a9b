"""Fits several models to the same trials and tabulates them, for reconstruction and 2AFC alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import attrgetter
from typing import Annotated, Any, Generic, TypeVar

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.arrays import Floats
from chromalex.memory.comparison_result import FitVerdict, PooledFit, SubjectFit, title
from chromalex.memory.estimation import ENOUGH_SUBJECTS, Design, Fits, Likelihood, bootstrap, cross_validate
from chromalex.memory.statistics import critical_t, sums
from chromalex.memory.stimuli import listed
from chromalex.work import Work

_MOST_SUBJECT_FITS = 20_000
# Rows times (categories + 2). A worker needs about 125 bytes for each.
_MOST_SIZE = 6_000_000
_FIRST_FITS = 50  # a model's, in refits
_CHUNK_COST = 15_000_000

Refits = Annotated[int, Field(ge=0, le=10_000)]
Confidence = Annotated[float, Field(ge=0.5, le=0.999)]
Fitted = TypeVar("Fitted", bound=Likelihood)
# A model's pooled fit and, if subjects were fitted, their own fits and their held-out log likelihoods.
_Outcome = tuple[Fits, tuple[Fits, Floats] | None]


@dataclass
class Comparison(Generic[Fitted]):
    """A comparison holds the models of one group's trials in one condition, with the null model first."""

    group: str | None
    condition: str
    subjects: list[str]
    design: Design
    models: dict[str, Fitted]
    cost: int  # the rough work in one refit of every model
    # Fitting fills in the rest, by model.
    values: dict[str, Floats] = field(default_factory=dict)
    fits: dict[str, PooledFit] = field(default_factory=dict)
    subject_fits: dict[str, list[SubjectFit]] = field(default_factory=dict)

    def verdict(self) -> FitVerdict:
        fits, best = list(self.fits.values()), {}
        for measure, sign in (("bic", 1), ("aic", 1), ("cv_ll", -1), ("mse", 1)):
            if scored := [fit for fit in fits if getattr(fit, measure) is not None]:
                ranks = [(float(f"{sign * getattr(fit, measure):.7g}"), fit.parameters) for fit in scored]
                best[measure] = scored[ranks.index(min(ranks))].model
        return FitVerdict(
            group=self.group,
            condition=self.condition,
            trials=fits[0].trials,
            subjects=self.design.subjects,
            resampled=self.design.resampled,
            best=best,
        )


def result_fields(comparisons: Sequence[Comparison[Any]]) -> dict[str, Any]:
    """The fields of a `ComparisonResult` that fitted comparisons give."""
    by_subject = (fits for each in comparisons for fits in zip(*each.subject_fits.values(), strict=True))
    return {
        "verdicts": [each.verdict() for each in comparisons],
        "fits": [fit for each in comparisons for fit in each.fits.values()],
        "subjects": [fit for fits in by_subject for fit in fits],
    }


def fit_models(
    comparisons: Sequence[Comparison[Any]],
    unit: float,
    by_subject: bool,
    refits: int,
    confidence: float,
    seed: int,
    work: Work,
) -> list[str]:
    """Fills in each comparison's fits by maximum likelihood, and returns notes for their reader."""
    notes = []
    if by_subject and sum(len(each.subjects) * len(each.models) for each in comparisons) > _MOST_SUBJECT_FITS:
        by_subject = False
        notes.append(
            f"Subjects were not fitted or cross-validated: that would be over {_MOST_SUBJECT_FITS:,} fits."
        )
    if few := [
        title(each.group, each.condition) for each in comparisons if each.design.resampled == "trials"
    ]:
        notes.append(
            f"With fewer than {ENOUGH_SUBJECTS} subjects in {listed(few)}, error bars and intervals there "
            "are over trials. They describe these subjects, and do not generalize to others."
        )
    chunks = [(model, each.design, by_subject) for each in comparisons for model in each.models.values()]
    outcomes, done, total = work.map(_fit, chunks), 0, len(chunks) * (_FIRST_FITS + refits)

    # One comparison at a time, since a pooled fit's guide can be large.
    for number, comparison in enumerate(comparisons):
        found = {}
        for name in comparison.models:
            found[name] = next(outcomes)
            work.report((done := done + _FIRST_FITS) / total)
        _tabulate(comparison, found, unit, confidence)
        notes += _unreliable_winner(comparison)

        starts = [(model, found[name][0]) for name, model in comparison.models.items()]
        size, replicates, parts = int(np.clip(_CHUNK_COST // comparison.cost, 1, 250)), range(refits), []
        batches = [
            (starts, comparison.design, (seed, number), replicates[at:][:size]) for at in replicates[::size]
        ]
        for fits in work.map(_refit, batches):
            parts.append(fits)
            work.report((done := done + sum(len(each.ll) for each in fits)) / total)
        if parts:
            _add_intervals(
                comparison, [Fits.joined(each) for each in zip(*parts, strict=True)], unit, confidence
            )
    return notes


def _fit(chunk: tuple[Likelihood, Design, bool]) -> _Outcome:
    model, design, by_subject = chunk
    pooled = model.fit(design.pooled())
    if not by_subject or design.subjects < 2:
        return pooled, None
    return pooled, (model.fit(design.by_subject(), pooled), cross_validate(model, design, pooled))


def _refit(chunk: tuple[list[tuple[Likelihood, Fits]], Design, tuple[int, int], range]) -> list[Fits]:
    return bootstrap(*chunk)


def _tabulate(
    comparison: Comparison[Any], outcomes: dict[str, _Outcome], unit: float, confidence: float
) -> None:
    def rows(name: str, fits: Fits, null: Fits, trials: Floats, **columns: Any) -> list[dict[Any, Any]]:
        estimates, count = comparison.models[name].estimates(fits.values, unit), fits.values.shape[1]
        columns |= {
            "group": comparison.group,
            "condition": comparison.condition,
            "model": name,
            "trials": trials.round(),
            "ll": fits.ll,
            "ll_gain": fits.ll - null.ll,
            "aic": 2 * count - 2 * fits.ll,
            "bic": count * np.log(trials) - 2 * fits.ll,
            "converged": fits.converged,
            "on_bound": [list(compress(estimates, stuck)) for stuck in fits.on_bound],
        }
        return pd.DataFrame(estimates | columns).to_dict("records")

    null, null_subjects = next(iter(outcomes.values()))
    trials = sums(comparison.design.subject, comparison.design.weight)
    for name, (pooled, subjects) in outcomes.items():
        (row,) = rows(name, pooled, null, trials.sum(keepdims=True), parameters=pooled.values.shape[1])
        fit = comparison.fits[name] = PooledFit(**row)
        comparison.values[name] = pooled.values[0]
        if subjects and null_subjects:
            (own, held_out), (null_own, null_held_out) = subjects, null_subjects
            each = rows(name, own, null_own, trials, cv_ll=held_out, subject=comparison.subjects)
            comparison.subject_fits[name] = [SubjectFit(**row) for row in each]
            fit.cv_ll, fit.subjects_best, gains = float(held_out.sum()), 0, held_out - null_held_out
            if pooled is not null:
                gain, se = float(gains.sum()), float(np.sqrt(len(gains)) * gains.std(ddof=1))
                fit.cv_gain, fit.cv_gain_se = gain, se
                fit.beats_null = bool(gain > critical_t(len(gains) - 1, 1 - confidence) * se + 1e-6)
    by_subject = zip(*comparison.subject_fits.values(), strict=True)
    for name, count in Counter(min(fits, key=attrgetter("bic")).model for fits in by_subject).items():
        comparison.fits[name].subjects_best = count


def _unreliable_winner(comparison: Comparison[Any]) -> list[str]:
    """BIC takes pooled trials as independent, so subjects' own quirks can make it pick a category model."""
    best = comparison.fits[comparison.verdict().best["bic"]]
    if best.beats_null is not False:
        return []
    return [
        f"In “{title(best.group, best.condition)}”, the best model by BIC does not reliably beat the null "
        f"model across the {len(comparison.subjects)} subjects: its cross-validated gain is "
        f"{best.cv_gain:.1f}, with a standard error of {best.cv_gain_se:.1f}."
    ]


def _add_intervals(comparison: Comparison[Any], refits: list[Fits], unit: float, confidence: float) -> None:
    tails, null = comparison.design.tails(confidence), refits[0]
    for row, fits in zip(comparison.fits.values(), refits, strict=True):
        spread = comparison.models[row.model].estimates(fits.values, unit)
        if fits is not null:
            spread["ll_gain"] = fits.ll - null.ll
        row.intervals = {name: tuple(np.quantile(values, tails).tolist()) for name, values in spread.items()}
        row.unconverged_refits = int((~fits.converged).sum())
