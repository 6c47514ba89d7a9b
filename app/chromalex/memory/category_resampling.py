"""Bootstrap resamples of the ratings or naming behind categories, and the categories that each gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from chromalex.arrays import Floats, Ints
from chromalex.memory.category_fits import FEWEST_RATED, RatingCurve, fit_goodness, naming_moments
from chromalex.memory.geometry import HueCategories

# Resampling fewer people than this would understate the uncertainty badly.
_FEWEST_PEOPLE = 5


@dataclass(frozen=True)
class _TermRatings:
    """These are one term's ratings. A cell is one rater at one stimulus."""

    stimuli: Floats
    rating: Floats
    cell: Ints  # of each rating
    stimulus: Ints  # of each cell
    rater: Ints  # of each cell

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        stimuli, at = np.unique(rows["stimulus"], return_inverse=True)
        cells, cell = np.unique(np.column_stack([at, rows["subject"]]), axis=0, return_inverse=True)
        return cls(stimuli, rows["rating"].to_numpy(float), cell.ravel(), cells[:, 0], cells[:, 1])

    def curve(self, trial_draws: Floats, rater_draws: Floats) -> RatingCurve:
        """The `rating_curve` of a sample that holds each trial and each rater so many times."""
        trials = np.bincount(self.cell, trial_draws)
        own = np.bincount(self.cell, trial_draws * self.rating) / np.maximum(trials, 1)
        weight = rater_draws[self.rater] * (trials > 0)
        raters = np.bincount(self.stimulus, weight).astype(float)
        mean = np.bincount(self.stimulus, weight * own) / np.maximum(raters, 1)
        squares = np.bincount(self.stimulus, weight * (own - mean[self.stimulus]) ** 2)
        variance, rated = squares / np.where(raters > 1, raters - 1, np.nan), raters > 0
        return RatingCurve(self.stimuli[rated], mean[rated], variance[rated], raters[rated])


@dataclass(frozen=True)
class RatingSample:
    """These are ratings, which are resampled by rater, or by trial where the raters are few."""

    terms: dict[str, _TermRatings]
    raters: int

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        """Takes each `subject`'s `rating`, from 0 to 1, of a `term` at a placed `stimulus`."""
        codes, raters = pd.factorize(rows["subject"])
        by_term = rows.assign(subject=codes).groupby("term", observed=True)
        return cls({str(term): _TermRatings.of(own) for term, own in by_term}, len(raters))

    def refit(self, names: Sequence[str], fitted: HueCategories, rng: np.random.Generator) -> HueCategories:
        by_rater = self.raters >= _FEWEST_PEOPLE
        raters = _draws(self.raters, rng) if by_rater else np.ones(self.raters)
        mean, sd = fitted.mean.copy(), fitted.sd.copy()
        for at, name in enumerate(names):
            term = self.terms[name]
            curve = term.curve(np.ones(len(term.cell)) if by_rater else _draws(len(term.cell), rng), raters)
            if len(curve.stimulus) >= FEWEST_RATED and curve.mean.any():
                fit = fit_goodness(curve, fitted.geometry, near=(mean[at], sd[at]))
                mean[at], sd[at] = fit.mean, fit.sd
        return replace(fitted, mean=mean, sd=sd)


@dataclass(frozen=True)
class NamingSample:
    """These are naming answers, which are resampled by speaker, or else within each stimulus."""

    stimuli: Floats
    terms: tuple[str, ...]
    cell: Ints  # of each answer, in the flattened table of stimuli by terms
    count: Floats
    speaker: Ints | None  # None unless enough speakers are told apart

    @classmethod
    def of(cls, answers: pd.DataFrame) -> Self:
        """Takes the `count` of each `term` at each placed `stimulus`, by `speaker` if that is known."""
        stimuli, at = np.unique(answers["stimulus"], return_inverse=True)
        term, terms = pd.factorize(answers["term"].astype(str), sort=True)
        speaker, speakers = pd.factorize(answers["speaker"] if "speaker" in answers else np.array([]))
        known = len(speakers) >= _FEWEST_PEOPLE and "" not in speakers and speaker.min() >= 0
        count = answers["count"].to_numpy(float)
        return cls(stimuli, tuple(terms), at * len(terms) + term, count, speaker if known else None)

    def table(self, draws: Floats | float = 1.0) -> Floats:
        """The counts, stimuli by terms, of a sample that holds each answer so many times."""
        shape = len(self.stimuli), len(self.terms)
        return np.bincount(self.cell, self.count * draws, shape[0] * shape[1]).astype(float).reshape(shape)

    def refit(self, names: Sequence[str], fitted: HueCategories, rng: np.random.Generator) -> HueCategories:
        if self.speaker is None:
            table = self.table()
            total = table.sum(axis=1)
            shares = table / np.maximum(total, 1e-300)[:, None]
            table = rng.multinomial(np.ceil(total - 1e-9).astype(int), shares).astype(float)
        else:
            table = self.table(_draws(self.speaker.max() + 1, rng)[self.speaker])
        named = table.any(axis=1)
        share = table[named][:, [self.terms.index(name) for name in names]] / table[named].sum(1)[:, None]
        (mean, sd, extent), used = np.array([fitted.mean, fitted.sd, fitted.prior]), share.any(axis=0)
        if named.sum() > 1:
            found = naming_moments(self.stimuli[named], share[:, used], fitted.geometry)
            mean[used], sd[used], extent[used] = found
        return replace(fitted, mean=mean, sd=sd, prior=extent if np.ptp(fitted.prior) else fitted.prior)


def _draws(size: int, rng: np.random.Generator) -> Floats:
    """How often each of `size` things comes up in as many draws with replacement."""
    return np.bincount(rng.integers(size, size=size), minlength=size).astype(float)
