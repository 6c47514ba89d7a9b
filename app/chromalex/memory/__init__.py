"""The category adjustment model of color memory, and its fitting."""

from chromalex.memory import figures  # noqa: F401 (defining a figure attaches it to its result)
from chromalex.memory.category_sources import Categories
from chromalex.memory.choice_fitting import FitChoicesResult, fit_choices
from chromalex.memory.example import fit_example
from chromalex.memory.fit_result import FitResult
from chromalex.memory.fitting import fit
from chromalex.memory.joint.priors import Prior
from chromalex.memory.model_choice import ModelsResult, list_models
from chromalex.memory.models import Model, Parameter
from chromalex.memory.presets import PRESETS, PresetsResult, list_presets
from chromalex.memory.reconstruction import ReconstructResult, reconstruct
from chromalex.memory.simulation import SubjectSimulation, TwoAfcResult, simulate_2afc
from chromalex.memory.stimuli import HueRange, MemoryCategory, Prototype

__all__ = [
    "PRESETS",
    "Categories",
    "FitChoicesResult",
    "FitResult",
    "HueRange",
    "MemoryCategory",
    "Model",
    "ModelsResult",
    "Parameter",
    "PresetsResult",
    "Prior",
    "Prototype",
    "ReconstructResult",
    "SubjectSimulation",
    "TwoAfcResult",
    "fit",
    "fit_choices",
    "fit_example",
    "list_models",
    "list_presets",
    "reconstruct",
    "simulate_2afc",
]
