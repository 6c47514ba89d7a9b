"""Does the size of the bias differ between conditions? The ANOVA and t-tests of Cibelli et al.'s Study 1."""

import numpy as np
import pandas as pd
import scipy

from chromalex.arrays import Floats
from chromalex.memory.geometry import Geometry
from chromalex.memory.statistics import cell_means, linearized, ratio, sums
from chromalex.memory.stimuli import defined
from chromalex.schema import Record


class AnovaEffect(Record):
    effect: str
    """`condition`, `hue` and `interaction` are of |mean bias|; `signed interaction` is of the bias itself."""
    df: int
    df_error: int
    f: float | None
    p: float | None


class PairedTest(Record):
    target: float
    first: str
    second: str
    difference: float
    """The second condition's mean |bias| less the first's."""
    t: float | None
    df: int
    p: float | None
    p_bonferroni: float | None
    significant: bool
    """At 0.05 after the correction."""


class BiasMagnitude(Record):
    condition: str
    observed: float
    """The mean of |mean bias| over subjects and targets."""
    noise_alone: float | None
    """What the scatter of these responses would give with no bias. Null if no target was repeated."""


class MagnitudeTests(Record):
    """Of each subject's |mean bias|. Empty unless every subject met every target in several conditions."""

    magnitudes: list[BiasMagnitude]
    anova: list[AnovaEffect]
    t_tests: list[PairedTest]
    """Only for two conditions."""

    def noise_notes(self) -> list[str]:
        if not any(row.effect == "condition" and row.p is not None and row.p < 0.05 for row in self.anova):
            return []
        sizes = "".join(
            f" In “{row.condition}” it is {row.observed:.3g}; noise alone gives {row.noise_alone:.3g}."
            for row in self.magnitudes[:4]
            if row.noise_alone is not None
        )
        return [
            "The ANOVA's effect of condition does not by itself show more bias, because noisier responses "
            f"also raise its measure, |mean bias|.{sizes}"
        ]


NO_TESTS = MagnitudeTests(magnitudes=[], anova=[], t_tests=[])


def magnitude_tests(trials: pd.DataFrame, geometry: Geometry, unit: float = 1.0) -> MagnitudeTests:
    """`trials` has a `subject` and a `condition`, and a `target` and an `error` in the model's units."""
    subject, subjects = pd.factorize(trials["subject"])
    condition, conditions = pd.factorize(trials["condition"])
    target, targets = pd.factorize(trials["target"], sort=True)
    shape, error = (len(subjects), len(conditions), len(targets)), trials["error"].to_numpy()
    if min(shape) < 2 or np.prod(shape, dtype=float) > len(error):
        return NO_TESTS
    cell = np.ravel_multi_index((subject, condition, target), shape)
    n = np.bincount(cell, minlength=np.prod(shape)).reshape(shape)
    if not n.all():
        return NO_TESTS
    mean = cell_means(cell, error, np.ones(len(error)), geometry)
    signed, sizes = unit * mean.reshape(shape), unit * np.abs(mean).reshape(shape)

    # The mean of n unbiased normal errors has an expected size of SD · √(2 / πn). The SD is each subject's
    # within the targets of a condition, or NaN without repeats.
    residual, slope = linearized(error - mean[cell], geometry)
    squares, slope = (sums(cell, each).reshape(shape).sum(axis=2) for each in (residual**2, slope))
    sd = unit * np.sqrt(ratio(squares, (n - 1).sum(axis=2))) * ratio(n.sum(axis=2), slope)
    noise = sd[..., None] * np.sqrt(2 / (np.pi * n))

    t_tests = []
    if len(conditions) == 2:
        tests = paired_t_tests(sizes[:, 0], sizes[:, 1]).replace({np.nan: None})
        t_tests = tests.assign(target=targets * unit, first=conditions[0], second=conditions[1]).to_dict(
            "records"
        )
    interaction = repeated_measures_anova(signed)["interaction"].model_copy(
        update={"effect": "signed interaction"}
    )
    return MagnitudeTests(
        magnitudes=[
            BiasMagnitude(
                condition=name, observed=sizes[:, at].mean(), noise_alone=defined(noise[:, at].mean())
            )
            for at, name in enumerate(conditions)
        ],
        anova=[*repeated_measures_anova(sizes).values(), interaction],
        t_tests=[PairedTest.model_validate(test) for test in t_tests],
    )


def repeated_measures_anova(values: Floats) -> dict[str, AnovaEffect]:
    """For subjects by conditions by hues. Each effect is tested against its interaction with subjects.

    As in the paper, there is no correction for sphericity.
    """
    subjects, conditions, hues = values.shape
    by_condition, by_hue = values.mean(axis=2, keepdims=True), values.mean(axis=1, keepdims=True)
    level = values.mean(axis=(1, 2), keepdims=True)
    contrasts = {
        "condition": (by_condition - level, conditions - 1),
        "hue": (by_hue - level, hues - 1),
        "interaction": (values - by_condition - by_hue + level, (conditions - 1) * (hues - 1)),
    }
    effects = {}
    for name, (contrast, df) in contrasts.items():
        shared, df_error = contrast.mean(axis=0), df * (subjects - 1)
        f = float(ratio(subjects * (shared**2).sum() / df, ((contrast - shared) ** 2).sum() / df_error))
        p = scipy.special.fdtrc(df, df_error, f)
        effects[name] = AnovaEffect(effect=name, df=df, df_error=df_error, f=defined(f), p=defined(p))
    return effects


def paired_t_tests(first: Floats, second: Floats) -> pd.DataFrame:
    """Tests `second` less `first`, two-sided, in each column of subjects by hues whose differences vary."""
    difference = second - first
    t, p = scipy.stats.ttest_1samp(np.where(np.ptp(difference, axis=0) > 0, difference, np.nan), 0)
    corrected = np.minimum(p * len(p), 1)
    tests = pd.DataFrame({"difference": difference.mean(axis=0), "t": t, "df": len(first) - 1, "p": p})
    return tests.assign(p_bonferroni=corrected, significant=corrected < 0.05)
