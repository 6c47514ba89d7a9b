"""Cibelli, Xu, Austerweil, Griffiths and Regier (2016), recomputed."""

from chromalex.papers.cibelli import figures  # noqa: F401 (defining a figure attaches it to its result)
from chromalex.papers.cibelli.findings import study1_findings
from chromalex.papers.cibelli.reconstruction import Study1Result, read_study1_trials, study1
from chromalex.papers.cibelli.studies2and3 import Study2Result, Study3Result, study2, study3

__all__ = [
    "Study1Result",
    "Study2Result",
    "Study3Result",
    "read_study1_trials",
    "study1",
    "study1_findings",
    "study2",
    "study3",
]
