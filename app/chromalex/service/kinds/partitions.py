"""The chips and their W-optimal partitions."""

from chromalex.legacy import AnyAnalysis
from chromalex.partitions.chip_table import CHIPS
from chromalex.partitions.optimization import OPTIMIZE

ANALYSES: tuple[AnyAnalysis, ...] = (CHIPS, OPTIMIZE)
