"""Sweeps over W's assumptions."""

from chromalex.result import AnyAnalysis
from chromalex.sweeps.sweep import SWEEP

ANALYSES: tuple[AnyAnalysis, ...] = (SWEEP,)
