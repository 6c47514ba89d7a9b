"""Proofs of optimality."""

from chromalex.partitions.proofs.certify import CERTIFY
from chromalex.partitions.proofs.optima import OPTIMA
from chromalex.result import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = (CERTIFY, OPTIMA)
