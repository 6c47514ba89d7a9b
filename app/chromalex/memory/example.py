"""A fit to simulated subjects, which the Fit view shows until there are data of the user's own."""

from chromalex.analysis import analysis
from chromalex.memory.fit_result import FitResult


@analysis
def fit_example() -> FitResult:
    """Show what a result of `fit` holds, for the simulated color-wheel trials and naming of the examples."""
    return FitResult.shipped("example_fit.json")
