"""Color memory: the model, its fits and the 2016 paper."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.memory.fit import FIT
from chromalex.analyses.memory.fit_choices import FIT_CHOICES
from chromalex.analyses.memory.fit_example import FIT_EXAMPLE
from chromalex.analyses.memory.presets import LIST_PRESETS
from chromalex.analyses.memory.reconstruct import RECONSTRUCT
from chromalex.analyses.memory.simulate_2afc import SIMULATE_2AFC
from chromalex.analyses.memory.studies2and3 import STUDY_2, STUDY_3
from chromalex.analyses.memory.study1 import STUDY_1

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
