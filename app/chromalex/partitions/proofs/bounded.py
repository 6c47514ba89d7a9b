"""A partition with an upper bound on W, as both a finished proof and the stored table give it."""

from typing import Any

from chromalex.partitions.description import PartitionCategory
from chromalex.schema import Record


class BoundedPartition(Record):
    k: int
    w: float
    """W of the best partition found."""
    upper_bound: float
    """No partition into at most k categories has a higher W."""
    gap: float
    """upper_bound - w."""
    proved: bool
    """Whether the gap is at most 0.001."""
    leaves: int
    """How many cases the proof splits the partitions into."""
    steps: int
    """The work done, in steps of the solver."""
    labels: list[int]
    """A category for each point, from 0 for the lightest."""
    categories: list[PartitionCategory]

    def summary(self) -> dict[str, Any]:
        return self.model_dump(include=set(BoundedPartition.model_fields) - {"labels", "categories"})
