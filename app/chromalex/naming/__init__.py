"""Naming systems: mode maps and communicative efficiency."""

from chromalex.naming import figures  # noqa: F401 (defining a figure attaches it to its result)
