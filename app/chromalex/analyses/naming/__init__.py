"""Color naming: languages, comparisons and the 2017 paper."""

from chromalex.analyses.base import AnyAnalysis
from chromalex.analyses.naming.assess import ASSESS
from chromalex.analyses.naming.baseline import BASELINE, LANGUAGE_OPTIMUM
from chromalex.analyses.naming.compare import COMPARE
from chromalex.analyses.naming.language import LANGUAGE
from chromalex.analyses.naming.listing import LANGUAGES
from chromalex.analyses.naming.nearest import NEAREST
from chromalex.analyses.naming.rank import RANK
from chromalex.analyses.naming.resample import RESAMPLE
from chromalex.analyses.naming.rotations import ROTATIONS
from chromalex.analyses.naming.study.analysis import NAMING_STUDY

ANALYSES: tuple[AnyAnalysis, ...] = (
    LANGUAGES,
    LANGUAGE,
    ROTATIONS,
    BASELINE,
    RANK,
    NEAREST,
    ASSESS,
    COMPARE,
    NAMING_STUDY,
    LANGUAGE_OPTIMUM,
    RESAMPLE,
)
