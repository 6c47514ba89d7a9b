"""The optimal soft naming system at one β, beside a language's own."""

from typing import Annotated

from pydantic import Field

from chromalex.errors import InputError
from chromalex.legacy import Analysis, Request
from chromalex.library import Library
from chromalex.naming.information.bottleneck import MAX_BETA
from chromalex.naming.information.measures import encoder_of
from chromalex.naming.information.scores import LanguageEfficiency, NamingSystem, load_system, score_systems
from chromalex.naming.information.shipped import shipped_frontier, shipped_system
from chromalex.naming.information.soft_map import OptimalMap, SoftMap, optimal_map, soft_map
from chromalex.result import Result, Table
from chromalex.service.languages import LanguageId
from chromalex.work import Work

Beta = Annotated[float, Field(ge=1, le=MAX_BETA)]


class OptimalSystemRequest(Request):
    beta: Beta | None = None
    """The weight of accuracy against complexity. By default, the language's fitted β."""
    language: LanguageId | None = None


class OptimalSystemResult(Result):
    optimal: OptimalMap
    language: SoftMap | None = None
    score: LanguageEfficiency | None = None
    gnid: float | None = None
    """The distance between the language and the optimal system at this β."""

    def tables(self) -> dict[str, Table]:
        return {"optimal": self.optimal.rows()} | (
            {"language": self.language.rows()} if self.language else {}
        )


def _load(request: OptimalSystemRequest, library: Library) -> NamingSystem | None:
    if request.language is not None:
        return load_system(request.language, library)
    if request.beta is None:
        raise InputError("beta: give a β from 1 to 8192, or a `language` whose fitted β to use.")
    return None


def _run(request: OptimalSystemRequest, system: NamingSystem | None, work: Work) -> OptimalSystemResult:
    frontier = shipped_frontier()
    meanings = frontier.meanings
    scores = score_systems(frontier, [system] if system else [], shipped_system)
    beta = request.beta or scores[0].beta
    solution = shipped_system(beta)
    result = OptimalSystemResult(optimal=optimal_map(meanings, beta, solution))
    if system:
        encoder = encoder_of(system.counts, meanings.prior)
        result.language = soft_map(meanings, encoder, system.words)
        result.score = scores[0]
        result.gnid = meanings.gnid(encoder, solution.encoder)
    return result


OPTIMAL_SYSTEM = Analysis(
    kind="optimal-system",
    summary="The most efficient soft naming system at any β, or at a language's fitted β",
    request=OptimalSystemRequest,
    result=OptimalSystemResult,
    load=_load,
    run=_run,
    route="POST /efficiency/system",
)
