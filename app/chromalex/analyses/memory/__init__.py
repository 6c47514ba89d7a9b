"""Color memory: the model, its fits and the 2016 paper."""

from chromalex.analyses.base import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
