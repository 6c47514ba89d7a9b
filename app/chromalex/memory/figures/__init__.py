"""The figures of this topic's results."""

from chromalex.memory.figures import fits, reconstruction  # noqa: F401 (defining a figure attaches it)
