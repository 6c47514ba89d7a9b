"""From naming to memory: predicted bias and experiment design."""

from chromalex.analyses.base import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
