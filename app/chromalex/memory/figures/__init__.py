"""The figures of this topic's results. Defining a figure attaches it to its result."""

from chromalex.memory.figures import discrimination, fits, reconstruction  # noqa: F401
