"""Fits several models to the same trials, in chunks, for reconstruction and 2AFC alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Annotated, Any, Generic

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.comparison_result import title
from chromalex.memory.condition import Condition, Ruler
from chromalex.memory.design import ENOUGH_SUBJECTS
from chromalex.memory.fitter.estimation import AnyLikelihood, Fit, HeldOut, best_size
from chromalex.memory.fitter.optimizer import Maxima
from chromalex.memory.fitter.parameters import Layout
from chromalex.memory.geometry import HueCategories
from chromalex.memory.stimuli import listed
from chromalex.work import Work, call

Refits = Annotated[int, Field(ge=0, le=10_000)]
Confidence = Annotated[float, Field(ge=0.5, le=0.999)]

_Chunk = tuple[list[Any], Callable[[], list[Any]]]

_MOST_SUBJECT_FITS = 20_000
_REDRAWS = 20
_ROWS_IN_A_CHUNK = 400_000


@dataclass(frozen=True)
class Outcome(Generic[AnyLikelihood]):
    """An outcome is a model's fit to all of a condition's trials, with the refits that judge it."""

    fit: Fit[AnyLikelihood]
    folds: HeldOut | None
    """These hold out subjects if there are enough for intervals, and otherwise trials."""
    scored: HeldOut | None
    """These hold out subjects if there are two or more, and otherwise trials."""
    redrawn: Maxima | None
    """These are fitted with the categories from resamples of their answers."""
    described: Any
    """This is what the task's `describe` made of the fit."""


@dataclass(frozen=True)
class SubjectOutcome:
    """This is one subject's own fit, and what the fit to the others gave that subject."""

    layout: Layout
    point: Floats
    ll: float
    converged: bool
    held_out_ll: float | None


@dataclass
class Redraws:
    """These are the categories of some resamples of their answers. They are drawn when first needed."""

    named: NamedCategories
    trials: Condition

    @cached_property
    def _drawn(self) -> list[HueCategories]:
        rngs = (np.random.default_rng([self.trials.design.seed[0], n]) for n in range(_REDRAWS))
        return [drawn for rng in rngs if (drawn := _redraw(self.named, self.trials.ruler, rng))]

    def __iter__(self) -> Iterator[HueCategories]:
        return iter(self._drawn)


@dataclass
class Comparison(Generic[AnyLikelihood]):
    """A comparison holds the models of one group's trials in one condition, with the null model first."""

    group: str | None
    condition: str
    subjects: list[str]
    likelihoods: dict[str, AnyLikelihood]
    shown: list[str]
    """These are the models that were asked for. Any others only serve the findings."""
    named: NamedCategories
    levels: dict[str, str] = field(default_factory=dict)
    """These are the levels of the factors that make the condition, if there are several."""
    rival_categories: bool = False
    """This is true if there is one other group, and it has other categories."""
    orders: dict[str, list[str]] = field(default_factory=dict)
    """These are the levels of each factor that came in an order. A lone factor's name is empty."""
    factor: str | None = None
    """This is the column of which `condition` is a bare level."""
    # Fitting fills in the rest, by model.
    redraws: Iterable[HueCategories] = ()
    outcomes: dict[str, Outcome[AnyLikelihood]] = field(default_factory=dict)
    subject_outcomes: dict[str, list[SubjectOutcome]] = field(default_factory=dict)
    refits: dict[str, list[Maxima]] = field(default_factory=dict)

    @property
    def trials(self) -> Condition:
        return self.likelihoods["null"].condition

    @property
    def names(self) -> dict[str, Any]:
        return {"group": self.group, "condition": self.condition}


def fit_models(
    comparisons: Sequence[Comparison[AnyLikelihood]],
    describe: Callable[[Fit[AnyLikelihood]], Any],
    by_subject: bool,
    refits: int,
    work: Work,
    share: float = 1,
) -> list[str]:
    """Fills in each comparison's outcomes, and returns notes for the reader. `describe` runs on a worker.

    This is the first `share` of the job's work.
    """
    notes = []
    if by_subject and sum(len(each.subjects) * len(each.shown) for each in comparisons) > _MOST_SUBJECT_FITS:
        by_subject = False
        notes.append(f"Subjects were not fitted alone: that would be over {_MOST_SUBJECT_FITS:,} fits.")
    if few := [title(**each.names) for each in comparisons if each.trials.design.resampled == "trials"]:
        notes.append(
            f"With fewer than {ENOUGH_SUBJECTS} subjects in {listed(few)}, error bars and intervals there "
            "are over trials. They describe these subjects, and do not generalize to others."
        )
    first_share = share / (1 + 0.5 * by_subject + refits / 50)
    work.report(0)

    redraws: dict[int, Redraws] = {}
    for each in comparisons:
        if id(each.named) not in redraws:
            redraws[id(each.named)] = Redraws(each.named, each.trials)
        each.redraws = redraws[id(each.named)]
    pooled = [(each, name) for each in comparisons for name in each.likelihoods]
    chunks = [
        partial(
            _fit_pooled, each.likelihoods[name], [*each.redraws], describe if name in each.shown else None
        )
        for each, name in pooled
    ]
    for done, ((each, name), outcome) in enumerate(zip(pooled, work.map(call, chunks), strict=True), 1):
        each.outcomes[name] = outcome
        work.report(first_share * done / len(pooled))

    later = [
        part
        for each in comparisons
        for name in each.shown
        for part in _later_chunks(each, name, by_subject, refits)
    ]
    outcomes = work.map(call, [chunk for _, chunk in later])
    for done, ((found, _), more) in enumerate(zip(later, outcomes, strict=True), 1):
        found += more
        work.report(first_share + (share - first_share) * done / len(later))
    return notes


