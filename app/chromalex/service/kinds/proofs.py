"""Proofs of optimality."""

from chromalex.legacy import AnyAnalysis
from chromalex.partitions.proofs.certify import CERTIFY
from chromalex.partitions.proofs.optima import OPTIMA

ANALYSES: tuple[AnyAnalysis, ...] = (CERTIFY, OPTIMA)
