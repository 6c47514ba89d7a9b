"""Every analysis, by kind. The HTTP routes, the job kinds, the CLI and the Python API all come from here."""

from chromalex.errors import InputError
from chromalex.service.kind import Kind
from chromalex.service.kinds import (
    data,  # noqa: F401 (it defines the usual resolvers)
    efficiency,
    experiments,
    memory,
    naming,
    partitions,
    prediction,
    proofs,
    sweeps,
)

AREAS: dict[str, tuple[Kind, ...]] = {
    "Color memory": memory.ANALYSES,
    "Partitions": partitions.ANALYSES + proofs.ANALYSES + sweeps.ANALYSES,
    "Color naming": naming.ANALYSES + efficiency.ANALYSES,
    "From naming to memory": prediction.ANALYSES,
    "Experiments": experiments.ANALYSES,
}
ANALYSES: dict[str, Kind] = {analysis.kind: analysis for area in AREAS.values() for analysis in area}


def find_analysis(kind: object) -> Kind:
    if not isinstance(kind, str) or kind not in ANALYSES:
        raise InputError(f"kind: {kind!r} is not an analysis. Use one of: {', '.join(sorted(ANALYSES))}.")
    return ANALYSES[kind]
