"""Color memory: the model, its fits and the 2016 paper."""

from chromalex.legacy import AnyAnalysis
from chromalex.memory.choice_fitting import FIT_CHOICES
from chromalex.memory.example import FIT_EXAMPLE
from chromalex.memory.fitting import FIT
from chromalex.memory.preset_list import LIST_PRESETS
from chromalex.memory.reconstruction import RECONSTRUCT
from chromalex.memory.simulation import SIMULATE_2AFC
from chromalex.papers.cibelli.studies2and3 import STUDY_2, STUDY_3
from chromalex.papers.cibelli.study1 import STUDY_1

ANALYSES: tuple[AnyAnalysis, ...] = (
    LIST_PRESETS,
    RECONSTRUCT,
    SIMULATE_2AFC,
    FIT,
    FIT_CHOICES,
    FIT_EXAMPLE,
    STUDY_1,
    STUDY_2,
    STUDY_3,
)
