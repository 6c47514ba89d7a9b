"""The figures of this topic's results."""

from chromalex.sweeps.figures import resemblance  # noqa: F401 (defining a figure attaches it)
