"""What can be drawn of a job that is still running."""

from chromalex.color.colorimetry import White
from chromalex.figures import Drawable
from chromalex.partitions.description import PalettePoint
from chromalex.partitions.methods import Method
from chromalex.partitions.proofs.certify import BoundsPoint
from chromalex.partitions.results import TracePoint


class SearchProgress(Drawable):
    """The best partition that a search has found so far."""

    method: Method
    labels: list[int]
    colors: list[str]
    trace: list[TracePoint]
    points: list[PalettePoint] | None = None
    """The color of each label, or null on the chips."""
    white: White = "C"


class ProofProgress(Drawable):
    """The bounds that a proof has reached so far."""

    trace: list[BoundsPoint]
