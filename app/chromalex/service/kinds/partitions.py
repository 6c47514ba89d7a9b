"""The chips and their W-optimal partitions."""

from chromalex.partitions.chip_table import CHIPS
from chromalex.partitions.optimization import OPTIMIZE
from chromalex.result import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = (CHIPS, OPTIMIZE)
