"""The test that the designer's power is for: does each of two groups find another set of pairs easier?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.errors import ConflictError, InputError
from chromalex.experiments.crossover import crossover_p
from chromalex.experiments.scores import scored_trials, subject_means
from chromalex.memory.statistics import critical_t
from chromalex.result import Result
from chromalex.tables import frame


class GroupInteraction(Result):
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

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"test": frame([self.model_dump(exclude={"provenance"})])}

    def headlines(self) -> list[str]:
        test = "no test, as a group's contrasts are all equal"
        if self.p is not None:
            found = "found" if self.p < 0.05 else "not found"
            test = f"{found} at the 5% level, t({self.df}) = {self.t:.2f}, p = {self.p:.3g}"
        return [
            f"Crossover: {test}. A contrast is the share correct on {self.first_set} less {self.second_set}.",
            f"{self.first_group}: {self.first_contrast:+.3f}, 90% CI {self.first_low:+.3f} to "
            f"{self.first_high:+.3f}, {self.first_participants} participants",
            f"{self.second_group}: {self.second_contrast:+.3f}, 90% CI {self.second_low:+.3f} to "
            f"{self.second_high:+.3f}, {self.second_participants} participants",
        ]


@analysis
def crossover_test(
    trials: pd.DataFrame, other: pd.DataFrame | None = None, *, skip_flagged: bool = True
) -> GroupInteraction:
    """Tests whether two groups differ in which set of 2AFC pairs they find easier.

    A participant's contrast is their share correct on the first set less that on the second, and the test is
    Gail and Simon's (1985) for opposite signs of the groups' mean contrasts. Whoever answered only one set is
    left out. The sets are taken in the order of a categorical `pair_set`, or else of a `stimulus` column, or
    else of the alphabet. The table `test` has one row, with every field of the result.

    Args:
        trials: A row for each trial, with its `subject`, `pair_set` and `correct` (1 or 0), and the `group`.
            A row may be the share correct of a number of `trials`. Rows without a set are ignored, and
            conditions are pooled.
        other: The second group's trials, if they are not in the first frame. Neither then needs a `group`.
        skip_flagged: Leave out trials that were interrupted or mistimed.

    >>> trials = pd.DataFrame({"group": [*"xxxxyyyy"], "subject": [*"11223344"], "pair_set": [*"abababab"]})
    >>> trials["correct"] = [0.9, 0.7, 0.9, 0.6, 0.6, 0.8, 0.7, 0.8]
    >>> round(crossover_test(trials).t, 2)
    3.0
    """
    labels = ["subject", "pair_set"]
    if other is None:
        scored = scored_trials(trials, "trials", [*labels, "group"], ["correct"], skip_flagged)
        groups = [rows for _, rows in scored.groupby("group", sort=False, observed=True)]
        if len(groups) != 2:
            raise InputError(
                f"trials: the test needs two groups, and the column `group` has {len(groups)}. Keep the rows "
                "of two, or give the second group's trials as `other`."
            )
    else:
        given = {"trials": trials, "other": other}
        groups = [
            scored_trials(each, name, labels, ["correct"], skip_flagged) for name, each in given.items()
        ]
    sets = _sets(pd.concat(groups))
    names = [_group_name(*each) for each in zip(groups, ("first", "second"), strict=True)]
    return compare_contrasts(_contrasts(groups[0], sets), _contrasts(groups[1], sets), sets, names)


def compare_contrasts(
    first: Floats, second: Floats, sets: Sequence[object], groups: Sequence[str]
) -> GroupInteraction:
    """The test, from each group's participants' contrasts."""
    if min(len(first), len(second)) < 2:
        raise ConflictError("The test needs two or more participants in each group who answered both sets.")
    count, mean = np.array([len(each) for each in (first, second)]), np.array([first.mean(), second.mean()])
    sd = np.array([each.std(ddof=1) for each in (first, second)])
    df, se, varies, effect = count - 1, sd / np.sqrt(count), sd > 1e-12, mean[0] - mean[1]
    reach = critical_t(df, 0.1) * se
    t = p = size = None
    decides, margin = 0, 0.0
    if varies.all():
        each_t = mean / se
        decides = int(scipy.special.stdtr(df, -np.abs(each_t)).argmax())
        t, p = -np.sign(each_t.prod()) * abs(each_t[decides]), float(crossover_p(each_t, df))
    if varies.any():
        welch_df = np.sum(se**2) ** 2 / np.sum(se**4 / df)
        margin = critical_t(welch_df, 0.05) * np.hypot(*se)
        size = effect / np.sqrt(np.average(sd**2, weights=df))
    return GroupInteraction(
        first_set=str(sets[0]),
        second_set=str(sets[1]),
        first_group=groups[0],
        second_group=groups[1],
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


def _sets(scored: pd.DataFrame) -> list[object]:
    if (
        isinstance(scored["pair_set"].dtype, pd.CategoricalDtype)
        and len(scored["pair_set"].cat.categories) == 2
    ):
        return list(scored["pair_set"].cat.categories)
    sets = list(scored.sort_values("stimulus" if "stimulus" in scored else "pair_set")["pair_set"].unique())
    if len(sets) != 2:
        raise InputError(f"trials: the test needs two sets of pairs, and `pair_set` has {len(sets)}.")
    return sets


def _group_name(scored: pd.DataFrame, default: str) -> str:
    names = scored["group"].dropna().unique() if "group" in scored else []
    if len(names) > 1:
        raise InputError(f"other: the {default} frame holds {len(names)} groups. Give one group in each.")
    return str(next(iter(names), default))


def _contrasts(scored: pd.DataFrame, sets: list[object]) -> Floats:
    shares = subject_means(scored, ["pair_set"])["score"].unstack("pair_set").reindex(columns=sets)
    return shares.dropna().to_numpy(float) @ [1, -1]
