"""Well-formedness (W): scoring, searching for and bounding partitions of colors."""

from chromalex.partitions import figures  # noqa: F401 (defining a figure attaches it to its result)
from chromalex.partitions.chip_table import ChipsResult, list_chips
from chromalex.partitions.objective import Score
from chromalex.partitions.optimization import optimize
from chromalex.partitions.problem import Variant
from chromalex.partitions.proofs.certify import CertifyResult, certify, verify
from chromalex.partitions.proofs.optima import OptimaResult, optima
from chromalex.partitions.results import OptimizeResult
from chromalex.partitions.scoring import compare_labels, score

__all__ = [
    "CertifyResult",
    "ChipsResult",
    "OptimaResult",
    "OptimizeResult",
    "Score",
    "Variant",
    "certify",
    "compare_labels",
    "list_chips",
    "optima",
    "optimize",
    "score",
    "verify",
]
