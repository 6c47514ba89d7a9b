"""The model's accuracy at telling a remembered target from a distractor, and simulated subjects."""

from dataclasses import replace
from typing import Annotated, Any, get_args

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from chromalex.analysis import analysis
from chromalex.arrays import Floats, Texts
from chromalex.errors import InputError
from chromalex.memory.discrimination import PairClass, PairGroup, classify_pairs, p_correct, range_match
from chromalex.memory.gaussian import Rule, posterior
from chromalex.memory.line_model import CategoryList, LineModel, MemoryModelResult
from chromalex.memory.presets import PRESETS, PresetName
from chromalex.memory.stimuli import HueRange, Positive, Stimulus, colors_at, positions
from chromalex.schema import Input, Name, Record, Seed
from chromalex.tables import frame

MOST_TRIALS = 100_000

Proportion = Annotated[float, Field(ge=0, le=1)]


def _two_stimuli(given: object) -> object:
    if isinstance(given, list | tuple) and len(given) != 2:
        raise ValueError("Give two stimuli in each pair, a target and a distractor")
    return given


Pair = Annotated[tuple[Stimulus, Stimulus], BeforeValidator(_two_stimuli)]


class SubjectSimulation(Input):
    subjects: int = Field(default=20, ge=1, le=10_000)
    repetitions: int = Field(default=2, ge=1, le=10_000)
    """How often each subject meets each pair in each order."""
    group: Name | None = None
    """For the `group` column. Default: the preset's name."""


class PairAccuracy(Record):
    target: float
    distractor: float
    target_hue: str | None
    distractor_hue: str | None
    target_hex: str | None
    distractor_hex: str | None
    reconstruction: float
    reconstruction_reversed: float
    p_correct: float
    """Eq 16, raw."""
    p_reversed: float
    """With target and distractor exchanged."""
    p_mean: float
    p_baseline: float
    """With no categories, so from the spacing of the stimuli alone."""
    pair_class: PairClass | None
    """Across a boundary, or within a category with the good or the poor exemplar as target."""
    class_reversed: PairClass | None


class GroupAccuracy(Record):
    group: PairGroup
    n: int
    """The number of pairs, counting each order."""
    p_correct: float
    p_baseline: float
    observed: float | None = None
    range_matched: float | None = None


class SimulatedChoice(TypedDict):
    subject: str
    group: str
    condition: str
    target: float
    distractor: float
    correct: int


class TwoAfcResult(MemoryModelResult):
    """This is the model's 2AFC accuracy on each pair of stimuli."""

    pairs: list[PairAccuracy]
    groups: list[GroupAccuracy]
    mse: float | None
    """Between the range-matched and the observed means."""
    note: str | None
    trials: list[SimulatedChoice]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: frame(getattr(self, name)) for name in ("pairs", "groups", "categories", "trials")}

    def headlines(self) -> list[str]:
        means = "".join(f", {each.group} {each.p_correct:.3f}" for each in self.groups)
        lines = [f"Mean accuracy {np.mean([pair.p_mean for pair in self.pairs]):.3f}{means}"]
        lines += [] if self.mse is None else [f"Range-matched MSE {self.mse:.3g}"]
        return [*lines, self.note] if self.note else lines


