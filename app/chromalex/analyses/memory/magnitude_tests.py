"""Does the size of the bias differ between conditions? The ANOVA and t-tests of Cibelli et al.'s Study 1."""

import numpy as np

from chromalex.analyses.base import Model
from chromalex.analyses.memory.stimuli import defined
from chromalex.arrays import Floats, Ints
from chromalex.memory.geometry import Geometry
from chromalex.memory.statistics import bias_magnitudes, paired_t_tests, repeated_measures_anova


class AnovaEffect(Model):
    effect: str
    df: int
    df_error: int
    f: float | None
    p: float | None


class PairedTest(Model):
    target: float
    difference: float
    """The second condition's mean |bias| less the first's."""
    t: float | None
    df: int
    p: float | None
    p_bonferroni: float | None
    significant: bool
    """At 0.05 after the correction."""


def magnitude_tests(
    subject: Ints, condition: Ints, target: Floats, error: Floats, geometry: Geometry, unit: float = 1.0
) -> tuple[list[AnovaEffect], list[PairedTest]]:
    """Empty unless every subject met every target in every condition. The t-tests need two conditions."""
    targets, index = np.unique(target, return_inverse=True)
    sizes = bias_magnitudes(subject, condition, index, error, geometry)
    if sizes is None:
        return [], []
    anova = [
        AnovaEffect(
            effect=name, df=effect.df, df_error=effect.df_error, f=defined(effect.f), p=defined(effect.p)
        )
        for name, effect in repeated_measures_anova(sizes).items()
    ]
    if sizes.shape[1] != 2:
        return anova, []
    tests = paired_t_tests(sizes[:, 0], sizes[:, 1])
    return anova, [
        PairedTest(
            target=at * unit,
            difference=difference * unit,
            t=defined(t),
            df=tests.df,
            p=defined(p),
            p_bonferroni=defined(corrected),
            significant=bool(corrected < 0.05),
        )
        for at, difference, t, p, corrected in zip(
            targets, tests.difference, tests.t, tests.p, tests.p_bonferroni, strict=True
        )
    ]
