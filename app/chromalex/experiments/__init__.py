"""From naming to memory: predicted bias, a study's design and power, and the statistics of its answers."""

from chromalex.experiments import figures  # noqa: F401 (defining a figure attaches it to its result)
from chromalex.experiments.curves import ExperimentResults, results
from chromalex.experiments.interaction import GroupInteraction, crossover_test
from chromalex.experiments.prediction.design import DesignResult, design
from chromalex.experiments.prediction.plan import StudyOptions
from chromalex.experiments.prediction.power import PowerResult, power
from chromalex.experiments.prediction.predict import PredictResult, predict
from chromalex.experiments.settings import ExperimentDesign

__all__ = [
    "DesignResult",
    "ExperimentDesign",
    "ExperimentResults",
    "GroupInteraction",
    "PowerResult",
    "PredictResult",
    "StudyOptions",
    "crossover_test",
    "design",
    "power",
    "predict",
    "results",
]
