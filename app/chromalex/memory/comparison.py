"""Fits rival models to the same trials and tabulates them, for reconstruction and 2AFC alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import Field

from chromalex.arrays import Bools, Floats, Texts
from chromalex.errors import InputError
from chromalex.legacy import Request
from chromalex.memory.category_sources import NamedCategories
from chromalex.memory.comparison_result import FitVerdict, PooledFit, SubjectFit
from chromalex.memory.estimation import (
    ENOUGH_SUBJECTS,
    Design,
    Fits,
    Likelihood,
    bootstrap,
    cross_validate,
    information_criteria,
)
from chromalex.memory.geometry import HueCategories
from chromalex.memory.statistics import critical_t, sums
from chromalex.memory.stimuli import HueRange, listed
from chromalex.result import Table
from chromalex.schema import Name, Seed
from chromalex.work import Work

MOST_COMPARISONS = 40
_MOST_SUBJECT_FITS = 20_000
# Rows times (categories + 2). A worker needs about 125 bytes for each.
_MOST_SIZE = 6_000_000
_FIRST_FITS = 50  # a model's, in refits
_CHUNK_COST = 15_000_000

Fitted = TypeVar("Fitted", bound=Likelihood)
# From a model and its parameter values, samples by parameters, to named values in the user's units.
Describe = Callable[[Fitted, Floats], dict[str, Floats]]
_Refits = tuple[list[tuple[Any, Fits]], Design, tuple[int, int], range]


class ComparisonRequest(Request):
    dataset: Name
    """The id of the uploaded trials."""
    spectrum: HueRange | None = None
    """The hues laid from 0 to 1. Default for Munsell data: the shortest run that holds the stimuli."""
    conditions: list[Name] | None = Field(None, min_length=1, max_length=MOST_COMPARISONS)
    """Default: all. Each is fitted on its own."""
    by_subject: bool = True
    """Also fit each subject, and cross-validate over subjects."""
    bootstrap: int = Field(0, ge=0, le=10_000)
    """Refits of every model, for intervals: over subjects, or over trials with under five subjects."""
    confidence: float = Field(0.95, ge=0.5, le=0.999)
    seed: Seed = 0

    def rows_in_conditions(self, condition: Texts) -> Bools:
        if self.conditions is None:
            return np.ones(len(condition), dtype=bool)
        present = np.unique(condition).tolist()
        if missing := [name for name in self.conditions if name not in present]:
            raise InputError(f"conditions: the dataset has no {listed(missing)}. It has {listed(present)}.")
        return np.isin(condition, self.conditions)


@dataclass(frozen=True)
class Contest(Generic[Fitted]):
    """Models of the same trials, the null first. `cost` is the rough work in one refit of them all."""

    group: str | None
    condition: str
    subjects: list[str]
    design: Design
    models: dict[str, Fitted]
    cost: int


@dataclass(frozen=True)
class Outcome:
    pooled: Fits
    subjects: Fits | None
    held_out: Floats | None


@dataclass(frozen=True)
class Standings:
    """Each list has an entry for each contest."""

    values: list[dict[str, Floats]]
    fits: list[list[PooledFit]]
    subjects: list[SubjectFit]
    notes: list[str]


def rival_categories(named: NamedCategories) -> dict[str, HueCategories]:
    """The paper's models: none of the categories, each alone, and all of them."""
    every = named.categories
    alone = {f"only {name}": every.only(index) for index, name in enumerate(named.names) if len(every) > 1}
    return {"null": every.only(), **alone, **({"all": every} if len(every) else {})}


