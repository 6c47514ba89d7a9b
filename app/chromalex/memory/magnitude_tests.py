"""Does the size of the bias differ between conditions? The ANOVA and t-tests of Cibelli et al.'s Study 1."""

from collections.abc import Sequence

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.memory.geometry import Geometry
from chromalex.memory.statistics import crossed_biases, paired_t_tests, repeated_measures_anova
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


def magnitude_tests(
    conditions: Sequence[str],
    subject: Ints,
    condition: Ints,
    target: Floats,
    error: Floats,
    geometry: Geometry,
    unit: float = 1.0,
) -> MagnitudeTests:
    targets, index = np.unique(target, return_inverse=True)
    found = crossed_biases(subject, condition, index, error, geometry)
    if found is None:
        return NO_TESTS
    signed, noise = (each * unit for each in found)
    sizes = np.abs(signed)
    effects = repeated_measures_anova(sizes) | {
        "signed interaction": repeated_measures_anova(signed)["interaction"]
    }
    return MagnitudeTests(
        magnitudes=[
            BiasMagnitude(
                condition=name, observed=sizes[:, at].mean(), noise_alone=defined(noise[:, at].mean())
            )
            for at, name in enumerate(conditions)
        ],
        anova=[
            AnovaEffect(
                effect=name, df=effect.df, df_error=effect.df_error, f=defined(effect.f), p=defined(effect.p)
            )
            for name, effect in effects.items()
        ],
        t_tests=_paired(conditions, targets * unit, sizes) if len(conditions) == 2 else [],
    )


def _paired(conditions: Sequence[str], targets: Floats, sizes: Floats) -> list[PairedTest]:
    tests = paired_t_tests(sizes[:, 0], sizes[:, 1])
    return [
        PairedTest(
            target=at,
            first=conditions[0],
            second=conditions[1],
            difference=difference,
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
