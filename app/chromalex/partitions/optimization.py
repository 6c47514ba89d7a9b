"""The job `optimize`: the partition with the highest W that a method can find."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from chromalex.arrays import Floats, Ints
from chromalex.errors import InputError
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.partitions import methods
from chromalex.partitions.description import (
    PalettePoint,
    PartitionCategory,
    category_table,
    describe_categories,
    describe_points,
    lightest_first,
    point_table,
)
from chromalex.partitions.finds import Finds
from chromalex.partitions.objective import Objective
from chromalex.partitions.problem import Lab, Palette, Problem
from chromalex.partitions.rivals import points_apart
from chromalex.result import Result, Table
from chromalex.schema import Record, Seed
from chromalex.stopping import while_time_remains
from chromalex.work import Work

MAX_K = 500
# A start is one chunk, and beyond these it would keep other jobs from its worker for minutes.
MAX_SWARM_POINTS, MAX_CENTERS = 3000, 50
_SAME_W = 1e-4
_ENOUGH_CHAINS = 3
# Past the time limit, runners-up are scored for this long. On thousands of points that is not all of them.
_SCORING_SECONDS = 0.25


class OptimizeRequest(Problem):
    k: int = Field(ge=1, le=MAX_K)
    """The most categories to use."""
    method: methods.Method = "search"
    """`search` (iterated descent), `rkk` (greedy restarts), `pso`, `pam` or `cec` (cross-entropy)."""
    seed: Seed = 0
    starts: int | None = Field(None, ge=1, le=1_000_000)
    """The budget: descents (search, rkk), swarms (pso) or random starts (pam, cec). Each has its default."""
    persist: bool | None = None
    """Let the search go over its budget while its chains disagree. The default, without `starts`."""
    pso_start: Literal["random", "medoids", "centers"] = "random"
    """PSO's first particle: the best of 100 random ones, PAM's medoids, or `start_centers`."""
    start_centers: Annotated[list[Lab], Field(max_length=MAX_K)] | None = None
    """k CIELAB triples, such as a language's focal colors."""
    time_limit: float | None = Field(None, gt=0, le=86_400)
    """Seconds after which to stop with the best so far."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.method in ("pso", "pam", "cec") and self.k > MAX_CENTERS:
            raise ValueError(f"k: {self.method} takes at most {MAX_CENTERS} categories. Use search")
        if self.persist is None:
            self.persist = self.starts is None and self.method == "search"
        if self.persist and self.method != "search":
            raise ValueError("method: persist is for the method search")
        self.starts = self.starts or methods.default_starts(self.method, self.k)
        if self.start_centers is not None and self.pso_start == "random":
            self.pso_start = "centers"
        if self.pso_start != "random" and self.method != "pso":
            raise ValueError("method: pso_start and start_centers are for the method pso")
        if len(self.start_centers or []) != (self.k if self.pso_start == "centers" else 0):
            raise ValueError(f"start_centers: give {self.k} CIELAB triples, with pso_start set to centers")
        return self


class ScoredPartition(Record):
    w: float
    s: float
    d: float
    labels: list[int]
    """A category for each point, from 0 for the lightest."""
    categories: list[PartitionCategory]


class RunnerUp(ScoredPartition):
    moved: int
    """How many points set it apart from the best."""


class TracePoint(Record):
    work: int
    w: float


class OptimizeResult(ScoredPartition, Result):
    k: int
    categories_used: int
    method: methods.Method
    trace: list[TracePoint]
    """W of the best partition so far, by work done: descents or starts, and for pso evaluations of W."""
    runners_up: list[RunnerUp]
    """The next best found that differ, from the best and each other, on a tenth of the points or more."""
    chains_agreeing: int | None
    """How many of the search's four independent chains reached this W. With few, a better one may exist."""
    points: list[PalettePoint] | None
    """Null on the chips."""
    stopped_by: Literal["budget", "time_limit"]

    def tables(self) -> dict[str, Table]:
        rivals = {f"runner_up_{rank}": each.labels for rank, each in enumerate(self.runners_up, 1)}
        return {
            "labels": point_table(self.points, label=self.labels, **rivals),
            "categories": category_table(self.categories),
            "trace": [point.model_dump() for point in self.trace],
            "runners_up": [
                {"rank": rank, **each.model_dump(exclude={"labels", "categories"})}
                for rank, each in enumerate(self.runners_up, 1)
            ],
        }


