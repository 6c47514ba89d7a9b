"""Communicative efficiency."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.efficiency.frontier import FRONTIER
from chromalex.analyses.efficiency.languages import EFFICIENCY
from chromalex.analyses.efficiency.system import OPTIMAL_SYSTEM

ANALYSES: tuple[AnyAnalysis, ...] = (EFFICIENCY, OPTIMAL_SYSTEM, FRONTIER)
