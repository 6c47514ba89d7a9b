"""Proofs of optimality."""

from chromalex.analyses.base import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = ()
