"""Traces the frontier for any colors and prior as a job, and scores languages against it."""

from collections import Counter
from functools import partial
from typing import Annotated

import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.color.palette import Palette
from chromalex.naming.data import Languages
from chromalex.naming.information.bottleneck import MAX_ITERATIONS, TOLERANCE
from chromalex.naming.information.comparison import USUAL_SOLVER, Comparison, Level, Speakers, set_up
from chromalex.naming.information.footing import Colors
from chromalex.naming.information.priors import PriorChoice
from chromalex.naming.information.records import EfficiencyResult
from chromalex.naming.information.scores import summarize
from chromalex.naming.information.system import Beta, OptimalMap, optimal_map
from chromalex.naming.information.tracing import STEPS, Frontier
from chromalex.running import working
from chromalex.schema import Record

_DEFAULT_BETAS = [1.01, 1.02, 1.03, 1.04, 1.05, 1.06, 1.08, 1.1, 1.15, 1.2, 1.3, 1.5, 2.0, 4.0]


class SolveStops(Record):
    converged: int
    iteration_limit: int
    prior_iteration_limit: int
    """The languages whose own prior, if one was inferred, had not converged."""
    message: str


class FrontierResult(EfficiencyResult):
    """This is an information bottleneck frontier traced for a prior, with languages scored on it."""

    systems: list[OptimalMap]
    stops: SolveStops
    standard: bool = False
    """Whether `optimal_system` shares this frontier: the usual solver and coordinates, and a given prior."""

    def tables(self) -> dict[str, pd.DataFrame]:
        rows = [each.rows().assign(beta=each.beta) for each in self.systems] or [pd.DataFrame()]
        systems = pd.concat(rows, ignore_index=True).reindex(columns=["beta", "word", "chip", "probability"])
        return super().tables() | {"systems": systems}

    def headlines(self) -> list[str]:
        return [*super().headlines(), self.stops.message]


@analysis
def frontier(
    languages: Languages = (),
    prior: PriorChoice = None,
    palette: Palette | None = None,
    colors: Colors = None,
    *,
    optima: bool = False,
    speakers: Speakers = None,
    level: Level = 0.95,
    betas: Annotated[list[Beta], Field(max_length=40)] = _DEFAULT_BETAS,
    steps: Annotated[int, Field(ge=20, le=5000)] = STEPS,
    tolerance: Annotated[float, Field(ge=1e-9, le=1e-2)] = TOLERANCE,
    max_iterations: Annotated[int, Field(ge=2, le=10_000)] = MAX_ITERATIONS,
) -> FrontierResult:
    """Trace the efficiency frontier for any prior, and score languages against it (Zaslavsky et al. 2018).

    It has the tables of `efficiency`, and `systems`: the `probability` of each `word` for each `chip` at each
    `beta`.

    Args:
        languages: What to score, as for `efficiency`.
        prior: As for `efficiency`.
        palette: Other coordinates for the languages' colors. Without languages, any colors.
        colors: As for `efficiency`.
        optima: On the chips, also score the W-optimal partitions for k = 2 to 20.
        betas: Where to return the optimal system.
        steps: How many values of β to solve at. A coarsened frontier has 300 at most.
        tolerance: A solve has converged when an iteration lowers F by less than this times β - 1.
        max_iterations: The most iterations for each step.
    """
    comparison = set_up(languages, prior, colors, optima, palette)
    solver = (steps, tolerance, max_iterations)
    with working("Tracing the frontier") as work:
        traced, unfinished = comparison.trace(work, solver)
        scores, systems = work.call(partial(_describe, comparison, speakers, level, betas), traced)
    return FrontierResult(
        **dict(scores),
        systems=systems,
        stops=_stops(traced, max_iterations, unfinished),
        standard=solver == USUAL_SOLVER and palette is None and not isinstance(comparison.prior, list),
    )


def _describe(
    comparison: Comparison, speakers: int | None, level: float, betas: list[float], traced: Frontier
) -> tuple[EfficiencyResult, list[OptimalMap]]:
    systems = [optimal_map(comparison.footing, traced, beta) for beta in sorted(set(betas))]
    return summarize(comparison, traced, speakers, level), systems


def _stops(traced: Frontier, max_iterations: int, unfinished_priors: int) -> SolveStops:
    reasons = Counter(step.stopped_by for step in traced.steps)
    message = f"All {len(traced.steps):,} steps converged."
    if reasons["iteration_limit"]:
        message = (
            f"{reasons['iteration_limit']:,} of {len(traced.steps):,} steps stopped at the limit of "
            f"{max_iterations:,} iterations, so the frontier may lie too low. Raise max_iterations."
        )
    if unfinished_priors:
        message += f" For {unfinished_priors} of the languages, the prior's solve stopped at its own limit."
    return SolveStops(
        converged=reasons["converged"],
        iteration_limit=reasons["iteration_limit"],
        prior_iteration_limit=unfinished_priors,
        message=message,
    )
