"""The languages beside the shipped frontier."""

from chromalex.analyses.base import Analysis
from chromalex.analyses.efficiency.scores import (
    ChosenSystems,
    EfficiencyResult,
    LanguageChoice,
    load_systems,
    score_systems,
    summarize,
)
from chromalex.analyses.efficiency.shipped import shipped_frontier, shipped_system
from chromalex.analyses.work import Work


def _run(request: LanguageChoice, chosen: ChosenSystems, work: Work) -> EfficiencyResult:
    frontier = shipped_frontier()
    return summarize(frontier, score_systems(frontier, chosen.systems, shipped_system), chosen)


EFFICIENCY = Analysis(
    kind="efficiency",
    summary="Complexity, accuracy, ε, β, gNID and communicative cost of languages, with the frontier",
    request=LanguageChoice,
    result=EfficiencyResult,
    load=load_systems,
    run=_run,
    route="POST /efficiency",
)
