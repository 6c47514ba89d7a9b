"""Sweeps over W's assumptions."""

from chromalex.legacy import AnyAnalysis
from chromalex.sweeps.sweep import SWEEP

ANALYSES: tuple[AnyAnalysis, ...] = (SWEEP,)
