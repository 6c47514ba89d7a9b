"""From naming to memory: predicted bias, a study's design and power, and the statistics of its answers."""

from chromalex.experiments import figures  # noqa: F401 (defining a figure attaches it to its result)
from chromalex.experiments.curves import ExperimentResults, results
from chromalex.experiments.interaction import GroupInteraction, crossover_test
from chromalex.experiments.settings import ExperimentDesign

__all__ = ["ExperimentDesign", "ExperimentResults", "GroupInteraction", "crossover_test", "results"]
