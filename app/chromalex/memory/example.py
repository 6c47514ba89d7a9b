"""A fit to simulated subjects, which the Fit view shows until there are data of the user's own."""

import numpy as np

from chromalex.color.spaces import Line
from chromalex.legacy import Analysis, Request
from chromalex.library import Library
from chromalex.memory.axis import Axis
from chromalex.memory.category_fits import rating_curve
from chromalex.memory.category_sources import from_rating_curves
from chromalex.memory.fitting import FitResult, fit_trials
from chromalex.memory.gaussian import posterior
from chromalex.memory.presets import PRESETS
from chromalex.memory.reconstruction_trials import FitRequest, PlacedTrials
from chromalex.schema import Seed
from chromalex.work import Work

_SUBJECTS = 12
_MEMORY_SD = {"short delay": 0.04, "long delay": 0.08}


class FitExampleRequest(Request):
    seed: Seed = 0


def _simulate(request: FitExampleRequest, library: Library) -> PlacedTrials:
    rng, preset = np.random.default_rng(request.seed), PRESETS["study1-english"]
    axis, categories = Axis(Line(), preset.spectrum()), preset.categories()
    hues = preset.spectrum().positions

    rater, rated = np.arange(_SUBJECTS).repeat(len(hues)), np.tile(hues, _SUBJECTS)
    ratings = rng.normal(categories.goodness(rated), 0.12).clip(0, 1)
    curves = {
        term: rating_curve(rater, rated, each) for term, each in zip(preset.terms, ratings.T, strict=True)
    }

    targets = hues[4:21].repeat(3)
    memory_sd = np.outer(list(_MEMORY_SD.values()), rng.lognormal(0, 0.15, _SUBJECTS))
    errors = np.array([posterior(categories, targets, sd).sample(rng) - targets for sd in memory_sd.flat])
    condition, subject, trial = np.indices((*memory_sd.shape, len(targets))).reshape(3, -1)
    subjects = [f"simulated {number + 1}" for number in range(_SUBJECTS)]
    named = from_rating_curves(curves, axis)
    return PlacedTrials(
        axis, named, subjects, list(_MEMORY_SD), subject, condition, targets[trial], errors.ravel()
    )


def _fit(request: FitExampleRequest, trials: PlacedTrials, work: Work) -> FitResult:
    return fit_trials(FitRequest(dataset="simulated", bootstrap=200, seed=request.seed), trials, work)


FIT_EXAMPLE = Analysis(
    kind="fit-example",
    summary="A fit to twelve simulated subjects, to show what a result holds",
    request=FitExampleRequest,
    result=FitResult,
    load=_simulate,
    run=_fit,
    route="GET /fit-example",
)
