"""What a model of 2AFC declares, and the binomial likelihood that fits it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.memory.choice_condition import ChoiceCondition, memory_sd_at
from chromalex.memory.condition import Condition
from chromalex.memory.fitter.likelihood import Block, Likelihood, in_blocks, side_by_side
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Model, Parameter, Values
from chromalex.memory.statistics import sums
from chromalex.memory.traced import Array, Space, jax

_LARGEST_SCALE = 1e4  # per span
# Subjects' like answers to one pair lie side by side in a cell, so that their probability is computed once.
_CELLS, _WIDE, _MANY_CELLS = 256, 16, 2048


class ChoiceModel(Model):
    """A model of choices gives the odds of choosing the target over a distractor."""

    def parameters(self, condition: Condition) -> list[Parameter]:
        """Declares the similarity scale, which every model has."""
        pairs, largest = as_choices(condition), _LARGEST_SCALE / span_of(condition)
        guess = min(float(memory_sd_at(pairs.spread)), largest)  # the function is its own inverse
        start = guess if pairs.errors else largest
        return [Parameter("similarity_scale", 0, largest, start, "per length", guess / 10)]

    def columns(self, condition: ChoiceCondition, target: Floats, step: Floats) -> dict[str, Floats]:
        """Gives what `log_odds` reads of each pair, whose distractor is `step` away from its target."""
        return {"target": target, "step": step}

    def log_odds(self, p: Values, pairs: Values, space: Space) -> Array:
        """Gives the log odds of a right answer to each pair."""
        raise NotImplementedError

    def subject_starts(self, condition: Condition) -> Sequence[Values]:
        """Gives changes to the pooled fit from which a subject's likelihood is also searched."""
        return []


def as_choices(condition: Condition) -> ChoiceCondition:
    """Narrows the type of a condition that a model of choices is given."""
    assert isinstance(condition, ChoiceCondition)
    return condition


def span_of(condition: Condition) -> float:
    """Gives the length of the stimulus space. The ruler of choices makes that 1 on a line."""
    return TURN if condition.circular else 1.0


@dataclass(frozen=True)
class ChoiceLikelihood(Likelihood):
    """Each answer is right with the probability that the model gives its pair."""

    model: ChoiceModel
    condition: ChoiceCondition

    @staticmethod
    def score(model: Model, space: Space, p: Values, arrays: Values) -> Array:
        assert isinstance(model, ChoiceModel)
        return jax.nn.log_sigmoid(arrays["sign"] * model.log_odds(p, arrays, space))[:, None]

    def blocks(self, rows: Ints) -> list[Block]:
        cells, trials = self._cells(rows), self.condition
        first = cells[:, 0]
        arrays = self.model.columns(trials, trials.target[first], trials.step[first])
        size = _MANY_CELLS if cells.shape[1] == 1 and len(cells) > 4 * _CELLS else _CELLS
        return in_blocks(cells, arrays | {"sign": 2 * trials.response[first] - 1}, size)

    def subject_starts(self, pooled: Values) -> Sequence[Values]:
        design, others = self.condition.design, list(self.model.subject_starts(self.condition))
        # The likelihood of a subject who makes no error rises for ever, ever more slowly.
        if not sums(design.subject, 1 - self.condition.response).all():
            others.append({"similarity_scale": np.inf})
        return [pooled, *({**pooled, **each} for each in others)]

    def noise(self, p: Values) -> float:
        return float(memory_sd_at(max(p["similarity_scale"], 1e-9)))

    def accuracy(self, values: Values) -> Floats:
        """Gives the probability of a right answer to each row's pair."""
        found = np.empty(len(self.condition.target) + 1)  # the last takes the padding
        for row, arrays in self.blocks(np.arange(len(self.condition.target))):
            found[row] = np.exp(self.evaluate(values, {**arrays, "sign": np.ones(len(row))}))
        return found[:-1]

    def _cells(self, rows: Ints) -> Ints:
        """Arranges the rows as cells by subjects, with -1 where a cell is not full."""
        if len(rows) <= _CELLS:
            return rows[:, None]
        trials = self.condition
        keys = np.array([trials.response[rows], trials.step[rows], trials.target[rows]])
        order = np.lexsort(keys)
        opens = np.append(True, np.diff(keys[:, order]).any(axis=0))
        counts = np.diff(np.flatnonzero(opens), append=len(rows))
        if 2 * (np.ceil(counts / _WIDE).sum() - 1) > len(rows):
            return rows[:, None]
        return side_by_side(rows[order], counts, _WIDE)
