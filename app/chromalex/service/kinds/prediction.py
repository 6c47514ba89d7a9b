"""From naming to memory: predicted bias and experiment design."""

from chromalex.experiments.prediction.check import PREDICTION_CHECK
from chromalex.experiments.prediction.design import DESIGN
from chromalex.experiments.prediction.power import POWER
from chromalex.experiments.prediction.predict import PREDICT
from chromalex.legacy import AnyAnalysis

ANALYSES: tuple[AnyAnalysis, ...] = (PREDICT, PREDICTION_CHECK, DESIGN, POWER)
