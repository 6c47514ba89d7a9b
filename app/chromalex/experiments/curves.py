"""Means of the answers so far, by stimulus. Each participant counts once, whatever their number of trials."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from chromalex.experiments.fields import Record
from chromalex.experiments.outline import StimulusHue
from chromalex.experiments.plan import Task
from chromalex.experiments.stimuli import PairColor


class ParticipantMean(NamedTuple):
    task: Task
    condition: str
    stimulus: int
    mean: float
    trials: int


class MeanAnswer(Record):
    condition: str
    mean: float
    se: float | None
    """Between participants; null for one."""
    participants: int
    trials: int


class MeanAtHue(MeanAnswer):
    hue: str
    position: float


class MeanForPair(MeanAnswer):
    pair: int
    """Its place in the design's `pairs`, from 1."""
    first: str
    second: str


class AnswerCurves(Record):
    hues: list[StimulusHue]
    bias: list[MeanAtHue]
    """Response minus target, along the spectrum from 0 to 1."""
    ratings: list[MeanAtHue]
    """The condition is the term."""
    choices: list[MeanForPair]
    """The share correct, over both orders."""


def mean_curves(
    means: Iterable[ParticipantMean], hues: list[StimulusHue], pairs: list[tuple[PairColor, PairColor]]
) -> AnswerCurves:
    cells = defaultdict(list)
    for each in means:
        cells[each.task, each.condition, each.stimulus].append(each)
    curves = AnswerCurves(hues=hues, bias=[], ratings=[], choices=[])
    for (task, condition, stimulus), members in sorted(cells.items()):
        values = np.array([member.mean for member in members])
        shared = {
            "condition": condition,
            "mean": values.mean(),
            "se": values.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else None,
            "participants": len(values),
            "trials": sum(member.trials for member in members),
        }
        if task == "choice":
            first, second = (color.munsell for color in pairs[stimulus])
            curves.choices.append(MeanForPair(**shared, pair=stimulus + 1, first=first, second=second))
        else:
            curve = curves.ratings if task == "rating" else curves.bias
            curve.append(MeanAtHue(**shared, hue=hues[stimulus].hue, position=hues[stimulus].position))
    return curves
