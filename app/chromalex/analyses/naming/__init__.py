"""Color naming: languages, comparisons and the 2017 paper."""

from chromalex.analyses.base import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
