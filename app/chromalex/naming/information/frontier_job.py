"""Traces the frontier for any prior, and scores languages against it."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Literal, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.naming.data import Languages, Naming, language_list
from chromalex.naming.information.bottleneck import MAX_ITERATIONS, TOLERANCE, infer_prior
from chromalex.naming.information.measures import Meanings
from chromalex.naming.information.scores import EfficiencyResult, Selection, select, summarize, word_counts
from chromalex.naming.information.shipped import shipped_prior
from chromalex.naming.information.system import Beta, OptimalMap, optimal_map
from chromalex.naming.information.tracing import STEPS, Frontier, trace_frontier
from chromalex.naming.language import Language
from chromalex.naming.maps import coordinates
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

    def tables(self) -> dict[str, pd.DataFrame]:
        rows = [each.rows().assign(beta=each.beta) for each in self.systems] or [pd.DataFrame()]
        systems = pd.concat(rows, ignore_index=True).reindex(columns=["beta", "word", "chip", "probability"])
        return super().tables() | {"systems": systems}

    def headlines(self) -> list[str]:
        return [*super().headlines(), self.stops.message]


@analysis
def frontier(
    languages: Languages = (),
    prior: Literal["wcs", "uniform"] | ArrayLike | Languages = "wcs",
    palette: Palette | None = None,
    *,
    optima: bool = False,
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
        prior: `wcs` (the shipped prior), `uniform`, a weight for each color, or languages to infer it from.
        palette: The colors, by default the chips. Without languages to score or infer from, any will do.
        optima: Also score the W-optimal partitions for k = 2 to 20.
        betas: Where to return the optimal system.
        steps: How many values of β to solve at.
        tolerance: A solve has converged when an iteration lowers F by less than this times β - 1.
        max_iterations: The most iterations for each step.
    """
    chosen = select(languages, optima)
    sources = language_list(prior, "prior") if _holds_languages(prior) else []
    named = chosen + sources
    lab = coordinates(named[0], palette) if named else (palette or Palette.wcs()).lab
    counts = [word_counts(language) for language in sources]
    given = None if sources else _probabilities(prior, len(lab))
    with working("Tracing the frontier") as work:
        probabilities, unfinished = infer_prior(counts, work) if given is None else (given, 0)
        traced = trace_frontier(Meanings(lab, probabilities), work, steps, tolerance, max_iterations)
        scores, systems = work.call(_describe, (traced, chosen, sorted(set(betas))))
    stops = _stops(traced, max_iterations, unfinished)
    return FrontierResult(**dict(scores), systems=systems, stops=stops)


def _holds_languages(prior: object) -> TypeGuard[Languages]:
    first = prior[0] if isinstance(prior, list | tuple) and prior else prior
    return isinstance(first, Naming | Language | Mapping)


def _probabilities(prior: object, size: int) -> Floats:
    if isinstance(prior, str):
        prior = {"wcs": shipped_prior(), "uniform": np.ones(size)}.get(prior)
    try:
        weights = np.array(prior, dtype=float)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (size,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"prior: give a weight of 0 or more for each of the {size:,} colors, 'uniform', or, for the "
            "chips, 'wcs' or languages to infer it from."
        )
    if not weights.any():
        raise InputError("prior: every weight is 0. Give at least one chip a positive weight.")
    return weights / weights.sum()


def _describe(chunk: tuple[Frontier, Selection, list[float]]) -> tuple[EfficiencyResult, list[OptimalMap]]:
    traced, languages, betas = chunk
    optimal_at = cache(traced.system)
    systems = [optimal_map(traced.meanings, beta, optimal_at(beta)) for beta in betas]
    return summarize(traced, languages, optimal_at), systems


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
