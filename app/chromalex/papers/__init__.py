"""The two papers, recomputed beside their published numbers."""
