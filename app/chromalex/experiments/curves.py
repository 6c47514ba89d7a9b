"""Means of the answers so far, by stimulus. Each participant counts once, whatever their number of trials."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from chromalex.experiments.design import ExperimentDesign
from chromalex.experiments.outline import StimulusHue
from chromalex.experiments.plan import Task
from chromalex.schema import Record


class ParticipantMean(NamedTuple):
    participant: int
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


class MeanForSet(MeanAnswer):
    pair_set: str


class AnswerCurves(Record):
    hues: list[StimulusHue]
    bias: list[MeanAtHue]
    """Response minus target, along the spectrum from 0 to 1."""
    ratings: list[MeanAtHue]
    """The condition is the term."""
    choices: list[MeanForPair]
    """The share correct, over both orders."""
    sets: list[MeanForSet]
    """The share correct over each named set of pairs."""


def mean_curves(
    means: Iterable[ParticipantMean], design: ExperimentDesign, hues: list[StimulusHue]
) -> AnswerCurves:
    cells = defaultdict(list)
    for each in means:
        cells[each.task, each.condition, each.stimulus].append(each)
    curves = AnswerCurves(hues=hues, bias=[], ratings=[], choices=[], sets=[])
    sets: dict[str | None, list[ParticipantMean]] = defaultdict(list)
    for (task, _, stimulus), members in sorted(cells.items()):
        if task == "choice":
            first, second = design.pairs[stimulus][:2]
            curves.choices.append(
                MeanForPair(**_pool(members), pair=stimulus + 1, first=first, second=second)
            )
            sets[design.pair_set(stimulus)] += members
        else:
            curve = curves.ratings if task == "rating" else curves.bias
            curve.append(
                MeanAtHue(**_pool(members), hue=hues[stimulus].hue, position=hues[stimulus].position)
            )
    curves.sets = [MeanForSet(**_pool(members), pair_set=name) for name, members in sets.items() if name]
    return curves


def _pool(members: list[ParticipantMean]) -> dict[str, Any]:
    rows = [(member.participant, member.mean, member.trials) for member in members]
    participant, mean, trials = np.array(rows).T
    _, index = np.unique(participant, return_inverse=True)
    values = np.bincount(index, mean * trials) / np.bincount(index, trials)
    return {
        "condition": members[0].condition,
        "mean": values.mean(),
        "se": values.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else None,
        "participants": len(values),
        "trials": int(trials.sum()),
    }
