"""The languages beside the shipped frontier."""

from chromalex.legacy import Analysis
from chromalex.naming.information.scores import (
    ChosenSystems,
    EfficiencyRequest,
    EfficiencyResult,
    load_systems,
    score_systems,
    summarize,
)
from chromalex.naming.information.shipped import shipped_frontier, shipped_system
from chromalex.work import Work


def _run(request: EfficiencyRequest, chosen: ChosenSystems, work: Work) -> EfficiencyResult:
    frontier = shipped_frontier()
    return summarize(frontier, score_systems(frontier, chosen.systems, shipped_system), chosen)


EFFICIENCY = Analysis(
    kind="efficiency",
    summary="Complexity, accuracy, ε, β, gNID and communicative cost of languages, with the frontier",
    request=EfficiencyRequest,
    result=EfficiencyResult,
    load=load_systems,
    run=_run,
    route="POST /efficiency",
)
