"""One group's 2AFC answers in one condition, and how much of a bias their pairs can show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN, HueCategories
from chromalex.memory.waves import MOST_WAVES, Basis, drift_terms, terms

# Sensitivity may belong to the pair or to the remembered hue. These are those places, as shares of the step.
AT_THE_PAIR, AT_THE_TARGET = 0.5, 0.0

_TYPICAL_PAIRS = 1440
# A wave needs so many wrong answers, and so much Fisher information about the log of the sensitivity.
_EVIDENCE_FOR_A_WAVE = 15
# A curve of bias can be measured if this share of its effect on the answers is beyond any sensitivity's.
_LEAST_DISTINCT = 0.25
_LEAST_SPREAD_OF_STEPS = 0.1  # the SD of their logs


@dataclass(frozen=True)
class ChoiceCondition(Condition):
    """A row stands for one subject's right or wrong answers to one ordered pair."""

    mean_index: Ints
    """This is the plotted mean that each row belongs to."""
    swapped: HueCategories | None
    """These are the other group's categories, if there are two groups and theirs differ."""

    @cached_property
    def step(self) -> Floats:
        """This is from each target to its distractor."""
        return self.ruler.geometry.difference(self.non_targets[:, 0], self.target)

    @cached_property
    def accuracy(self) -> float:
        """This is over the pairs whose members differ, with half an answer added each way."""
        return float((self._weight @ self.response + 0.5) / (self._weight.sum() + 1))

    @property
    def errors(self) -> float:
        return float(self._weight @ (1 - self.response))

    @cached_property
    def typical_step(self) -> float:
        """This is the geometric mean of the steps' sizes."""
        return float(np.exp(np.log(np.abs(self._typical[1])).mean()))

    @cached_property
    def steps_vary(self) -> bool:
        return bool(np.log(np.abs(self._typical[1])).std() > _LEAST_SPREAD_OF_STEPS)

    @cached_property
    def spread(self) -> float:
        """This is a first guess at the memory SD, from the accuracy."""
        return float(memory_sd_at(max(self._log_odds, 0.2) / self.typical_step))

    @cached_property
    def waves(self) -> int:
        """This is how many waves the answers support: none at chance, and none with hardly an error."""
        information = self.errors * self.accuracy * max(self._log_odds, 0) ** 2
        return min(int(min(self.errors, information) // _EVIDENCE_FOR_A_WAVE), MOST_WAVES)

    @cached_property
    def sensitivity_bases(self) -> dict[float, Basis]:
        """These are the curves that the log of the similarity scale can follow, wherever it is read."""
        (target, step), bases = self._typical, {}
        for place in (AT_THE_PAIR, AT_THE_TARGET):
            hues = (target + place * step).round(9)
            span = np.array([min(self.span[0], hues.min()), max(self.span[1], hues.max())])
            bases[place] = Basis.over(
                self.circular, span, hues % TURN if self.circular else hues, self.waves, 1
            )
        return bases

    @cached_property
    def shows_drift(self) -> bool:
        """This is false if sensitivity could pass for the drift, as when pairs come in one order only."""
        return self._distinct(self.drift_at(self._typical[0]), AT_THE_PAIR)

    @cached_property
    def bias_waves(self) -> int:
        """This is the most waves of a bias that can be told from sensitivity, wherever that belongs."""
        for waves in range(self.waves, 0, -1):
            curves = np.hstack(
                [self.drift_at(self._typical[0]), self._bias_curves(waves).at(self._typical[0])]
            )
            if self._distinct(curves, AT_THE_PAIR) and self._distinct(curves, AT_THE_TARGET):
                return waves
        return 0

    @cached_property
    def bias_basis(self) -> Basis:
        return self._bias_curves(self.bias_waves)

    def drift_at(self, targets: Floats) -> Floats:
        """Gives the drift's terms, as targets by terms."""
        return np.column_stack(terms(self.circular, self.span, targets)[: drift_terms(self.circular)])

    def _bias_curves(self, waves: int) -> Basis:
        return Basis.over(self.circular, self.span, self.typical_targets, waves, drift_terms(self.circular))

    def _distinct(self, curves: Floats, place: float) -> bool:
        """Says whether every mixture of these biases changes the log odds as no sensitivity could."""
        target, step = self._typical
        if len(np.unique(target)) < curves.shape[1]:
            return False
        size, sensitivity = np.abs(step)[:, None], self.sensitivity_bases[place].at(target + place * step)
        rivals = size * np.hstack([size**0, sensitivity, *[np.log(size)] * self.steps_vary])
        effects = np.sign(step)[:, None] * np.linalg.qr(curves)[0]
        own = effects - rivals @ np.linalg.lstsq(rivals, effects, rcond=1e-9)[0]
        return bool(np.linalg.svd(own, compute_uv=False).min() > _LEAST_DISTINCT)

    @property
    def _log_odds(self) -> float:
        return float(np.log(self.accuracy / (1 - self.accuracy)))

    @cached_property
    def _weight(self) -> Floats:
        """A pair of equals says nothing."""
        return self.design.weight * (self.step != 0)

    @cached_property
    def _typical(self) -> tuple[Floats, Floats]:
        """These are targets and steps at even quantiles of the trials."""
        if not self._weight.any():
            return self.target[:1], np.ones(1)
        order = np.lexsort((self.target, np.sign(self.step)))
        trials, shares = self._weight[order].cumsum(), (np.arange(_TYPICAL_PAIRS) + 0.5) / _TYPICAL_PAIRS
        rows = order[np.searchsorted(trials, shares * trials[-1])]
        return self.target[rows], self.step[rows]


def memory_sd_at(scale: Floats | float) -> Floats | float:
    """Gives the SD of the logistic noise with which choosing the nearer hue is Eq 16 at that scale."""
    return np.pi / (2 * np.sqrt(3) * scale)
