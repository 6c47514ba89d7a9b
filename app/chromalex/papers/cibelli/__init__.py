"""Cibelli, Xu, Austerweil, Griffiths and Regier (2016), recomputed."""

from chromalex.papers.cibelli import figures  # noqa: F401 (defining a figure attaches it to its result)
