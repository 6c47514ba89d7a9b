"""The figures of this topic's results."""

from chromalex.partitions.figures import maps, traces  # noqa: F401 (defining a figure attaches it)
