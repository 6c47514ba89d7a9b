"""Fits the 2AFC model to mean accuracies by range matching, as in Cibelli et al. (2016)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.memory.discrimination import choice_probability, range_match
from chromalex.memory.geometry import HueCategories
from chromalex.memory.models.choice import advantage
from chromalex.memory.statistics import sums
from chromalex.stopping import stop_if_abandoned

# The memory SDs that are tried, as shares of the span of the stimulus space.
PAPER_GRID = np.arange(1, 101) / 100


@dataclass(frozen=True)
class Panel:
    """One group's observed mean accuracies, and the ordered pairs that make up each mean."""

    categories: HueCategories
    target: Floats
    step: Floats
    mean_index: Ints
    observed: Floats
    weight: Floats | None = None  # of each pair in its mean

    def raw(self, memory_sds: Floats, scale: float) -> Floats:
        """The model's means: SDs by means."""
        weight = np.ones(len(self.target)) if self.weight is None else self.weight
        weight = weight / sums(self.mean_index, weight)[self.mean_index]
        geometry, encoding = self.categories.geometry, self.categories.encode(self.target)
        pieces = np.array_split(memory_sds, min(len(memory_sds), 1 + encoding.offset.size // 2000))
        means = []
        for sds in pieces:
            stop_if_abandoned()
            lead = advantage(geometry, self.step, encoding.bias(sds[:, None] ** -2))
            means += [sums(self.mean_index, weight * row) for row in choice_probability(lead, scale)]
        return np.array(means)


@dataclass(frozen=True)
class RangeMatchedFit:
    """This is one panel's fit. The matched values and the MSE are NaN where they are undefined."""

    memory_sd: float
    on_bound: bool
    raw: Floats
    matched: Floats
    mse: float


def fit_range_matched(
    panels: Sequence[Panel], memory_sds: Floats = PAPER_GRID, scale: float = 1.0
) -> list[RangeMatchedFit]:
    """Fits the panels with the one memory SD that minimizes the sum of their range-matched MSEs."""
    raw = [panel.raw(memory_sds, scale) for panel in panels]
    matched = [range_match(means, panel.observed) for means, panel in zip(raw, panels, strict=True)]
    mse = np.array(
        [((means - panel.observed) ** 2).mean(axis=1) for means, panel in zip(matched, panels, strict=True)]
    )
    # A panel that is undefined at every SD has no say in the choice.
    total = mse[~np.isnan(mse).all(axis=1)].sum(axis=0)
    best = int(np.nan_to_num(total, nan=np.inf).argmin())
    on_bound = len(memory_sds) > 1 and best in (0, len(memory_sds) - 1)
    return [
        RangeMatchedFit(float(memory_sds[best]), on_bound, means[best], stretched[best], float(errors[best]))
        for means, stretched, errors in zip(raw, matched, mse, strict=True)
    ]
