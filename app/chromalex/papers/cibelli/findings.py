"""What the findings of `memory.fit` say about Study 1 of Cibelli et al. (2016)."""

from chromalex.analysis import analysis
from chromalex.io.observations import Study1Data
from chromalex.memory import FitResult, HueRange, fit
from chromalex.memory.data import Ratings, Trials
from chromalex.memory.paper import CONDITIONS
from chromalex.memory.presets import PRESETS


@analysis
def study1_findings() -> FitResult:
    """Ask the three questions of `memory.fit` of Study 1 of Cibelli et al. (2016).

    This is the default fit to the 15 hues that the paper analyzes, with the categories from its ratings.
    """
    return FitResult.shipped("cibelli_study1_fit.json")


def fit_study1(data: Study1Data, hues: tuple[str, str] = ("5GY", "10B")) -> FitResult:
    """Computes that fit, which is shipped because the responses are not."""
    trials, spectrum = Trials.of(data.reconstructions), HueRange.of(PRESETS["study1-english"].spectrum())
    return fit(
        trials,
        Ratings.of(data.ratings),
        spectrum=spectrum,
        order=list(CONDITIONS),
        target_range=hues,
        by_subject=False,
    )