def check_size(comparisons: int, rows: int, categories: int) -> None:
    if comparisons > MOST_COMPARISONS:
        raise InputError(
            f"dataset: it has {comparisons:,} conditions to fit, and the most is {MOST_COMPARISONS}. "
            "Choose some with `conditions`, or check which column was read as the condition."
        )
    if rows > (most := _MOST_SIZE // (categories + 2)):
        raise InputError(
            f"dataset: it has {rows:,} rows to fit, and with {categories} categories the most is {most:,}. "
            "Choose fewer conditions or terms."
        )


def compare(
    contests: Sequence[Contest[Fitted]], describe: Describe[Fitted], request: ComparisonRequest, work: Work
) -> Standings:
    notes, by_subject = [], request.by_subject
    if by_subject and sum(len(c.subjects) * len(c.models) for c in contests) > _MOST_SUBJECT_FITS:
        by_subject = False
        notes.append(
            f"Subjects were not fitted or cross-validated: that would be over {_MOST_SUBJECT_FITS:,} fits."
        )
    if few := [_title(contest) for contest in contests if contest.design.resampled == "trials"]:
        notes.append(
            f"With fewer than {ENOUGH_SUBJECTS} subjects in {listed(few)}, error bars and intervals there "
            "are over trials. They describe these subjects, and do not generalize to others."
        )

    first = [(model, contest.design, by_subject) for contest in contests for model in contest.models.values()]
    outcomes, standings = work.map(_fit, first), Standings([], [], [], notes)
    done, total = 0, len(first) * (_FIRST_FITS + request.bootstrap)

    def advance(refits: int) -> None:
        nonlocal done
        done += refits
        work.report(done / total)

    # One contest at a time, since a pooled fit's guide can be large.
    for number, contest in enumerate(contests):
        found = {}
        for name in contest.models:
            found[name] = next(outcomes)
            advance(_FIRST_FITS)
        parts = []
        for fits in work.map(_refit, _refit_chunks(contest, found, request, number)):
            parts.append(fits)
            advance(sum(len(each.ll) for each in fits))
        resampled = [Fits.joined(model) for model in zip(*parts, strict=True)]
        rows, subjects = _tabulate(contest, found, describe)
        _test_against_null(rows, found, request.confidence)
        standings.notes.extend(_doubts(rows, contest))
        if resampled:
            _add_intervals(rows, contest, resampled, describe, request)
        standings.values.append({name: outcome.pooled.values[0] for name, outcome in found.items()})
        standings.fits.append(rows)
        standings.subjects.extend(subjects)
    return standings


def verdict(fits: list[PooledFit], design: Design) -> FitVerdict:
    best = {}
    for measure in ("bic", "aic", "cv_ll", "mse"):
        sign = -1 if measure == "cv_ll" else 1
        scored = [fit for fit in fits if getattr(fit, measure) is not None]
        if scored:
            ranks = [(float(f"{sign * getattr(fit, measure):.7g}"), fit.parameters) for fit in scored]
            best[measure] = scored[ranks.index(min(ranks))].model
    return FitVerdict(
        group=fits[0].group,
        condition=fits[0].condition,
        trials=fits[0].trials,
        subjects=design.subjects,
        resampled=design.resampled,
        best=best,
    )


def _fit(chunk: tuple[Likelihood, Design, bool]) -> Outcome:
    model, design, by_subject = chunk
    pooled = model.fit(design.pooled())
    if not by_subject or design.subjects < 2:
        return Outcome(pooled, None, None)
    return Outcome(pooled, model.fit(design.by_subject(), pooled), cross_validate(model, design, pooled))


def _refit_chunks(
    contest: Contest[Fitted], found: dict[str, Outcome], request: ComparisonRequest, number: int
) -> list[_Refits]:
    starts = [(model, found[name].pooled) for name, model in contest.models.items()]
    size, replicates = int(np.clip(_CHUNK_COST // contest.cost, 1, 250)), range(request.bootstrap)
    return [
        (starts, contest.design, (request.seed, number), replicates[first : first + size])
        for first in replicates[::size]
    ]


def _refit(chunk: _Refits) -> list[Fits]:
    return bootstrap(*chunk)


def _tabulate(
    contest: Contest[Fitted], outcomes: dict[str, Outcome], describe: Describe[Fitted]
) -> tuple[list[PooledFit], list[SubjectFit]]:
    def rows(name: str, fits: Fits, null: Fits, trials: Floats, held_out: Sequence[float | None]) -> Table:
        model = contest.models[name]
        described = describe(model, fits.values)
        return [
            {"group": contest.group, "condition": contest.condition, "model": name, "trials": round(count)}
            | {parameter: values[index] for parameter, values in described.items()}
            | dict(zip(("aic", "bic"), information_criteria(ll, len(model.parameters), count), strict=True))
            | {
                "ll": ll,
                "ll_gain": ll - null.ll[index],
                "cv_ll": held_out[index],
                "converged": bool(fits.converged[index]),
            }
            | {"on_bound": [p for p, stuck in zip(described, fits.on_bound[index], strict=False) if stuck]}
            for index, (ll, count) in enumerate(zip(fits.ll.tolist(), trials.tolist(), strict=True))
        ]

    null, trials = outcomes["null"], sums(contest.design.subject, contest.design.weight)
    pooled, own = [], []
    for name, outcome in outcomes.items():
        total = None if outcome.held_out is None else float(outcome.held_out.sum())
        (row,) = rows(name, outcome.pooled, null.pooled, trials.sum(keepdims=True), [total])
        pooled.append(PooledFit(**row, parameters=len(contest.models[name].parameters)))
        if outcome.subjects and null.subjects and outcome.held_out is not None:
            each = rows(name, outcome.subjects, null.subjects, trials, outcome.held_out.tolist())
            own.append(
                [SubjectFit(**row, subject=who) for row, who in zip(each, contest.subjects, strict=True)]
            )
    if own:
        winners = np.array([[fit.bic for fit in fits] for fits in own]).argmin(axis=0)
        for index, fit in enumerate(pooled):
            fit.subjects_best = int((winners == index).sum())
    return pooled, [fit for fits in zip(*own, strict=True) for fit in fits]


def _test_against_null(rows: list[PooledFit], outcomes: dict[str, Outcome], confidence: float) -> None:
    null = outcomes["null"].held_out
    for row in rows[1:]:
        own = outcomes[row.model].held_out
        if own is not None and null is not None:
            gain, se = float((own - null).sum()), float(np.sqrt(len(own)) * (own - null).std(ddof=1))
            row.cv_gain, row.cv_gain_se = gain, se
            row.beats_null = bool(gain > critical_t(len(own) - 1, 1 - confidence) * se + 1e-6)


def _doubts(rows: list[PooledFit], contest: Contest[Any]) -> list[str]:
    """BIC takes pooled trials as independent, so subjects' own quirks can make it pick a category model."""
    winner = verdict(rows, contest.design).best["bic"]
    return [
        f"In “{_title(contest)}”, the best model by BIC does not reliably beat the null model across the "
        f"{len(contest.subjects)} subjects: its cross-validated gain is {row.cv_gain:.1f}, with a standard "
        f"error of {row.cv_gain_se:.1f}."
        for row in rows
        if row.model == winner and row.beats_null is False
    ]


def _add_intervals(
    rows: list[PooledFit],
    contest: Contest[Fitted],
    refits: list[Fits],
    describe: Describe[Fitted],
    request: ComparisonRequest,
) -> None:
    tails = contest.design.tails(request.confidence)
    for row, fits in zip(rows, refits, strict=True):
        spread = describe(contest.models[row.model], fits.values)
        if row.model != "null":
            spread["ll_gain"] = fits.ll - refits[0].ll
        row.intervals = {name: tuple(np.quantile(values, tails).tolist()) for name, values in spread.items()}
        row.unconverged_refits = int((~fits.converged).sum())


def _title(contest: Contest[Any]) -> str:
    return f"{contest.group}, {contest.condition}" if contest.group else contest.condition
