"""The two papers, recomputed beside their published numbers."""

from chromalex.papers import cibelli, jraissati_douven

__all__ = ["cibelli", "jraissati_douven"]