@dataclass
class _Standing:
    """The best so far, over the stretches in their planned order."""

    finds: list[Finds] = field(default_factory=list)
    steps: list[tuple[int, float]] = field(default_factory=list)
    leader: Ints | None = None
    merit: float = -np.inf
    work: int = 0

    def add(self, outcome: methods.Outcome) -> None:
        self.finds.append(outcome.best)
        for work, merit, within in outcome.steps:
            if merit > self.merit:
                self.merit, self.leader = merit, outcome.best.labels[0]
                self.steps.append((self.work + work, within))
        self.work += outcome.steps[-1][0]

    @property
    def agreeing(self) -> int:
        return sum(finds.merit[0] >= self.merit - _SAME_W for finds in self.finds[-methods.CHAINS :])

    def trace(self, w: float) -> list[TracePoint]:
        """Anchored at the leader's W."""
        steps = dict([*self.steps, (self.work, self.steps[-1][1])])
        return [TracePoint(work=work, w=w + (within - steps[self.work])) for work, within in steps.items()]

    def live(self, lab: Floats, objective: Objective) -> dict[str, Any]:
        assert self.leader is not None
        labels, w = lightest_first(lab, self.leader), objective.constant + self.steps[-1][1]
        return {
            "w": w,
            "labels": labels.tolist(),
            "colors": [category.hex for category in describe_categories(lab, labels)],
            "trace": [point.model_dump() for point in self.trace(w)],
        }


def _load(request: OptimizeRequest, library: Library) -> Palette:
    palette = request.load(library, request.k)
    if request.method == "pso" and len(palette.lab) > MAX_SWARM_POINTS:
        raise InputError(f"method: pso takes at most {MAX_SWARM_POINTS:,} points. Use search.")
    return palette


def _run(request: OptimizeRequest, palette: Palette, work: Work) -> OptimizeResult:
    deadline = time.monotonic() + (request.time_limit or np.inf)
    objective = work.call(_with_constant, palette.objective)
    budgets = methods.plan_starts(request.method, request.starts or 1, len(palette.lab), request.k)
    spare = methods.spare_budgets(len(palette.lab), request.k) if request.persist else 0
    planned, standing = budgets * (1 + spare), _Standing()
    for done, outcome in enumerate(_outcomes(request, objective, planned, work, deadline), 1):
        standing.add(outcome)
        if work.on_progress:  # a sweep's cells have no watcher
            work.report(min(done, len(budgets)) / (len(budgets) + 1), **standing.live(palette.lab, objective))
        if time.monotonic() > deadline or (done % len(budgets) == 0 and standing.agreeing >= _ENOUGH_CHAINS):
            break
    scored_by = max(deadline, time.monotonic() + _SCORING_SECONDS)
    best, *runners_up = work.call(_score_the_best, (palette.lab, objective, standing.finds), scored_by)
    out_of_time = time.monotonic() > deadline
    return OptimizeResult(
        **best.model_dump(exclude={"moved"}),
        k=request.k,
        categories_used=len(best.categories),
        method=request.method,
        trace=standing.trace(best.w),
        runners_up=runners_up,
        points=describe_points(palette),
        stopped_by="time_limit" if out_of_time else "budget",
        chains_agreeing=int(standing.agreeing) if request.method == "search" else None,
    )


def _outcomes(
    request: OptimizeRequest, objective: Objective, budgets: list[int], work: Work, deadline: float
) -> Iterator[methods.Outcome]:
    """In rounds, so that each of the search's chains can go on from its best."""
    centers: Floats | Literal["medoids"] | None = "medoids" if request.pso_start == "medoids" else None
    if request.start_centers is not None:
        centers = request.objective(np.array(request.start_centers)).points
    size = methods.CHAINS if request.method == "search" else len(budgets)
    resume: dict[int, Ints] = {}
    for first in range(0, len(budgets), size):
        stretches = (
            methods.Stretch(
                request.method,
                objective,
                request.k,
                (request.seed, first + chain),
                starts,
                resume.get(chain),
                centers,
            )
            for chain, starts in enumerate(budgets[first : first + size])
        )
        for chain, outcome in enumerate(work.map(methods.run_stretch, stretches, deadline)):
            resume[chain] = outcome.best.labels[0]
            yield outcome


def _with_constant(objective: Objective) -> Objective:
    _ = objective.constant  # a sum over all pairs, which the objective then carries
    return objective


def _score_the_best(task: tuple[Floats, Objective, list[Finds]]) -> list[RunnerUp]:
    lab, objective, finds = task
    partitions = methods.keep_distinct(*finds).labels
    scored = []
    for found in while_time_remains(partitions):
        labels = lightest_first(lab, found)
        scored.append(
            RunnerUp(
                **objective.score(labels)._asdict(),
                labels=labels.tolist(),
                categories=describe_categories(lab, labels),
                moved=points_apart(found, partitions[0]),
            )
        )
    return scored


OPTIMIZE = Analysis(
    kind="optimize",
    summary="Find the partition into at most k categories with the highest W",
    request=OptimizeRequest,
    result=OptimizeResult,
    load=_load,
    run=_run,
)
