"""Proofs of optimality."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.proofs.certify import CERTIFY
from chromalex.analyses.proofs.optima import OPTIMA

ANALYSES: tuple[AnyAnalysis, ...] = (CERTIFY, OPTIMA)
