"""Well-formedness (W): scoring, searching for and bounding partitions of colors."""

from chromalex.partitions import figures  # noqa: F401 (defining a figure attaches it to its result)
