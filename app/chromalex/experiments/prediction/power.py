"""The job that simulates a designed study many times, to find the subjects and trials that it needs."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.errors import InputError, MissingSourceError
from chromalex.experiments.crossover import (
    Speakers,
    expected_power,
    first_reaching,
    simulate_rejections,
    standardized_contrasts,
    subjects_needed,
)
from chromalex.experiments.prediction.plan import DesignRequest, Plan, Repetitions, load_plan
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.result import Result
from chromalex.schema import Record, Seed
from chromalex.work import Work

_STUDIES_IN_A_CHUNK = 500
_GROUP_SIZES = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)


class PowerRequest(DesignRequest):
    subjects: list[Annotated[int, Field(ge=2, le=100_000)]] = Field(
        list(_GROUP_SIZES), min_length=1, max_length=30
    )
    """The group sizes to try."""
    repetition_counts: list[Repetitions] = Field([2, 10, 20], max_length=8)
    """Tried as well as `repetitions`."""
    simulations: int = Field(2000, ge=100, le=100_000)
    """Simulated studies for each group size and number of repetitions."""
    seed: Seed = 0


class PowerCell(Record):
    subjects: int
    """In each group."""
    repetitions: int
    trials: int
    """For each subject."""
    power: float
    se: float
    """The simulation's standard error of `power`."""
    expected_power: float
    """By the noncentral t distribution."""
    false_positive_rate: float
    """With speakers of `a` in both groups, and half the memory SD in the second."""


class PowerNeed(Record):
    repetitions: int
    trials: int
    subjects: int | None
    """In each group, read off the simulated curve. Null if the largest group tried falls short."""
    expected_subjects: int | None
    """By the noncentral t distribution."""


class PowerResult(Result):
    cells: list[PowerCell]
    needed: list[PowerNeed]
    false_positive_rate: float
    """The mean over all cells."""
    test: Literal["crossover", "difference"] = "difference"
    """What was simulated. Only jobs stored by version 0.1.0 are for a difference between the contrasts."""


@dataclass(frozen=True)
class _Batch:
    a: Floats
    b: Floats
    a_more_exact: Floats
    subjects: Ints
    alpha: float
    studies: int
    seed: tuple[int, ...]


def _load(request: PowerRequest, library: Library) -> Plan:
    plan = load_plan(request, library)
    if plan.stimuli.missing_source:
        raise MissingSourceError(plan.stimuli.missing_source)
    if plan.stimuli.lacking:
        raise InputError(plan.stimuli.lacking)
    return plan


def _distributions(chunk: tuple[tuple[Speakers, ...], int]) -> list[Floats]:
    groups, repetitions = chunk
    return [group.points(repetitions) for group in groups]


def _simulate(batch: _Batch) -> list[Ints]:
    rng = np.random.default_rng(batch.seed)
    return [
        simulate_rejections(batch.a, other, batch.subjects, batch.alpha, batch.studies, rng)
        for other in (batch.b, batch.a_more_exact)
    ]


def _run(request: PowerRequest, plan: Plan, work: Work) -> PowerResult:
    groups = plan.speakers(request, request.memory_sd)
    more_exact, _ = plan.speakers(request, request.memory_sd / 2)
    subjects = np.unique(request.subjects)
    counts = sorted({request.repetitions, *request.repetition_counts})
    distributions = list(work.map(_distributions, [((*groups, more_exact), count) for count in counts]))
    total = request.simulations
    batches = [
        _Batch(
            a,
            b,
            c,
            subjects,
            request.alpha,
            min(_STUDIES_IN_A_CHUNK, total - done),
            (request.seed, count, done),
        )
        for count, (a, b, c) in zip(counts, distributions, strict=True)
        for done in range(0, total, _STUDIES_IN_A_CHUNK)
    ]
    rates = (
        np.reshape(work.collect(_simulate, batches), (len(counts), -1, 2, len(subjects))).sum(axis=1) / total
    )
    cells, needed = [], []
    for count, (powers, false_positives) in zip(counts, rates, strict=True):
        sizes, trials = standardized_contrasts(*groups, count), plan.trials(count)
        cells += [
            PowerCell(
                subjects=group_size,
                repetitions=count,
                trials=trials,
                power=power,
                se=np.sqrt(power * (1 - power) / total),
                expected_power=expected_power(sizes, group_size, request.alpha),
                false_positive_rate=rate,
            )
            for group_size, power, rate in zip(subjects.tolist(), powers, false_positives, strict=True)
        ]
        needed.append(
            PowerNeed(
                repetitions=count,
                trials=trials,
                subjects=first_reaching(subjects, powers, request.power),
                expected_subjects=subjects_needed(sizes, request.alpha, request.power),
            )
        )
    return PowerResult(cells=cells, needed=needed, false_positive_rate=rates[:, 1].mean(), test="crossover")


POWER = Analysis(
    kind="power",
    summary="Simulate a designed 2AFC study, to find the subjects and trials that it needs",
    request=PowerRequest,
    result=PowerResult,
    load=_load,
    run=_run,
)
