"""Fits a model to pooled trials, to each subject, to cross-validation folds and to bootstrap samples."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, Protocol, Self

import numpy as np
import scipy

from chromalex.arrays import Bools, Floats, Ints
from chromalex.memory.statistics import critical_t

# With fewer subjects, resampling them gives too few different samples to make an interval.
ENOUGH_SUBJECTS = 5
_MOST_FOLDS = 20
_FOLDS_BEYOND_THAT = 10
_ROWS_AT_ONCE = 100_000

Unit = Literal["subjects", "trials"]


@dataclass(frozen=True)
class Samples:
    """Several weighted selections of a model's rows, end to end, each in the order of the rows."""

    count: int
    sample: Ints
    row: Ints
    weight: Floats

    @classmethod
    def weighted(cls, weights: Floats) -> Self:
        """From samples by rows of weights."""
        sample, row = np.nonzero(weights)
        return cls(len(weights), sample, row, weights[sample, row])

    @classmethod
    def split(cls, part: Ints, weight: Floats) -> Self:
        """Each row goes to the one sample that `part` numbers."""
        row = np.argsort(part, kind="stable")
        return cls(int(part.max()) + 1, part[row], row, weight[row])

    def only(self, samples: Ints) -> Self:
        """`samples` rises."""
        if len(samples) == self.count:
            return self
        renumbered = np.full(self.count, -1)
        renumbered[samples] = np.arange(len(samples))
        sample = renumbered[self.sample]
        kept = sample >= 0
        return type(self)(len(samples), sample[kept], self.row[kept], self.weight[kept])

    def blocks(self, size: int) -> Iterator[Self]:
        for start in range(0, len(self.row), size):
            part = slice(start, start + size)
            yield type(self)(self.count, self.sample[part], self.row[part], self.weight[part])

    def cells(self, stimulus_of_row: Ints) -> tuple[Ints, Ints, Ints]:
        """Each run of one sample and one stimulus: where it starts, its sample and its stimulus."""
        stimulus = stimulus_of_row[self.row]
        changes = (stimulus[1:] != stimulus[:-1]) | (self.sample[1:] != self.sample[:-1])
        starts = np.flatnonzero(np.append(True, changes))
        return starts, self.sample[starts], stimulus[starts]


@dataclass(frozen=True)
class Fits:
    """One for each sample. `values` and `on_bound` are samples by parameters."""

    values: Floats
    ll: Floats
    converged: Bools
    on_bound: Bools
    # What a pooled fit learned that makes fits to similar samples quicker. Its model knows the meaning.
    guide: Any = None

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        columns = zip(*((part.values, part.ll, part.converged, part.on_bound) for part in parts), strict=True)
        return cls(*(np.concatenate(column) for column in columns))


class Likelihood(Protocol):
    def estimates(self, values: Floats, unit: float) -> dict[str, Floats]:
        """Samples by parameters as named columns, with `unit` of the user's units in one of the model's."""

    def fit(self, samples: Samples, near: Fits | None = None, resampled: bool = False) -> Fits:
        """`near` is the pooled fit; `resampled` says that every sample is much like the pooled one."""

    def log_likelihood(self, samples: Samples, values: Floats) -> Floats: ...


@dataclass(frozen=True)
class Design:
    """Who gave each row, numbered from 0, and how many trials it stands for."""

    subject: Ints
    weight: Floats

    @property
    def subjects(self) -> int:
        return int(self.subject.max()) + 1

    @property
    def trials(self) -> int:
        return round(self.weight.sum())

    @property
    def resampled(self) -> Unit:
        return "subjects" if self.subjects >= ENOUGH_SUBJECTS else "trials"

    @property
    def clusters(self) -> Ints | None:
        """Each row's subject, if there are enough for standard errors between subjects."""
        return self.subject if self.resampled == "subjects" else None

    @property
    def folds(self) -> int:
        return self.subjects if self.subjects <= _MOST_FOLDS else _FOLDS_BEYOND_THAT

    def tails(self, confidence: float) -> tuple[float, float]:
        """The quantiles of a bootstrap interval. Plain ones are too close together for few subjects, so these
        are as far out as a t interval's ends (Hesterberg's expanded percentiles)."""
        n = self.subjects if self.resampled == "subjects" else max(self.trials, 2)
        tail = float(scipy.special.ndtr(-np.sqrt(n / (n - 1)) * critical_t(n - 1, 1 - confidence)))
        return tail, 1 - tail

    def pooled(self) -> Samples:
        return Samples.weighted(self.weight[None])

    def by_subject(self) -> Samples:
        return Samples.split(self.subject, self.weight)

    def resample(self, rng: np.random.Generator) -> Floats:
        if self.resampled == "subjects":
            drawn = np.bincount(rng.integers(self.subjects, size=self.subjects), minlength=self.subjects)
            return self.weight * drawn[self.subject]
        if (self.weight == 1).all():
            return np.bincount(rng.integers(self.trials, size=self.trials), minlength=self.trials).astype(
                float
            )
        return rng.multinomial(self.trials, self.weight / self.weight.sum()).astype(float)


def cross_validate(model: Likelihood, design: Design, pooled: Fits) -> Floats:
    """Each subject's log likelihood under a fit to other subjects. Needs two or more."""
    fold = np.arange(design.subjects) % design.folds
    training = (design.weight * (fold[design.subject] != left_out) for left_out in range(design.folds))
    fits = Fits.joined(model.fit(samples, pooled, resampled=True) for samples in _batches(training, design))
    return model.log_likelihood(design.by_subject(), fits.values[fold])


def bootstrap(
    models: list[tuple[Likelihood, Fits]], design: Design, seed: tuple[int, ...], replicates: range
) -> list[Fits]:
    """Refits each model, given with its pooled fit, to the same samples, seeded by replicate."""
    weights = (design.resample(np.random.default_rng([*seed, replicate])) for replicate in replicates)
    batches = [
        [model.fit(samples, pooled, resampled=True) for model, pooled in models]
        for samples in _batches(weights, design)
    ]
    return [Fits.joined(parts) for parts in zip(*batches, strict=True)]


def _batches(weights: Iterator[Floats], design: Design) -> Iterator[Samples]:
    while batch := list(islice(weights, max(1, _ROWS_AT_ONCE // len(design.weight)))):
        yield Samples.weighted(np.array(batch))