@analysis
def simulate_2afc(
    *,
    preset: PresetName | None = None,
    categories: CategoryList | None = None,
    spectrum: HueRange | None = None,
    memory_sd: Positive | None = None,
    applicability: Rule = "peak",
    pairs: Annotated[list[Pair], Field(min_length=1, max_length=5_000)] | None = None,
    similarity_scale: Positive = 1.0,
    observed: dict[PairGroup, Proportion] | None = None,
    simulation: SubjectSimulation | None = None,
    seed: Seed = 0,
) -> TwoAfcResult:
    """Predict two-alternative forced choice from memory, and simulate subjects.

    This is Eq 16 of Cibelli et al. (2016). The table `pairs` has each `target` and `distractor` with
    `p_correct`, `p_reversed`, `p_baseline` (with no categories) and `pair_class`. The table `groups` has the
    mean `p_correct` of each class, beside `observed` and `range_matched`. The table `trials` is a frame for
    `Choices`.

    Args:
        preset: A language whose categories, spectrum, memory SD and pairs are the defaults.
        categories: Each with a `name`, `mean` and `sd`. An empty list is the null model.
        spectrum: The Munsell hues that lie from 0 to 1.
        memory_sd: The SD of the memory trace, in the units of the positions.
        applicability: `peak` (Eq 13), `density` (Eq 5) or `released` (the authors' code).
        pairs: Each is a target and a distractor, as positions or Munsell hues.
        similarity_scale: Similarity is exp(-scale · distance). The paper's scale is 1.
        observed: Observed accuracy by group of pairs. The model's means are then range-matched to it.
        simulation: Asks for simulated trials, up to 100,000.
    """
    model = LineModel.of(preset, categories, spectrum, memory_sd, applicability)
    given = pairs or (PRESETS[preset].pairs if preset else ())
    if not given:
        raise InputError("pairs: give a list of [target, distractor], or a `preset`.")
    if simulation and (count := simulation.subjects * simulation.repetitions * 2 * len(given)) > MOST_TRIALS:
        raise InputError(
            f"simulation: that is {count:,} trials, and the most is {MOST_TRIALS:,}. "
            "Ask for fewer subjects or repetitions."
        )
    for hue, number in (pair for each in given for pair in (each, each[::-1])):
        if isinstance(hue, str) and not isinstance(number, str) and not 0 <= number <= 1:
            raise InputError(
                f"pairs: {number:g}, beside {hue[:20]}, is neither a hue nor a position from 0 to 1. "
                "A hue ends in letters, as 7.5BG does."
            )
    # Each pair as given, then reversed.
    stimuli = [stimulus for pair in given for stimulus in pair]
    target = positions(stimuli, model.spectrum, "pairs")
    distractor = target.reshape(-1, 2)[:, ::-1].ravel()
    remembered = posterior(model.categories, target, model.memory_sd).mean
    p = p_correct(remembered, target, distractor, similarity_scale)
    baseline = p_correct(target, target, distractor, similarity_scale)
    # The classes are part of the design, so they do not move with the applicability setting.
    classes = (
        classify_pairs(replace(model.categories, rule="peak"), target, distractor) if model.names else None
    )

    columns: dict[tuple[str, str], Any] = {
        ("target", "distractor"): target,
        ("target_hue", "distractor_hue"): [each if isinstance(each, str) else None for each in stimuli],
        ("target_hex", "distractor_hex"): colors_at(model.spectrum, target),
        ("reconstruction", "reconstruction_reversed"): remembered,
        ("p_correct", "p_reversed"): p,
        ("pair_class", "class_reversed"): [None] * len(p) if classes is None else classes.tolist(),
    }
    accuracies = [
        PairAccuracy(
            **{names[order]: values[at + order] for names, values in columns.items() for order in (0, 1)},
            p_mean=(p[at] + p[at + 1]) / 2,
            p_baseline=baseline[at],
        )
        for at in range(0, len(p), 2)
    ]
    groups = [] if classes is None else _groups(classes, p, baseline)
    mse, note = _match(groups, observed) if observed else (None, None)
    trials = _trials(simulation, preset or "simulated", seed, target, distractor, p) if simulation else []
    return TwoAfcResult(**model.view(), pairs=accuracies, groups=groups, mse=mse, note=note, trials=trials)


def _groups(classes: Texts, p: Floats, baseline: Floats) -> list[GroupAccuracy]:
    members = {
        group: classes != "across" if group == "within" else classes == group for group in get_args(PairGroup)
    }
    return [
        GroupAccuracy(
            group=group, n=inside.sum(), p_correct=p[inside].mean(), p_baseline=baseline[inside].mean()
        )
        for group, inside in members.items()
        if inside.any()
    ]


def _match(groups: list[GroupAccuracy], observed: dict[PairGroup, float]) -> tuple[float | None, str | None]:
    """Fills in the groups' observed and range-matched values; returns the MSE, or why there is none."""
    compared = [group for group in groups if group.group in observed]
    for group in compared:
        group.observed = observed[group.group]
    if len(compared) < 2:
        return None, "Range matching needs two groups that have both pairs and an observed accuracy."
    seen = np.array([group.observed for group in compared])
    matched = range_match(np.array([group.p_correct for group in compared]), seen)
    if np.isnan(matched).any():
        return None, "Range matching is undefined here: the model gives every group the same accuracy."
    for group, value in zip(compared, matched.tolist(), strict=True):
        group.range_matched = value
    note = (
        "With two groups, range matching fits exactly whenever their order is right."
        if len(seen) == 2
        else None
    )
    return float(np.mean((matched - seen) ** 2)), note


def _trials(
    plan: SubjectSimulation, name: str, seed: int, target: Floats, distractor: Floats, p: Floats
) -> list[SimulatedChoice]:
    rng, group = np.random.default_rng(seed), plan.group or name
    order = rng.permuted(np.tile(np.arange(len(p)), (plan.subjects, plan.repetitions)), axis=1)
    correct = (rng.random(order.shape) < p[order]).astype(int)
    return [
        SimulatedChoice(
            subject=f"{group}-{number}", group=group, condition="simulated", target=t, distractor=d, correct=c
        )
        for number, (shown, answers) in enumerate(zip(order, correct, strict=True), start=1)
        for t, d, c in zip(target[shown].tolist(), distractor[shown].tolist(), answers.tolist(), strict=True)
    ]
