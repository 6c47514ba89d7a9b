"""The model's accuracy at telling a remembered target from a distractor, and simulated subjects."""

from dataclasses import dataclass, replace
from typing import Annotated, get_args

import numpy as np
from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from chromalex.arrays import Floats, Texts
from chromalex.errors import InputError
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.memory.discrimination import (
    PairClass,
    PairGroup,
    classify_pairs,
    in_group,
    p_correct,
    range_match,
)
from chromalex.memory.gaussian import posterior
from chromalex.memory.line_model import LineModel, MemoryModelRequest, MemoryModelResult
from chromalex.memory.presets import PRESETS
from chromalex.memory.stimuli import Positive, Stimulus, colors_at, positions
from chromalex.result import Table
from chromalex.schema import Name, Record, Seed
from chromalex.work import Work

MOST_TRIALS = 100_000

Proportion = Annotated[float, Field(ge=0, le=1)]


class SubjectSimulation(Record):
    subjects: int = Field(20, ge=1, le=10_000)
    repetitions: int = Field(2, ge=1, le=10_000)
    """How often each subject meets each pair in each order."""
    group: Name | None = None
    """For the `group` column. Default: the preset's name."""


class TwoAfcRequest(MemoryModelRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"preset": "english", "pairs": [["5BG", "10BG"], ["5B", "10BG"]]}]}
    )

    pairs: list[tuple[Stimulus, Stimulus]] | None = Field(None, min_length=1, max_length=5_000)
    """Each is a target and a distractor. Default: the preset's."""
    similarity_scale: Positive = 1.0
    """Similarity is exp(-scale · distance). The paper's scale is 1."""
    observed: dict[PairGroup, Proportion] | None = None
    """Observed accuracy by group of pairs. The model's means are then range-matched to it."""
    simulation: SubjectSimulation | None = None
    """Asks for simulated trials, up to 100,000."""
    seed: Seed = 0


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
    pairs: list[PairAccuracy]
    groups: list[GroupAccuracy]
    mse: float | None
    """Between the range-matched and the observed means."""
    note: str | None
    trials: list[SimulatedChoice]

    def tables(self) -> dict[str, Table]:
        tables = self.model_dump(include={"pairs", "groups", "categories"})
        return {name: tables[name] for name in ("pairs", "groups", "categories")} | {
            "trials": [dict(trial) for trial in self.trials]
        }


@dataclass(frozen=True)
class _Inputs:
    model: LineModel
    given: list[tuple[float | str, float | str]]
    pairs: Floats


def _load(request: TwoAfcRequest, library: Library) -> _Inputs:
    model = request.line_model()
    given = request.pairs or (list(PRESETS[request.preset].pairs) if request.preset else [])
    if not given:
        raise InputError("pairs: give a list of [target, distractor], or a `preset`.")
    if request.simulation:
        trials = request.simulation.subjects * request.simulation.repetitions * 2 * len(given)
        if trials > MOST_TRIALS:
            raise InputError(
                f"simulation: that is {trials:,} trials, and the most is {MOST_TRIALS:,}. "
                "Ask for fewer subjects or repetitions."
            )
    stimuli = positions([stimulus for pair in given for stimulus in pair], model.spectrum, "pairs")
    return _Inputs(model, list(given), stimuli.reshape(-1, 2))


def _simulate(request: TwoAfcRequest, inputs: _Inputs, work: Work) -> TwoAfcResult:
    model = inputs.model
    # Each pair as given, then reversed.
    target, distractor = inputs.pairs.ravel(), inputs.pairs[:, ::-1].ravel()
    remembered = posterior(model.categories, target, model.memory_sd).mean
    p = p_correct(remembered, target, distractor, request.similarity_scale)
    baseline = p_correct(target, target, distractor, request.similarity_scale)
    # The classes are part of the design, so they do not move with the applicability setting.
    classes = (
        classify_pairs(replace(model.categories, rule="peak"), target, distractor) if model.names else None
    )

    colors = colors_at(model.spectrum, target)
    hues = [stimulus if isinstance(stimulus, str) else None for pair in inputs.given for stimulus in pair]
    labels = [None] * len(p) if classes is None else classes.tolist()
    pairs = [
        PairAccuracy(
            target=target[at],
            distractor=distractor[at],
            target_hue=hues[at],
            distractor_hue=hues[at + 1],
            target_hex=colors[at],
            distractor_hex=colors[at + 1],
            reconstruction=remembered[at],
            reconstruction_reversed=remembered[at + 1],
            p_correct=p[at],
            p_reversed=p[at + 1],
            p_mean=(p[at] + p[at + 1]) / 2,
            p_baseline=baseline[at],
            pair_class=labels[at],
            class_reversed=labels[at + 1],
        )
        for at in range(0, len(p), 2)
    ]
    groups = [] if classes is None else _groups(classes, p, baseline)
    mse, note = _match(groups, request.observed) if request.observed else (None, None)
    trials = _trials(request, target, distractor, p)
    return TwoAfcResult(**model.view(), pairs=pairs, groups=groups, mse=mse, note=note, trials=trials)


def _groups(classes: Texts, p: Floats, baseline: Floats) -> list[GroupAccuracy]:
    members = {group: in_group(classes, group) for group in get_args(PairGroup)}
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


def _trials(request: TwoAfcRequest, target: Floats, distractor: Floats, p: Floats) -> list[SimulatedChoice]:
    plan = request.simulation
    if plan is None:
        return []
    rng = np.random.default_rng(request.seed)
    order = rng.permuted(np.tile(np.arange(len(p)), (plan.subjects, plan.repetitions)), axis=1)
    correct = (rng.random(order.shape) < p[order]).astype(int)
    group = plan.group or request.preset or "simulated"
    return [
        SimulatedChoice(
            subject=f"{group}-{number}", group=group, condition="simulated", target=t, distractor=d, correct=c
        )
        for number, (shown, answers) in enumerate(zip(order, correct, strict=True), start=1)
        for t, d, c in zip(target[shown].tolist(), distractor[shown].tolist(), answers.tolist(), strict=True)
    ]


SIMULATE_2AFC = Analysis(
    kind="simulate-2afc",
    summary="Predict two-alternative forced choice from memory, and simulate subjects",
    request=TwoAfcRequest,
    result=TwoAfcResult,
    load=_load,
    run=_simulate,
    route="POST /simulate-2afc",
)
