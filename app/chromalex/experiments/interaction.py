"""The test that the designer's power is for: do two groups differ in which set of pairs they find easier?"""

from collections.abc import Iterable, Sequence

import numpy as np
import scipy

from chromalex.arrays import Floats
from chromalex.errors import ConflictError
from chromalex.experiments.curves import ParticipantMean
from chromalex.experiments.design import ExperimentDesign
from chromalex.experiments.fields import Record
from chromalex.memory.statistics import critical_t


class GroupInteraction(Record):
    """A participant's contrast is their share correct on the first set less that on the second."""

    first_set: str
    second_set: str
    first_group: str
    second_group: str
    first_participants: int
    second_participants: int
    first_contrast: float
    second_contrast: float
    effect: float
    """The first group's mean contrast less the second's."""
    effect_low: float
    """With `effect_high`, its 95% confidence interval."""
    effect_high: float
    df: int
    t: float | None
    """Student's, two-sided. Null, like `p` and `effect_size`, if each group's contrasts are all equal."""
    p: float | None
    effect_size: float | None
    """Cohen's d."""


def group_interaction(groups: Sequence[tuple[ExperimentDesign, list[ParticipantMean]]]) -> GroupInteraction:
    """For two experiments, each with its participants' means."""
    (design, _), (other, _) = groups
    sets = [name for name in dict.fromkeys(map(design.pair_set, range(len(design.pairs)))) if name]
    if design.pairs != other.pairs or len(sets) != 2:
        raise ConflictError("The test needs two experiments with the same 2AFC pairs, in two named sets.")
    first, second = (_contrasts(means, design, sets) for _, means in groups)
    if min(len(first), len(second)) < 2:
        raise ConflictError("The test needs two or more participants in each group who answered both sets.")
    df, effect = len(first) + len(second) - 2, first.mean() - second.mean()
    sd = np.sqrt((len(first) * first.var() + len(second) * second.var()) / df)
    se = sd * np.sqrt(1 / len(first) + 1 / len(second))
    margin, varies = critical_t(df, 0.05) * se, sd > 1e-12
    return GroupInteraction(
        first_set=sets[0],
        second_set=sets[1],
        first_group=design.group,
        second_group=other.group,
        first_participants=len(first),
        second_participants=len(second),
        first_contrast=first.mean(),
        second_contrast=second.mean(),
        effect=effect,
        effect_low=effect - margin,
        effect_high=effect + margin,
        df=df,
        t=effect / se if varies else None,
        p=2 * scipy.special.stdtr(df, -abs(effect / se)) if varies else None,
        effect_size=effect / sd if varies else None,
    )


def _contrasts(means: Iterable[ParticipantMean], design: ExperimentDesign, sets: list[str]) -> Floats:
    # For each participant, the right answers and the trials in each set.
    tallies: dict[int, Floats] = {}
    for each in means:
        if each.task == "choice" and (name := design.pair_set(each.stimulus)):
            own = tallies.setdefault(each.participant, np.zeros((2, 2)))
            own[:, sets.index(name)] += each.mean * each.trials, each.trials
    return np.array([(right / trials) @ [1, -1] for right, trials in tallies.values() if trials.all()])
