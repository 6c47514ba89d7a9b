"""The chips and their W-optimal partitions."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.partitions.chips import CHIPS
from chromalex.analyses.partitions.optimize import OPTIMIZE

ANALYSES: tuple[AnyAnalysis, ...] = (CHIPS, OPTIMIZE)
