"""Jraissati and Douven (2017), recomputed."""

from chromalex.papers.jraissati_douven import figures  # noqa: F401 (defining a figure attaches it to its result)
from chromalex.papers.jraissati_douven.analysis import study
from chromalex.papers.jraissati_douven.models import NamingStudyResult

__all__ = ["NamingStudyResult", "study"]
