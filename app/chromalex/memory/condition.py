"""One condition's trials as the models see them: in radians, or on a line whose targets span about 1."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.memory.design import Design
from chromalex.memory.geometry import TURN, Geometry, HueCategories
from chromalex.memory.waves import Basis, drift_terms

_TYPICAL_TARGETS = 360
_WIDEST_GAP_OF_A_CIRCLE = 0.17 * TURN  # six evenly spaced targets fill it
# A wave in the spread needs many more trials than a wave in the bias: it can shrink onto a single one.
_TRIALS_FOR_A_BIAS_WAVE, _TRIALS_FOR_A_SPREAD_WAVE = 20, 150
_MOST_SPREAD_WAVES = 6


@dataclass(frozen=True)
class Ruler:
    """A ruler turns the models' units into the user's: `origin` + `length` · position."""

    geometry: Geometry
    length: float
    origin: float = 0.0

    @classmethod
    def for_line(cls, geometry: Geometry, stimuli: Floats, errors: Floats) -> Self:
        length = np.ptp(stimuli) or np.abs(errors).mean() or 1.0
        return cls(geometry, float(length), float(stimuli.min()))

    def position(self, placed: Floats) -> Floats:
        return self.origin + self.length * (placed % TURN if self.geometry.circular else placed)

    def place(self, on_axis: Floats) -> Floats:
        """Converts from an `Axis`, which is in radians already on the circle."""
        return on_axis if self.geometry.circular else (on_axis - self.origin) / self.length

    def place_categories(self, categories: HueCategories) -> HueCategories:
        sd = categories.sd if self.geometry.circular else categories.sd / self.length
        return replace(categories, mean=self.place(categories.mean), sd=sd)


@dataclass(frozen=True)
class Condition:
    """A condition holds the trials that a model is fitted to, and takes its starts and constants from."""

    ruler: Ruler
    design: Design
    target: Floats
    response: Floats
    """In 2AFC, 1 for a right answer and 0 for a wrong one."""
    non_targets: Floats
    """Trials by items, with NaN where there is none. In 2AFC, the one item is the distractor."""
    categories: HueCategories

    @property
    def circular(self) -> bool:
        return self.ruler.geometry.circular

    @cached_property
    def error(self) -> Floats:
        return self.ruler.geometry.difference(self.response, self.target)

    @cached_property
    def spread(self) -> float:
        """This is a first guess at the memory SD, from a low quantile, which guesses inflate less."""
        size = np.abs(self.error)
        return float(
            np.clip(np.quantile(size, 0.4) / 0.524 or size.mean(), 1e-5, 1 if self.circular else 1e6)
        )

    @cached_property
    def span(self) -> Floats:
        """These are the lowest and the highest target, or the ends of the circle."""
        low, high = (0, TURN) if self.circular else (self.target.min(), self.target.max())
        return np.array([low, high if high > low else low + 1.0])

    @cached_property
    def typical_targets(self) -> Floats:
        """These are targets at even quantiles of the trials, so a mean over them is a mean over trials."""
        order, shares = np.argsort(self.target), (np.arange(_TYPICAL_TARGETS) + 0.5) / _TYPICAL_TARGETS
        trials = self.design.weight[order].cumsum()
        return self.target[order[np.searchsorted(trials, shares * trials[-1])]]

    @cached_property
    def reach(self) -> tuple[float, float]:
        """This is `span`, or the ends of the arc that the targets keep to. The first may be negative."""
        targets = np.unique(self.target)
        gaps = np.diff(targets, prepend=targets[-1] - TURN)
        if not self.circular or gaps[widest := gaps.argmax()] < _WIDEST_GAP_OF_A_CIRCLE:
            return self.span[0], self.span[1]
        return targets[widest] - TURN * (widest > 0), targets[widest - 1]

    @property
    def fills_the_circle(self) -> bool:
        return self.circular and self.reach == (0, TURN)

    @cached_property
    def bias_basis(self) -> Basis:
        """These are the curves that a bias can follow beyond the drift. With few targets there are none."""
        waves = self.design.trials // _TRIALS_FOR_A_BIAS_WAVE
        return Basis.over(self.circular, self.span, self.typical_targets, waves, drift_terms(self.circular))

    @cached_property
    def spread_basis(self) -> Basis:
        """These are the curves that the log of the memory SD can follow about its mean."""
        waves = min(self.design.trials // _TRIALS_FOR_A_SPREAD_WAVE, _MOST_SPREAD_WAVES)
        return Basis.over(self.circular, self.span, self.typical_targets, waves, beyond=1)

    def of_subject(self, rows: Ints) -> Self:
        alone = Design(np.zeros(len(rows), np.intp), self.design.weight[rows], np.zeros(1, np.intp))
        own = {name: getattr(self, name)[rows] for name in ("target", "response", "non_targets")}
        return replace(self, design=alone, **own)
