"""The models of reconstruction, one to a file. A model that is added to `MODELS` is offered everywhere."""

from chromalex.memory.models.adjustment import Named
from chromalex.memory.models.attractor import Attractor
from chromalex.memory.models.base import Model, Parameter
from chromalex.memory.models.categorical import Categorical
from chromalex.memory.models.drift import Drift
from chromalex.memory.models.learned import Learned
from chromalex.memory.models.learned_mean import LearnedMean
from chromalex.memory.models.null import Null
from chromalex.memory.models.observer import Observer
from chromalex.memory.models.posterior_mean import NamedMean
from chromalex.memory.models.sdm import SignalDiscrimination
from chromalex.memory.models.smooth import Smooth
from chromalex.memory.models.tcc import TargetConfusability
from chromalex.memory.models.variable_precision import VariablePrecision

__all__ = ["DEFAULT_MODELS", "MODELS", "Model", "Parameter"]

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Null(),
        Drift(),
        Named(),
        NamedMean(),
        Learned(),
        LearnedMean(),
        Categorical(),
        Attractor(),
        Observer(),
        Smooth(),
        VariablePrecision(),
        SignalDiscrimination(),
        TargetConfusability(),
    )
}
DEFAULT_MODELS = ("null", "drift", "named", "smooth")
