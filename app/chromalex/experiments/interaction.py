"""The test that the designer's power is for: does each of two groups find another set of pairs easier?"""

from collections.abc import Iterable, Sequence

import numpy as np
import scipy

from chromalex.arrays import Floats
from chromalex.errors import ConflictError
from chromalex.experiments.curves import ParticipantMean
from chromalex.experiments.design import ExperimentDesign
from chromalex.memory.power import crossover_p
from chromalex.schema import Record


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
    first_low: float
    """With `first_high`, the contrast's 90% interval. p < 0.05 just when the two lie either side of 0."""
    first_high: float
    second_low: float
    second_high: float
    effect: float
    """The first group's mean contrast less the second's. Groups with one language can differ in this."""
    effect_low: float
    """With `effect_high`, its 95% confidence interval, by Welch's method."""
    effect_high: float
    df: int
    t: float | None
    """With `df`, the one-sample t of the group that decides `p`: positive if the contrasts' signs differ."""
    p: float | None
    """For a crossover: the contrasts have opposite signs. Null, like `t`, if a group's are all equal."""
    effect_size: float | None
    """Cohen's d for `effect`. Null if neither group's contrasts vary."""


def group_interaction(groups: Sequence[tuple[ExperimentDesign, list[ParticipantMean]]]) -> GroupInteraction:
    """For two experiments, each with its participants' means."""
    (design, _), (other, _) = groups
    sets = [name for name in dict.fromkeys(map(design.pair_set, range(len(design.pairs)))) if name]
    if design.pairs != other.pairs or len(sets) != 2:
        raise ConflictError("The test needs two experiments with the same 2AFC pairs, in two named sets.")
    first, second = (_contrasts(means, design, sets) for _, means in groups)
    if min(len(first), len(second)) < 2:
        raise ConflictError("The test needs two or more participants in each group who answered both sets.")
    count, mean = np.array([len(each) for each in (first, second)]), np.array([first.mean(), second.mean()])
    sd = np.array([each.std(ddof=1) for each in (first, second)])
    df, se, varies, effect = count - 1, sd / np.sqrt(count), sd > 1e-12, mean[0] - mean[1]
    reach = scipy.special.stdtrit(df, 0.95) * se
    t = p = size = None
    decides, margin = 0, 0.0
    if varies.all():
        each_t = mean / se
        decides = int(scipy.special.stdtr(df, -np.abs(each_t)).argmax())
        t, p = -np.sign(each_t.prod()) * abs(each_t[decides]), float(crossover_p(each_t, df))
    if varies.any():
        welch_df = np.sum(se**2) ** 2 / np.sum(se**4 / df)
        margin = scipy.special.stdtrit(welch_df, 0.975) * np.hypot(*se)
        size = effect / np.sqrt(np.average(sd**2, weights=df))
    return GroupInteraction(
        first_set=sets[0],
        second_set=sets[1],
        first_group=design.group,
        second_group=other.group,
        first_participants=len(first),
        second_participants=len(second),
        first_contrast=first.mean(),
        second_contrast=second.mean(),
        first_low=mean[0] - reach[0],
        first_high=mean[0] + reach[0],
        second_low=mean[1] - reach[1],
        second_high=mean[1] + reach[1],
        effect=effect,
        effect_low=effect - margin,
        effect_high=effect + margin,
        df=df[decides],
        t=t,
        p=p,
        effect_size=size,
    )


def _contrasts(means: Iterable[ParticipantMean], design: ExperimentDesign, sets: list[str]) -> Floats:
    # For each participant, the right answers and the trials in each set.
    tallies: dict[int, Floats] = {}
    for each in means:
        if each.task == "choice" and (name := design.pair_set(each.stimulus)):
            own = tallies.setdefault(each.participant, np.zeros((2, 2)))
            own[:, sets.index(name)] += each.mean * each.trials, each.trials
    return np.array([(right / trials) @ [1, -1] for right, trials in tallies.values() if trials.all()])
