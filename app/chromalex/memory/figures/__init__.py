"""The figures of this topic's results. Defining a figure attaches it to its result."""

# A result's first figure is the first that is defined.
from chromalex.memory.figures import findings, joint, fits, checks, discrimination, reconstruction  # noqa: F401, I001
