"""Finds the partition with the highest W that a method can reach."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from chromalex.analysis import analysis, record_settings
from chromalex.arrays import Floats, Ints
from chromalex.color.colorimetry import White
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.partitions import methods
from chromalex.partitions.description import (
    describe_categories,
    describe_points,
    lightest_first,
)
from chromalex.partitions.finds import Finds
from chromalex.partitions.objective import Objective, Score
from chromalex.partitions.problem import WCS, Lab, Variant, check_size
from chromalex.partitions.results import OptimizeResult, RunnerUp, ScoredPartition, TracePoint
from chromalex.partitions.rivals import points_apart
from chromalex.partitions.search import CHAINS
from chromalex.running import working
from chromalex.schema import Seed
from chromalex.stopping import while_time_remains
from chromalex.work import Work

MAX_K = 500
# A start is one chunk, and beyond these it would keep other jobs from its worker for minutes.
MAX_METHOD_POINTS, MAX_CENTERS = {"pso": 3000, "rkk": 20_000, "pam": 20_000, "cec": 20_000}, 50
# The search holds each category's pull on each point.
MAX_K_TIMES_POINTS = 10**7
_SAME_W = 1e-4
_ENOUGH_CHAINS = 3
# They are sent with every report of progress.
_MOST_LIVE_COLORS = 3000
# Past the time limit, runners-up are scored for this long. On thousands of points that is not all of them.
_SCORING_SECONDS = 0.25


@analysis
def optimize(
    palette: Palette = WCS,
    *,
    k: Annotated[int, Field(ge=1, le=MAX_K)],
    variant: Variant = Variant(),
    method: methods.Method = "search",
    seed: Seed = 0,
    starts: Annotated[int | None, Field(ge=1, le=1_000_000)] = None,
    persist: bool | None = None,
    pso_start: Literal["random", "medoids", "centers"] = "random",
    start_centers: Annotated[list[Lab], Field(max_length=MAX_K)] | None = None,
    time_limit: Annotated[float | None, Field(gt=0, le=86_400)] = None,
) -> OptimizeResult:
    """Finds the partition into at most k categories with the highest well-formedness, W.

    W is that of Regier, Kay and Khetarpal (2007), in pairs of colors. Every method is a heuristic, and
    `certify` proves a partition optimal. The tables are `labels` (each color, its `label`, and `runner_up_1`
    and so on), `categories` (`label`, `size`, `hex`, `nearest_chip`, and the centroid's `L`, `a` and `b`),
    `trace` (`work`, `w`), `runners_up` (`rank`, `w`, `s`, `d`, `moved`) and `other_categories` (those of each
    other `partition`). With weights, colors and categories have `weight` too.

    Args:
        palette: Up to 100,000 colors, with any weights. By default, the World Color Survey's 330 chips.
        k: The most categories to use.
        variant: The weight of S, the similarity scale and the color space.
        method: `search` (iterated descent), `rkk` (greedy restarts), `pso`, `pam` or `cec` (cross-entropy).
            Of the starts of the last two, which ignore W, the result is the one with the highest W, and its
            `own_choice` the one that the method itself would choose.
        starts: The budget: descents (search, rkk), swarms (pso) or random starts (pam, cec). Each has its
            default.
        persist: Let the search go over its budget while its chains disagree. The default, without `starts`.
        pso_start: PSO's first particle: the best of 100 random ones, PAM's medoids, or `start_centers`.
        start_centers: k CIELAB triples, such as a language's focal colors.
        time_limit: Seconds after which to stop with the best so far.

    >>> round(optimize(k=3).w, 2)
    39509.36
    """
    check_size(palette, k)
    _check_method(method, k, len(palette), persist)
    centers = _swarm_start(method, k, pso_start, start_centers, variant, palette.white)
    objective = variant.objective(palette)
    if persist is None:
        persist = starts is None and method == "search"
    starts = starts or methods.default_starts(method, k)
    record_settings(starts=starts, persist=persist, pso_start="centers" if start_centers else pso_start)
    budgets = methods.plan_starts(method, starts, len(palette), k)
    planned = budgets * (1 + methods.spare_budgets(len(palette), k)) if persist else budgets

    with working("Searching") as work:
        deadline, found = time.monotonic() + (time_limit or np.inf), _BestSoFar(_SAME_W * objective.magnitude)
        objective = work.call(_with_constant, objective)
        first = methods.Stretch(method, objective, k, (seed, 0), planned[0], centers=centers)
        colors = _live_colors(palette) if work.watched else {}
        for done, outcome in enumerate(_outcomes(first, planned, work, deadline), 1):
            found.add(outcome)
            live = found.live(palette, objective) | colors if work.watched else {}
            work.report(min(done, len(budgets)) / (len(budgets) + 1), **live)
            if time.monotonic() > deadline or (done % len(budgets) == 0 and found.agreeing >= _ENOUGH_CHAINS):
                break
        scored_by = max(deadline, time.monotonic() + _SCORING_SECONDS)
        preferred = found.own_choice[1] if method in methods.OWN_CRITERION else None
        task = palette, objective, found.finds, preferred
        (best, *runners_up), own_choice = work.call(_score_the_best, task, scored_by)
    return OptimizeResult(
        **{name: getattr(best, name) for name in ScoredPartition.model_fields},
        k=k,
        categories_used=len(best.categories),
        method=method,
        trace=found.trace(best.w),
        runners_up=runners_up,
        own_choice=own_choice,
        stopped_by="time_limit" if time.monotonic() > deadline else "budget",
        points=describe_points(palette),
        white=palette.white,
        weights=None if objective.weights is None else objective.weights.tolist(),
        chains_agreeing=int(found.agreeing) if method == "search" else None,
    )


def _check_method(method: methods.Method, k: int, points: int, persist: bool | None) -> None:
    if method in ("pso", "pam", "cec") and k > MAX_CENTERS:
        raise InputError(f"k: this method takes at most {MAX_CENTERS} categories. The default takes more.")
    if points > MAX_METHOD_POINTS.get(method, points):
        raise InputError(f"method: it takes at most {MAX_METHOD_POINTS[method]:,} points. Choose another.")
    if k * points > MAX_K_TIMES_POINTS:
        raise InputError(f"k: on {points:,} points it can be at most {MAX_K_TIMES_POINTS // points}.")
    if persist and method != "search":
        raise InputError("method: persist is for the method search.")


def _swarm_start(
    method: methods.Method, k: int, start: str, centers: list[Lab] | None, variant: Variant, white: White
) -> Floats | Literal["medoids"] | None:
    if centers is not None and start == "random":
        start = "centers"
    if start != "random" and method != "pso":
        raise InputError("method: pso_start and start_centers are for the method pso.")
    if len(centers or []) != (k if start == "centers" else 0):
        raise InputError(f"start_centers: give {k} CIELAB triples, with pso_start set to centers.")
    if centers:
        return variant.objective(Palette(centers, white=white)).points
    return "medoids" if start == "medoids" else None


@dataclass
class _BestSoFar:
    """Follows the best partition through the stretches, in their planned order."""

    same_w: float
    finds: list[Finds] = field(default_factory=list)
    steps: list[tuple[int, float]] = field(default_factory=list)
    leader: Ints | None = None
    within: float = -np.inf
    own_choice: tuple[float, Ints | None] = (-np.inf, None)
    work: int = 0

    def add(self, outcome: methods.Outcome) -> None:
        self.finds.append(outcome.best)
        if outcome.own_choice[0] > self.own_choice[0]:
            self.own_choice = outcome.own_choice
        for work, within in outcome.steps:
            if within > self.within:
                self.within, self.leader = within, outcome.best.labels[0]
                self.steps.append((self.work + work, within))
        self.work += outcome.steps[-1][0]

    @property
    def agreeing(self) -> int:
        return sum(finds.within[0] >= self.within - self.same_w for finds in self.finds[-CHAINS:])

    def trace(self, w: float) -> list[TracePoint]:
        """Gives W by work done, from the leader's exact W and the steps up to it."""
        steps = dict([*self.steps, (self.work, self.steps[-1][1])])
        return [TracePoint(work=work, w=w + (within - steps[self.work])) for work, within in steps.items()]

    def live(self, palette: Palette, objective: Objective) -> dict[str, Any]:
        assert self.leader is not None
        labels, w = lightest_first(palette, self.leader), objective.constant + self.steps[-1][1]
        return {
            "w": w,
            "labels": labels.tolist(),
            "colors": [category.hex for category in describe_categories(palette, labels)],
            "trace": [point.model_dump() for point in self.trace(w)],
        }


def _live_colors(palette: Palette) -> dict[str, Any]:
    """Gives every `stride`-th color, for a map of the search so far, unless they are the chips."""
    if palette.grid is not None:
        return {}
    stride = math.ceil(len(palette) / _MOST_LIVE_COLORS)
    points = describe_points(Palette(palette.lab[::stride].round(2), white=palette.white)) or []
    return {"points": [point.model_dump() for point in points], "stride": stride, "white": palette.white}


def _outcomes(
    first: methods.Stretch, budgets: list[int], work: Work, deadline: float
) -> Iterator[methods.Outcome]:
    """Runs a stretch for each budget, in rounds, so that each of the search's chains resumes its best."""
    size = CHAINS if first.method == "search" else len(budgets)
    resume: dict[int, Ints] = {}
    for done in range(0, len(budgets), size):
        stretches = (
            replace(first, seed=(first.seed[0], done + chain), starts=starts, resume=resume.get(chain))
            for chain, starts in enumerate(budgets[done : done + size])
        )
        for chain, outcome in enumerate(work.map(methods.run_stretch, stretches, deadline)):
            resume[chain] = outcome.best.labels[0]
            yield outcome


def _with_constant(objective: Objective) -> Objective:
    _ = objective.constant  # a sum over all pairs, which the objective then carries
    return objective


def _score_the_best(
    task: tuple[Palette, Objective, list[Finds], Ints | None],
) -> tuple[list[RunnerUp], RunnerUp | None]:
    """Scores the distinct best exactly, highest W first, and then the method's own choice if there is one."""
    palette, objective, finds, preferred = task
    partitions = while_time_remains(methods.keep_distinct(*finds).labels)
    scored = [(objective.score(found), found) for found in partitions]
    # The search ranked them to about seven digits. Beyond twelve, the order would depend on the processor.
    scored.sort(key=lambda each: -float(f"{each[0].w:.12g}"))

    def described(score: Score, found: Ints, ceiling: float) -> RunnerUp:
        """One that ties with the `ceiling`, as a turn of a color wheel does, gets that very W."""
        labels = lightest_first(palette, found)
        w = ceiling if math.isclose(score.w, ceiling, rel_tol=1e-11) else score.w
        return RunnerUp(
            **score._replace(w=w)._asdict(),
            labels=labels.tolist(),
            categories=describe_categories(palette, labels),
            moved=points_apart(found, scored[0][1]),
        )

    ranked: list[RunnerUp] = []
    for score, found in scored:
        ranked.append(described(score, found, ranked[-1].w if ranked else score.w))
    own_choice = None if preferred is None else described(objective.score(preferred), preferred, ranked[0].w)
    return ranked, own_choice
