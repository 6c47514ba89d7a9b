"""The data figures of the paper, redrawn. Defining a figure attaches it to its result."""

from chromalex.papers.cibelli.figures import discrimination, reconstruction  # noqa: F401
