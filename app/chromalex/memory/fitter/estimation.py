"""Fits a likelihood to all trials, to each subject, with each fold held out, and to resamples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Generic, Self, TypeVar

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.errors import InputError
from chromalex.memory.design import MOST_FOLDS, Design, Unit
from chromalex.memory.fitter.likelihood import Block, Likelihood, Objective
from chromalex.memory.fitter.optimizer import Maxima, Objectives, curvature_at, maximize
from chromalex.memory.geometry import HueCategories
from chromalex.memory.models.base import Starts, Values

AnyLikelihood = TypeVar("AnyLikelihood", bound=Likelihood)
_Item = TypeVar("_Item")

TOLERANCE = 1e-7
# A refit stops within a few hundredths of a standard error, and then takes one more step.
_FOLD_TOLERANCE, _RESAMPLE_TOLERANCE = 1e-4, 1e-3
_ROWS_AT_ONCE = 2_000_000
# Searches that only rank starts, or numbers of categories, stop sooner.
_ROUGH_TOLERANCE = 1e-2
# A model stops growing after so many more categories have not helped.
_PATIENCE = 3
# Categories are searched for afresh without each of so many runs of folds.
_PARTS = 3


@dataclass(frozen=True)
class HeldOut:
    """These are the fits that left out each fold, and the log likelihood that each gave its fold."""

    fits: Maxima
    ll: Floats
    nearby: Maxima
    """These started from the fit to all trials. They are `fits`, unless those found their own categories."""


@dataclass(frozen=True)
class Fit(Generic[AnyLikelihood]):
    """A fit is the maximum of a likelihood, from which fits to similar trials start."""

    likelihood: AnyLikelihood
    point: Floats
    ll: float
    converged: bool
    curvature: Floats | None = None
    smaller: Self | None = None
    """This is the fit with fewer categories that this one grew from."""
    _blind: list[Any] = field(default_factory=list)  # kept by `_blind_fits`

    @classmethod
    def search(cls, likelihood: AnyLikelihood, starts: Sequence[Values] | None = None) -> Self:
        """Climbs from each start, and keeps the highest."""
        families = [[start] for start in starts or likelihood.starts()]
        return cls._search(likelihood, families, likelihood.condition.design.weight, TOLERANCE)

    @classmethod
    def _search(cls, likelihood: AnyLikelihood, starts: Starts, weight: Floats, tolerance: float) -> Self:
        layout = likelihood.layout
        objective = likelihood.objective(likelihood.blocks(np.flatnonzero(weight)), weight)
        objectives = _at_points(likelihood, [objective] * len(starts))

        def likeliest(family: Sequence[Values]) -> Floats:
            points = [layout.start(start) for start in family]
            lls = [objective(layout.values(point))[0] for point in points] if len(points) > 1 else [0]
            return points[np.nan_to_num(lls, nan=-np.inf).argmax()]

        points = np.array([likeliest(family) for family in starts])
        curvature = curvature_at(objectives, points, layout.high)
        best = maximize(objectives, points, layout.low, layout.high, curvature, tolerance).best_of(
            len(points)
        )
        if not np.isfinite(best.value[0]):
            raise InputError(
                f"models: {likelihood.model.name!r} gives some trial no finite log density or gradient at "
                "its starts. Check its `log_density`, and the ranges of its parameters."
            )
        share = weight.sum() / likelihood.condition.design.weight.sum()
        curvature = curvature_at(objectives, best.point, layout.high)[0] / share
        return cls(likelihood, best.point[0], float(best.value[0]), bool(best.converged[0]), curvature)

    def larger(self, weight: Floats) -> Self | None:
        """Fits the model with one more category, if it can take one, to the trials with those weights."""
        condition = self.likelihood.condition
        seen = replace(condition, design=replace(condition.design, weight=weight))
        if not (grown := self.likelihood.model.larger(seen, self.values)):
            return None
        likelihood = replace(self.likelihood, model=grown[0])
        return replace(self._search(likelihood, grown[1], weight, _ROUGH_TOLERANCE), smaller=self)

    def settled(self) -> Self:
        """Finishes a rough search, and puts the categories in order along the axis."""
        likelihood = self.likelihood
        top = self.search(likelihood, [self.values])
        ordered = self.search(likelihood, [likelihood.model.in_order(likelihood.condition, top.values)])
        return replace(ordered, smaller=self.smaller, _blind=self._blind)

    @property
    def values(self) -> dict[str, Floats]:
        return self.likelihood.layout.named(self.point)

    @property
    def bic(self) -> float:
        return len(self.point) * np.log(self.likelihood.condition.design.weight.sum()) - 2 * self.ll

    def hold_out(self, unit: Unit) -> HeldOut:
        """Categories that were found on all trials would flatter a model, so its folds find their own."""
        design, blocks = self.likelihood.condition.design, _all_blocks(self.likelihood)
        rest = ((design.weight - weight, None) for weight in design.held_out(unit))
        fits = nearby = self._refit(blocks, rest, _FOLD_TOLERANCE)
        if self.smaller and unit == design.scored:
            fits = _joined(
                blind._refit(blocks, ((design.weight - weight, None) for weight in part), _ROUGH_TOLERANCE)
                for blind, part in zip(self._blind_fits(), _parts(design), strict=True)
            )
        folds = zip(design.held_out(unit), self.likelihood.layout.values(fits.point), strict=True)
        ll = np.array([self.likelihood.objective(blocks, weight)(at)[0] for weight, at in folds])
        return HeldOut(fits, ll, nearby)

    def resampled(self, samples: Iterable[tuple[Floats, HueCategories | None]]) -> Maxima:
        """Refits to each sample, which is the weights of the trials and any other categories."""
        return self._refit(_all_blocks(self.likelihood), samples, _RESAMPLE_TOLERANCE)

    def of_subjects(self, subjects: Sequence[Ints]) -> list[Self]:
        """Fits each subject's rows alone."""
        likelihood, layout, weight = self.likelihood, self.likelihood.layout, self._weight
        starts = np.array([layout.start(start) for start in likelihood.subject_starts(self.values)])
        objectives = [likelihood.objective(likelihood.blocks(rows), weight) for rows in subjects]
        shares = np.repeat([weight[rows].sum() for rows in subjects], len(starts)) / weight.sum()
        best = self._climb(
            [objective for objective in objectives for _ in starts],
            np.tile(starts, (len(subjects), 1)),
            shares,
            TOLERANCE,
        ).best_of(len(starts))
        ends = zip(best.point, best.value.tolist(), best.converged.tolist(), strict=True)
        return [type(self)(likelihood, *end) for end in ends]

    @property
    def _weight(self) -> Floats:
        return self.likelihood.condition.design.weight

    def _blind_fits(self) -> list[Self]:
        """Gives fits of this size that were each grown without one of the `_parts`."""
        design = self.likelihood.condition.design
        if not self.smaller:
            return [self for _ in _parts(design)]
        if not self._blind:
            for before, part in zip(self.smaller._blind_fits(), _parts(design), strict=True):
                grown = before.larger((design.weight - np.sum(part, axis=0)).round(9))
                assert grown
                self._blind.append(grown)
        return self._blind

    def _refit(
        self, blocks: list[Block], samples: Iterable[tuple[Floats, HueCategories | None]], tolerance: float
    ) -> Maxima:
        likelihood, parts = self.likelihood, []

        def constants(categories: HueCategories | None) -> Values | None:
            if categories is None or not likelihood.model.needs_categories:
                return None
            return likelihood.model.constants(replace(likelihood.condition, categories=categories))

        for batch in _batches(iter(samples), max(1, _ROWS_AT_ONCE // len(self._weight))):
            objectives = [likelihood.objective(blocks, weight, constants(other)) for weight, other in batch]
            shares = np.array([weight.sum() for weight, _ in batch]) / self._weight.sum()
            parts.append(self._climb(objectives, np.tile(self.point, (len(batch), 1)), shares, tolerance))
        return _joined(parts)

    def _climb(self, objectives: list[Objective], start: Floats, shares: Floats, tolerance: float) -> Maxima:
        assert self.curvature is not None
        layout, curvature = self.likelihood.layout, self.curvature * shares.clip(1e-9)[:, None, None]
        at_points = _at_points(self.likelihood, objectives)
        return maximize(at_points, start, layout.low, layout.high, curvature, tolerance)


def best_size(likelihood: AnyLikelihood, merit: Callable[[Fit[AnyLikelihood]], float]) -> Fit[AnyLikelihood]:
    """Fits a model and, if it can take more categories, adds them for as long as its merit rises."""
    fits = [Fit.search(likelihood)]
    if not likelihood.model.grows:
        return fits[0]
    merits = [merit(fits[0])]
    while larger := fits[-1].larger(likelihood.condition.design.weight):
        fits.append(larger)
        merits.append(merit(larger))
        # Merit can dip before the last categories are in, so the laxer AIC must have stopped improving too.
        best_by_aic = np.argmax([fit.ll - len(fit.point) for fit in fits])
        if max(np.argmax(merits), best_by_aic) < len(fits) - _PATIENCE:
            break
    return fits[np.argmax(merits)].settled()


def _parts(design: Design) -> Iterator[list[Floats]]:
    """Yields the weights of the scored folds, in a few runs."""
    folds = len(design.folds) if design.scored == "subjects" else min(MOST_FOLDS, design.trials)
    return _batches(design.held_out(design.scored), -(-folds // _PARTS))


def _joined(parts: Iterable[Maxima]) -> Maxima:
    columns = zip(*((each.point, each.value, each.converged) for each in parts), strict=True)
    return Maxima(*map(np.concatenate, columns))


def _all_blocks(likelihood: Likelihood) -> list[Block]:
    return likelihood.blocks(np.arange(len(likelihood.condition.target)))


def _at_points(likelihood: Likelihood, objectives: Sequence[Objective]) -> Objectives:
    def at_points(problems: Ints, points: Floats) -> tuple[Floats, Floats]:
        values = likelihood.layout.values(points)
        found = np.array([objectives[problem](at) for problem, at in zip(problems, values, strict=True)])
        return found[:, 0], found[:, 1:] * likelihood.layout.slopes(values)

    return at_points


def _batches(items: Iterator[_Item], size: int) -> Iterator[list[_Item]]:
    while batch := list(islice(items, size)):
        yield batch
