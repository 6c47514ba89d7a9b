"""Color naming: languages, comparisons and the 2017 paper."""

from chromalex.legacy import AnyAnalysis
from chromalex.naming.assessment import ASSESS
from chromalex.naming.baselines import BASELINE, LANGUAGE_OPTIMUM
from chromalex.naming.comparison import COMPARE
from chromalex.naming.description import LANGUAGE
from chromalex.naming.intervals import RESAMPLE
from chromalex.naming.listing import LANGUAGES
from chromalex.naming.neighbors import NEAREST
from chromalex.naming.ranking import RANK
from chromalex.naming.rotation import ROTATIONS
from chromalex.papers.jraissati_douven.analysis import NAMING_STUDY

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
