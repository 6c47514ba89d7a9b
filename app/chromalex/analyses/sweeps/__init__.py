"""Sweeps over W's assumptions."""

from chromalex.analyses.base import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
