"""Sweeps over W's assumptions."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.sweeps.sweep import SWEEP

ANALYSES: tuple[AnyAnalysis, ...] = (SWEEP,)
