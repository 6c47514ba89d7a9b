"""Color memory: the model, its fits and the 2016 paper."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.memory.presets import LIST_PRESETS
from chromalex.analyses.memory.reconstruct import RECONSTRUCT
from chromalex.analyses.memory.simulate_2afc import SIMULATE_2AFC

ANALYSES: tuple[AnyAnalysis, ...] = (LIST_PRESETS, RECONSTRUCT, SIMULATE_2AFC)
