"""The job that traces the frontier for a user's prior, and scores the languages against it."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats
from chromalex.color.chips import CHIP_COUNT, chips
from chromalex.errors import InputError
from chromalex.legacy import Analysis
from chromalex.library import Library, Prior
from chromalex.naming.information.bottleneck import MAX_ITERATIONS, TOLERANCE
from chromalex.naming.information.frontier import Frontier
from chromalex.naming.information.measures import Meanings
from chromalex.naming.information.scores import (
    MAX_LANGUAGES,
    ChosenSystems,
    EfficiencyRequest,
    EfficiencyResult,
    LanguageEfficiency,
    NamingSystem,
    load_system,
    load_systems,
    score_systems,
    summarize,
)
from chromalex.naming.information.shipped import shipped_prior
from chromalex.naming.information.soft_map import OptimalMap, optimal_map
from chromalex.naming.information.system import Beta
from chromalex.naming.information.tracing import PRIOR_LANGUAGES, STEPS, infer_prior, trace_frontier
from chromalex.result import Table
from chromalex.schema import Name, Record
from chromalex.service.languages import LanguageId
from chromalex.work import Work

_Weights = Annotated[
    list[Annotated[float, Field(ge=0, le=1e15)]], Field(min_length=CHIP_COUNT, max_length=CHIP_COUNT)
]
_DEFAULT_BETAS = (1.01, 1.02, 1.03, 1.04, 1.05, 1.06, 1.08, 1.1, 1.15, 1.2, 1.3, 1.5, 2.0, 4.0)


class FrontierRequest(EfficiencyRequest):
    prior: Name | _Weights = "wcs"
    """`wcs` (the shipped prior), `uniform`, `inferred` (from `prior_languages`), the id of an uploaded prior,
    or a weight for each of the 330 chips. Weights are scaled to sum to 1."""
    prior_languages: list[LanguageId] | None = Field(None, min_length=1, max_length=MAX_LANGUAGES)
    """Whose naming the `inferred` prior comes from. By default, the 95 WCS languages of the shipped prior."""
    palette: Literal["chips", "wcs-table"] = "chips"
    """The chips' coordinates: Chromalex's own, or the WCS's table."""
    betas: list[Beta] = Field(list(_DEFAULT_BETAS), max_length=40)
    """Where to return the optimal system."""
    steps: int = Field(STEPS, ge=20, le=5000)
    tolerance: float = Field(TOLERANCE, ge=1e-9, le=1e-2)
    """A solve has converged when an iteration lowers F by less than this times β - 1."""
    max_iterations: int = Field(MAX_ITERATIONS, ge=2, le=10_000)
    """For each step."""


class SolveStops(Record):
    converged: int
    iteration_limit: int
    prior_iteration_limit: int
    """The languages whose own prior, if one was inferred, had not converged."""
    message: str


class FrontierResult(EfficiencyResult):
    systems: list[OptimalMap]
    stops: SolveStops

    def tables(self) -> dict[str, Table]:
        return super().tables() | {
            "systems": [{"beta": system.beta} | row for system in self.systems for row in system.rows()],
        }


@dataclass(frozen=True)
class _Inputs:
    lab: Floats
    # The prior itself, or else the naming counts to infer it from.
    prior: Floats | None
    prior_counts: tuple[Floats, ...]
    chosen: ChosenSystems


def _load(request: FrontierRequest, library: Library) -> _Inputs:
    lab = chips().lab if request.palette == "chips" else library.wcs_table().lab
    chosen = load_systems(request, library)
    if request.prior == "inferred":
        ids = request.prior_languages or PRIOR_LANGUAGES
        return _Inputs(lab, None, tuple(load_system(language, library).counts for language in ids), chosen)
    if request.prior_languages:
        raise InputError("prior_languages: these are used only when `prior` is 'inferred'. Set it so.")
    weights = _weights(request.prior, library)
    if not weights.any():
        raise InputError("prior: every weight is 0. Give at least one chip a positive weight.")
    return _Inputs(lab, weights / weights.sum(), (), chosen)


def _weights(prior: str | list[float], library: Library) -> Floats:
    if not isinstance(prior, str):
        return np.array(prior)
    if prior == "uniform":
        return np.ones(CHIP_COUNT)
    return shipped_prior() if prior == "wcs" else library.dataset(prior, Prior).probability


def _run(request: FrontierRequest, inputs: _Inputs, work: Work) -> FrontierResult:
    prior, unfinished = infer_prior(inputs.prior_counts, work) if inputs.prior is None else (inputs.prior, 0)
    meanings = Meanings(inputs.lab, prior)
    frontier = trace_frontier(meanings, work, request.steps, request.tolerance, request.max_iterations)
    scores, systems = work.call(_describe, (frontier, inputs.chosen.systems, sorted(set(request.betas))))
    return FrontierResult(
        **dict(summarize(frontier, scores, inputs.chosen)),
        systems=systems,
        stops=_stops(frontier, request, unfinished),
    )


def _describe(
    chunk: tuple[Frontier, tuple[NamingSystem, ...], list[float]],
) -> tuple[list[LanguageEfficiency], list[OptimalMap]]:
    frontier, languages, betas = chunk
    optimal_at = cache(frontier.system)
    systems = [optimal_map(frontier.meanings, beta, optimal_at(beta)) for beta in betas]
    return score_systems(frontier, languages, optimal_at), systems


def _stops(frontier: Frontier, request: FrontierRequest, unfinished_priors: int) -> SolveStops:
    reasons = Counter(step.stopped_by for step in frontier.steps)
    message = f"All {request.steps:,} steps converged."
    if reasons["iteration_limit"]:
        message = (
            f"{reasons['iteration_limit']:,} of {request.steps:,} steps stopped at the limit of "
            f"{request.max_iterations:,} iterations, so the frontier may lie too low. Raise max_iterations."
        )
    if unfinished_priors:
        message += f" For {unfinished_priors} of the languages, the prior's solve stopped at its own limit."
    return SolveStops(
        converged=reasons["converged"],
        iteration_limit=reasons["iteration_limit"],
        prior_iteration_limit=unfinished_priors,
        message=message,
    )


FRONTIER = Analysis(
    kind="frontier",
    summary="Trace the efficiency frontier for any prior, and score the languages against it",
    request=FrontierRequest,
    result=FrontierResult,
    load=_load,
    run=_run,
)
