"""The figures of this topic's results."""

from chromalex.figures import include_figures
from chromalex.naming.assessment import AssessResult
from chromalex.naming.figures import answers, efficiency, likeness, maps, standing  # noqa: F401

include_figures(AssessResult, "language", "rotations", "baseline", "rank", "nearest")
