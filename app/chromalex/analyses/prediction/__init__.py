"""From naming to memory: predicted bias and experiment design."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.prediction.check import PREDICTION_CHECK
from chromalex.analyses.prediction.design import DESIGN
from chromalex.analyses.prediction.power import POWER
from chromalex.analyses.prediction.predict import PREDICT

ANALYSES: tuple[AnyAnalysis, ...] = (PREDICT, PREDICTION_CHECK, DESIGN, POWER)
