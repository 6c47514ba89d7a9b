"""The stimulus pairs on which speakers of two languages should differ most."""

from typing import Literal

import numpy as np
import pandas as pd

from chromalex.analysis import analysis
from chromalex.experiments.crossover import effect_size, standardized_contrasts, subjects_needed
from chromalex.experiments.handover import PlannedStudy, capacity, group_names, planned_study
from chromalex.experiments.prediction.categories import CategorySource
from chromalex.experiments.prediction.plan import USUAL_STUDY, Plan, StudyOptions, plan_study
from chromalex.experiments.prediction.stimuli import Stimuli
from chromalex.naming.data import Naming
from chromalex.naming.language import Language
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.tables import frame

_SIDES: tuple[Literal["a", "b"], ...] = ("a", "b")
_UNCERTAINTIES = (1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 13.0, 16.0, 20.0, 25.0, 30.0, 40.0)


class DesignStimulus(Record):
    munsell: str | None
    """Null for a color that is neither a chip nor on a hue line."""
    chip: int | None
    lab: list[float]
    """Under illuminant C."""
    hex: str
    in_gamut: bool

    @property
    def name(self) -> str:
        return self.munsell or self.hex


class DesignPair(Record):
    rank: int
    """Shared by the two pairs that are matched on ΔE."""
    favors: Literal["a", "b"]
    """Whose speakers should do better here than on the matched pair."""
    first: DesignStimulus
    second: DesignStimulus
    delta_e: float
    p_a: float
    """The median speaker's accuracy (Eq 16), averaged over the two orders."""
    p_b: float
    difference: float
    in_gamut: bool
    by_target: dict[str, list[float]]
    """For each color's name, `p_a` and `p_b` when it is the target."""

    def row(self) -> dict[str, object]:
        fields = self.model_dump(exclude={"first", "second", "by_target"})
        for name, color in (("first", self.first), ("second", self.second)):
            fields |= {name: color.name, f"{name}_chip": color.chip, f"{name}_hex": color.hex}
            fields |= {f"{name}_{axis}": value for axis, value in zip("Lab", color.lab, strict=True)}
        return fields


class DesignSet(Record):
    favors: Literal["a", "b"]
    pairs: int
    delta_e: float
    p_a: float
    p_b: float


class DesignEffect(Record):
    memory_sd: float
    effect: float | None = None
    """The interaction: how much more the `a` pairs beat the `b` pairs for speakers of `a` than of `b`."""
    effect_size: float | None = None
    """Cohen's d for that."""
    subjects_needed: int | None = None
    """In each group, for the crossover test, by the noncentral t distribution. Null if a million would not
    do, or if there is `no_sample_size`."""
    subjects_if_half: int | None = None
    """The same, should the true effect be half of the predicted one."""


class DesignResult(Result, DesignEffect):
    """These are the pairs on which two languages' speakers should differ, and the subjects needed."""

    a: CategorySource
    b: CategorySource
    pairs: list[DesignPair]
    sets: list[DesignSet]
    """The means of the two halves."""
    accuracy: float
    """The mean over both languages and all pairs, to hold against a pilot's."""
    replicated: float | None
    """The share of the pairs' difference that holds when they are chosen on half of the naming data and
    scored on the rest. The effect and the sample sizes allow for it."""
    no_sample_size: str | None
    """Unless both languages have single answers, what is missing. The effect, the sample sizes and
    `replicated` are then null, and `by_uncertainty` is empty: the accuracies only rank the pairs."""
    shared_colors: int
    """How many colors both languages name. Their categories are fitted to these."""
    colors: int
    """How many of those the pairs were chosen from: the usable ones, or 1,000 of them at random."""
    candidates: int
    """The pairs that were ranked."""
    trials: int
    """For each subject."""
    by_uncertainty: list[DesignEffect]
    """The same pairs, had memory been more or less certain."""
    most_repetitions: int
    """The most showings of these pairs in each order that an experiment can have."""
    capacity: int
    """The most participants that a group can have, with these trials."""
    study: PlannedStudy | None
    """For `POST /studies`: the pairs, and a group for each language that admits `subjects_needed`, up to the
    `capacity`. Null if there is `no_study`."""
    no_study: str | None = None
    """What keeps these pairs from being run here, if anything does."""

    def tables(self) -> dict[str, pd.DataFrame]:
        return super().tables() | {"pairs": frame(pair.row() for pair in self.pairs)}

    def headlines(self) -> list[str]:
        pairs = f"{self.a.name} and {self.b.name}: {len(self.pairs)} pairs, {self.trials} trials each"
        obstacles = [self.no_study] if self.no_study else []
        if self.no_sample_size:
            return [pairs, f"No sample size. {self.no_sample_size}", *obstacles]
        subjects = f"{self.subjects_needed:,}" if self.subjects_needed else "over a million"
        return [
            pairs,
            f"An interaction of {self.effect:.3f} needs {subjects} subjects in each group.",
            *obstacles,
        ]


