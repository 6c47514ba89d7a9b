"""Tests the predictions out of sample: English naming of the chips against Study 1's measured bias."""

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.colorimetry import xyy_to_lab
from chromalex.color.spectrum import STUDY_1, build_spectrum
from chromalex.experiments.prediction.categories import (
    MEMORY_SD,
    Basis,
    CategorySource,
    ChipNaming,
    MemorySd,
    chip_naming,
)
from chromalex.experiments.prediction.from_naming import along_path
from chromalex.legacy import Analysis, Request
from chromalex.library import Library
from chromalex.memory.gaussian import posterior
from chromalex.memory.paper import FOCUSED, study1_summary
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.service.languages import resolve_language
from chromalex.work import Work

_UNCERTAINTIES = range(5, 31)


class PredictionCheckRequest(Request):
    memory_sd: MemorySd = MEMORY_SD
    basis: Basis = "auto"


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
    language: CategorySource
    hues: list[CheckedHue]
    """The 15 that the paper analyzes, in its delayed condition."""
    correlation: float
    """Pearson's r between the predicted and the observed bias."""
    correlation_without_5gy: float
    """Responses at 5GY appear clipped, which forces its bias to be positive."""
    baseline_correlation: float
    by_uncertainty: list[CheckedUncertainty]


def _load(request: PredictionCheckRequest, library: Library) -> ChipNaming:
    return chip_naming(resolve_language("marjieh-english", library), request.basis)


def _run(request: PredictionCheckRequest, english: ChipNaming, work: Work) -> PredictionCheckResult:
    spectrum, delayed = build_spectrum(*STUDY_1), study1_summary().conditions["delayed"]
    lab, categories = xyy_to_lab(spectrum.xyy), english.categories()
    shown = delayed.index[FOCUSED]
    observed, se = (spectrum.length * values[FOCUSED] for values in (delayed.bias, delayed.se))
    position = spectrum.positions[shown]
    baseline = np.polynomial.Polynomial.fit(position, observed, 1)(position)

    def predict(memory_sd: float) -> Floats:
        return along_path(lab, posterior(categories, lab, memory_sd).bias)[shown]

    predicted = predict(request.memory_sd)
    return PredictionCheckResult(
        language=english.source,
        hues=[
            CheckedHue(
                hue=spectrum.names[hue],
                position=position[row],
                hex=spectrum.hex[hue],
                observed=observed[row],
                se=se[row],
                predicted=predicted[row],
                baseline=baseline[row],
            )
            for row, hue in enumerate(shown)
        ],
        correlation=_correlation(predicted, observed),
        correlation_without_5gy=_correlation(predicted[1:], observed[1:]),
        baseline_correlation=_correlation(baseline, observed),
        by_uncertainty=[
            CheckedUncertainty(memory_sd=sd, correlation=_correlation(predict(sd), observed))
            for sd in _UNCERTAINTIES
        ],
    )


def _correlation(a: Floats, b: Floats) -> float:
    return float(np.corrcoef(a, b)[0, 1])


PREDICTION_CHECK = Analysis(
    kind="prediction-check",
    summary="How well English naming of the chips predicts the memory bias measured in Study 1",
    request=PredictionCheckRequest,
    result=PredictionCheckResult,
    load=_load,
    run=_run,
    route="GET /prediction-check",
)
