"""An analysis repeated over a grid of assumptions."""

from chromalex.sweeps import figures  # noqa: F401 (defining a figure attaches it to its result)
from chromalex.sweeps.grid import sweep
from chromalex.sweeps.results import SweepResult

__all__ = ["SweepResult", "sweep"]
