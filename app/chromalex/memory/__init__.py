"""The category adjustment model of color memory, and its fitting."""

from chromalex.memory import figures  # noqa: F401 (defining a figure attaches it to its result)