@analysis
def design(
    a: Naming | Language | str, b: Naming | Language | str, *, options: StudyOptions = USUAL_STUDY
) -> DesignResult:
    """Ranks the 2AFC pairs on which speakers of two languages should differ most, matched on ΔE.

    Accuracy is Eq 16 of Cibelli et al. (2016), and the sample size is for `crossover_test`. The table `pairs`
    is the stimulus list: whom each pair `favors`, its `delta_e`, the accuracies `p_a` and `p_b`, and its
    `first` and `second` colors. `sets` has the two halves' means, and `by_uncertainty` the `effect` and the
    `subjects_needed` at each `memory_sd`. A sample size needs several speakers' answers in both languages.

    Args:
        a: One language's naming, or a hue-line preset: `english`, `berinmo` or `himba`.
        b: The other, of the same sort.
        options: The model, the choice of pairs, and the test.

    >>> design("english", "himba", options=StudyOptions(pairs=4)).table()["favors"].tolist()
    ['a', 'b', 'a', 'b']
    """
    plan, pairs = plan_study(a, b, options), []
    for couple, side in np.ndindex(plan.delta_e.shape):
        first, second = (_stimulus(plan.stimuli, index) for index in plan.pairs[couple, side].tolist())
        by_target = plan.accuracy[:, couple, side].T
        p_a, p_b = by_target.mean(axis=0)
        pairs.append(
            DesignPair(
                rank=couple + 1,
                favors=_SIDES[side],
                first=first,
                second=second,
                delta_e=plan.delta_e[couple, side],
                p_a=p_a,
                p_b=p_b,
                difference=p_a - p_b,
                in_gamut=first.in_gamut and second.in_gamut,
                by_target=dict(zip((first.name, second.name), by_target.tolist(), strict=True)),
            )
        )
    means = zip(_SIDES, plan.delta_e.mean(axis=0), *plan.accuracy.mean(axis=(1, 3)), strict=True)
    uncertainties = [] if plan.stimuli.no_sample_size else sorted({*_UNCERTAINTIES, options.memory_sd})
    trials, effect = plan.trials(options.repetitions), _effect(plan, options.memory_sd)
    # The debriefing question counts toward a group's answers, but not toward a participant's trials.
    most, no_study = capacity(trials + 1), _why_no_study(plan, pairs)
    subjects = None if plan.stimuli.no_sample_size else min(effect.subjects_needed or most, most)
    return DesignResult(
        a=plan.stimuli.sources[0],
        b=plan.stimuli.sources[1],
        pairs=pairs,
        sets=[
            DesignSet(favors=side, pairs=len(plan.pairs), delta_e=delta_e, p_a=p_a, p_b=p_b)
            for side, delta_e, p_a, p_b in means
        ],
        accuracy=plan.accuracy.mean(),
        replicated=plan.replicated,
        no_sample_size=plan.stimuli.no_sample_size,
        shared_colors=plan.stimuli.named.sum(),
        colors=plan.colors,
        candidates=plan.candidates,
        trials=trials,
        most_repetitions=plan.most_repetitions,
        capacity=most,
        study=None if no_study else _study(plan, pairs, subjects),
        no_study=no_study,
        by_uncertainty=[_effect(plan, sd) for sd in uncertainties],
        **dict(effect),
    )


def _why_no_study(plan: Plan, pairs: list[DesignPair]) -> str | None:
    if not all(pair.first.munsell for pair in pairs):
        return "Studies here take Munsell colors, so run these pairs in your own software."
    if not all(pair.in_gamut for pair in pairs):
        return "Some colors lie outside sRGB. To run a study on a screen, set `srgb_only`."
    if plan.options.repetitions > plan.most_repetitions:
        return f"A study of these pairs can have at most {plan.most_repetitions} `repetitions`."
    return None


def _study(plan: Plan, pairs: list[DesignPair], subjects: int | None) -> PlannedStudy:
    options, (a, b) = plan.options, plan.stimuli.sources
    names = dict(zip(_SIDES, group_names(a.name, b.name), strict=True))
    experiment = {
        "preset": "choice",
        "pairs": [
            [pair.first.munsell, pair.second.munsell, f"Favors {names[pair.favors]}"] for pair in pairs
        ],
        "choice_repetitions": options.repetitions,
    }
    request = {"a": a.id, "b": b.id, **options.model_dump(mode="json")}
    return planned_study(experiment, [(a.id, a.name), (b.id, b.name)], subjects, request)


def _effect(plan: Plan, memory_sd: float) -> DesignEffect:
    if plan.stimuli.no_sample_size:
        return DesignEffect(memory_sd=memory_sd)
    options, (a, b) = plan.options, plan.speakers(memory_sd)
    sizes = standardized_contrasts(a, b, options.repetitions)
    return DesignEffect(
        memory_sd=memory_sd,
        effect=a.contrast(options.repetitions)[0] - b.contrast(options.repetitions)[0],
        effect_size=effect_size(a, b, options.repetitions),
        subjects_needed=subjects_needed(sizes, options.alpha, options.power),
        subjects_if_half=subjects_needed(sizes / 2, options.alpha, options.power),
    )


def _stimulus(stimuli: Stimuli, index: int) -> DesignStimulus:
    return DesignStimulus(
        munsell=stimuli.munsell[index] if stimuli.munsell else None,
        chip=index + 1 if stimuli.on_chips else None,
        lab=stimuli.lab[index].tolist(),
        hex=stimuli.hex[index],
        in_gamut=bool(stimuli.in_gamut[index]),
    )
