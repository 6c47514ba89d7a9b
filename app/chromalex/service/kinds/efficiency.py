"""Communicative efficiency."""

from chromalex.legacy import AnyAnalysis
from chromalex.naming.information.frontier_job import FRONTIER
from chromalex.naming.information.languages import EFFICIENCY
from chromalex.naming.information.system import OPTIMAL_SYSTEM

ANALYSES: tuple[AnyAnalysis, ...] = (EFFICIENCY, OPTIMAL_SYSTEM, FRONTIER)
