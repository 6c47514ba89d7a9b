"""Tests the predictions out of sample: English naming of the chips against Study 1's measured bias."""

import numpy as np
import pandas as pd

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.color.chips import chips
from chromalex.color.colorimetry import xyy_to_lab
from chromalex.color.spectrum import STUDY_1, build_spectrum
from chromalex.experiments.prediction import categories
from chromalex.experiments.prediction.categories import MEMORY_SD, Basis, CategorySource, MemorySd
from chromalex.memory.gaussian import posterior
from chromalex.naming.language import Language
from chromalex.result import Result
from chromalex.schema import Record

_UNCERTAINTIES = range(5, 31)


class CheckedHue(Record):
    """Biases are in ΔE along the hue line, positive toward purple."""

    hue: str
    position: float
    hex: str
    observed: float
    se: float
    predicted: float
    baseline: float
    """The straight line fitted to the observed biases."""


class CheckedUncertainty(Record):
    memory_sd: float
    correlation: float


class PredictionCheckResult(Result):
    """This is the bias predicted from naming, beside that observed in Study 1."""

    language: CategorySource
    hues: list[CheckedHue]
    """The 15 that the paper analyzes, in its delayed condition."""
    correlation: float
    """Pearson's r between the predicted and the observed bias."""
    correlation_without_5gy: float
    """Responses at 5GY appear clipped, which forces its bias to be positive."""
    baseline_correlation: float
    by_uncertainty: list[CheckedUncertainty]


@analysis
def check_prediction(
    english: Language, measured: pd.DataFrame, *, memory_sd: MemorySd = MEMORY_SD, basis: Basis = "auto"
) -> PredictionCheckResult:
    """How well English naming of the chips predicts the memory bias measured in Study 1.

    `measured` has the `bias` and its `se` on the spectrum of Cibelli et al. (2016), which is 1 long, indexed
    by the hue's place in it. The tables are `hues`, in ΔE, and `by_uncertainty`, with r at other memory SDs.
    """
    spectrum, shown = build_spectrum(*STUDY_1), measured.index.to_numpy()
    lab, position = xyy_to_lab(spectrum.xyy), spectrum.positions[shown]
    fitted = categories.fit_categories(chips().lab, categories.term_weights(english, basis))
    hues = pd.DataFrame({"observed": measured["bias"], "se": measured["se"]}) * spectrum.length

    def predict(sd: float) -> Floats:
        return along_path(lab, posterior(fitted, lab, sd).bias)[shown]

    def correlation(bias: Floats, start: int = 0) -> float:
        return float(np.corrcoef(bias[start:], hues["observed"].iloc[start:])[0, 1])

    predicted = predict(memory_sd)
    baseline = np.polynomial.Polynomial.fit(position, hues["observed"], 1)(position)
    hues = hues.assign(
        hue=np.take(spectrum.names, shown), hex=np.take(spectrum.hex, shown), position=position
    )
    return PredictionCheckResult(
        language=categories.category_source(english, basis),
        hues=hues.assign(predicted=predicted, baseline=baseline).to_dict("records"),
        correlation=correlation(predicted),
        correlation_without_5gy=correlation(predicted, start=1),
        baseline_correlation=correlation(baseline),
        by_uncertainty=[
            CheckedUncertainty(memory_sd=sd, correlation=correlation(predict(sd))) for sd in _UNCERTAINTIES
        ],
    )


def along_path(path: Floats, shift: Floats) -> Floats:
    """The part of each `shift` along the tangent of a `path` of colors, at the same point."""
    tangent = np.gradient(path, axis=0)
    return (shift * tangent).sum(axis=1) / np.linalg.norm(tangent, axis=1)
