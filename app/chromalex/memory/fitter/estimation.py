"""Fits a likelihood to all trials, to each subject, with each fold held out, and to resamples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Generic, Self, TypeVar

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.errors import InputError
from chromalex.memory.design import Unit
from chromalex.memory.fitter.likelihood import Block, Likelihood, Objective
from chromalex.memory.fitter.optimizer import Maxima, Objectives, curvature_at, maximize
from chromalex.memory.geometry import HueCategories
from chromalex.memory.models.base import Values

AnyLikelihood = TypeVar("AnyLikelihood", bound=Likelihood)

TOLERANCE = 1e-7
# A refit stops within a few hundredths of a standard error, and then takes one more step.
_FOLD_TOLERANCE, _RESAMPLE_TOLERANCE = 1e-4, 1e-3
_ROWS_AT_ONCE = 2_000_000
# A model stops growing after so many more categories have not helped.
_PATIENCE = 2


@dataclass(frozen=True)
class HeldOut:
    """These are the fits that left out each fold, and the log likelihood that each gave its fold."""

    fits: Maxima
    ll: Floats


@dataclass(frozen=True)
class Fit(Generic[AnyLikelihood]):
    """A fit is the maximum of a likelihood, from which fits to similar trials start."""

    likelihood: AnyLikelihood
    point: Floats
    ll: float
    converged: bool
    curvature: Floats | None = None

    @classmethod
    def search(cls, likelihood: AnyLikelihood, starts: Sequence[Values] | None = None) -> Self:
        """Climbs from each start, and keeps the highest."""
        layout, objective = likelihood.layout, _whole(likelihood)
        points = np.array([layout.start(start) for start in starts or likelihood.starts()])
        objectives = _at_points(likelihood, [objective] * len(points))
        curvature = curvature_at(objectives, points, layout.high)
        best = maximize(objectives, points, layout.low, layout.high, curvature, TOLERANCE).best_of(
            len(points)
        )
        if not np.isfinite(best.value[0]):
            raise InputError(
                f"models: {likelihood.model.name!r} gives some trial no finite log density or gradient at "
                "its starts. Check its `log_density`, and the ranges of its parameters."
            )
        curvature = curvature_at(objectives, best.point, layout.high)[0]
        return cls(likelihood, best.point[0], float(best.value[0]), bool(best.converged[0]), curvature)

    @property
    def values(self) -> dict[str, Floats]:
        return self.likelihood.layout.named(self.point)

    @property
    def bic(self) -> float:
        return len(self.point) * np.log(self.likelihood.condition.design.weight.sum()) - 2 * self.ll

    def hold_out(self, unit: Unit) -> HeldOut:
        design, blocks = self.likelihood.condition.design, _all_blocks(self.likelihood)
        rest = ((design.weight - weight, None) for weight in design.held_out(unit))
        fits = self._refit(blocks, rest, _FOLD_TOLERANCE)
        folds = zip(design.held_out(unit), self.likelihood.layout.values(fits.point), strict=True)
        return HeldOut(fits, np.array([self.likelihood.objective(blocks, w)(at)[0] for w, at in folds]))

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
            found = self._climb(objectives, np.tile(self.point, (len(batch), 1)), shares, tolerance)
            parts.append((found.point, found.value, found.converged))
        return Maxima(*map(np.concatenate, zip(*parts, strict=True)))

    def _climb(self, objectives: list[Objective], start: Floats, shares: Floats, tolerance: float) -> Maxima:
        assert self.curvature is not None
        layout, curvature = self.likelihood.layout, self.curvature * shares.clip(1e-9)[:, None, None]
        at_points = _at_points(self.likelihood, objectives)
        return maximize(at_points, start, layout.low, layout.high, curvature, tolerance)


def best_size(likelihood: AnyLikelihood, merit: Callable[[Fit[AnyLikelihood]], float]) -> Fit[AnyLikelihood]:
    """Fits a model and, if it can take more categories, adds them for as long as its merit rises."""
    fits, merits = [Fit.search(likelihood)], list[float]()
    while larger := fits[-1].likelihood.model.larger(likelihood.condition, fits[-1].values):
        merits = merits or [merit(fits[0])]
        model, starts = larger
        grown = replace(likelihood, model=model)
        fits.append(Fit.search(grown, [{**fits[-1].values, **start} for start in starts]))
        merits.append(merit(fits[-1]))
        if np.argmax(merits) < len(merits) - _PATIENCE:
            break
    return fits[int(np.argmax(merits or [0]))]


def _all_blocks(likelihood: Likelihood) -> list[Block]:
    return likelihood.blocks(np.arange(len(likelihood.condition.target)))


def _whole(likelihood: Likelihood) -> Objective:
    return likelihood.objective(_all_blocks(likelihood), likelihood.condition.design.weight)


def _at_points(likelihood: Likelihood, objectives: Sequence[Objective]) -> Objectives:
    def at_points(problems: Ints, points: Floats) -> tuple[Floats, Floats]:
        values = likelihood.layout.values(points)
        found = np.array([objectives[problem](at) for problem, at in zip(problems, values, strict=True)])
        return found[:, 0], found[:, 1:] * likelihood.layout.slopes(values)

    return at_points


def _batches(
    samples: Iterator[tuple[Floats, HueCategories | None]], size: int
) -> Iterator[list[tuple[Floats, HueCategories | None]]]:
    while batch := list(islice(samples, size)):
        yield batch