def _later_chunks(comparison: Comparison[Any], name: str, by_subject: bool, refits: int) -> list[_Chunk]:
    """Gives each chunk that starts from the pooled fit, after the list that its outcomes go in."""
    outcome, trials = comparison.outcomes[name], comparison.trials
    first, chunks = comparison.likelihoods[name], list[_Chunk]()
    slow = first.model.tabulated or first.model.grows
    if by_subject and trials.design.subjects > 1:
        found: list[Any] = comparison.subject_outcomes.setdefault(name, [])
        subjects = enumerate(trials.design.rows_by_subject())
        while batch := dict(islice(subjects, 2 if slow else 100)):
            chunks.append((found, partial(_fit_subjects, first, replace(outcome, described=None), batch)))
    size = int(np.clip(_ROWS_IN_A_CHUNK // (len(trials.target) * (1 + 9 * slow)), 1, 100))
    for start in range(0, refits, size):
        found, replicates = comparison.refits.setdefault(name, []), range(refits)[start:][:size]
        chunks.append((found, partial(_bootstrap, outcome.fit, comparison.named, replicates)))
    return chunks


def _fit_pooled(
    likelihood: AnyLikelihood,
    redraws: list[HueCategories],
    describe: Callable[[Fit[AnyLikelihood]], Any] | None,
) -> Outcome[AnyLikelihood]:
    design = likelihood.condition.design
    if design.trials < 2:
        fit, folds, scored = Fit.search(likelihood), None, None
    else:
        fit = best_size(likelihood, lambda each: each.hold_out(design.scored).ll.sum())
        scored = fit.hold_out(design.scored)
        folds = scored if design.resampled == design.scored else fit.hold_out(design.resampled)
    uncertain = describe and redraws and likelihood.model.needs_categories
    redrawn = fit.resampled((design.weight, each) for each in redraws) if uncertain else None
    return Outcome(fit, folds, scored, redrawn, describe and describe(fit))


def _fit_subjects(
    first: AnyLikelihood, outcome: Outcome[AnyLikelihood], subjects: dict[int, Ints]
) -> list[SubjectOutcome]:
    """A subject's number of categories is chosen by BIC, since one person has no others to hold out."""
    pooled, design = outcome.fit.likelihood, first.condition.design
    if first.model.grows:
        alone = (replace(first, condition=first.condition.of_subject(rows)) for rows in subjects.values())
        fits = [best_size(each, lambda fit: -fit.bic) for each in alone]
    else:
        fits = outcome.fit.of_subjects(list(subjects.values()))

    def held_out_ll(subject: int) -> float | None:
        if outcome.scored is None or design.scored != "subjects":
            return None
        point = outcome.scored.fits.point[np.searchsorted(design.folds, design.fold[subject])]
        return float(
            pooled.objective(pooled.blocks(subjects[subject]), design.weight)(pooled.layout.values(point))[0]
        )

    return [
        SubjectOutcome(fit.likelihood.layout, fit.point, fit.ll, fit.converged, held_out_ll(subject))
        for subject, fit in zip(subjects, fits, strict=True)
    ]


def _bootstrap(fit: Fit[AnyLikelihood], named: NamedCategories, replicates: range) -> list[Maxima]:
    """Every model gets the same samples, because they are seeded by replicate."""
    trials, uses_categories = fit.likelihood.condition, fit.likelihood.model.needs_categories
    rngs = (np.random.default_rng([*trials.design.seed, replicate]) for replicate in replicates)
    samples = (
        (trials.design.resample(rng), _redraw(named, trials.ruler, rng) if uses_categories else None)
        for rng in rngs
    )
    return [fit.resampled(samples)]


def _redraw(named: NamedCategories, ruler: Ruler, rng: np.random.Generator) -> HueCategories | None:
    drawn = named.redrawn(rng)
    return drawn and ruler.place_categories(drawn)
