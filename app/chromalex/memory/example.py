"""A fit to simulated subjects, which the Fit view shows until there are data of the user's own."""

import numpy as np

from chromalex.analysis import analysis
from chromalex.color.spaces import Line
from chromalex.io import observations
from chromalex.memory.data import Ratings, Trials
from chromalex.memory.fit_result import FitResult
from chromalex.memory.fitting import fit
from chromalex.memory.gaussian import posterior
from chromalex.memory.presets import PRESETS
from chromalex.memory.stimuli import HueRange
from chromalex.schema import Seed

_SUBJECTS = np.array([f"simulated {number}" for number in range(1, 13)])
_MEMORY_SD = {"short delay": 0.04, "long delay": 0.08}


@analysis
def fit_example(*, seed: Seed = 0) -> FitResult:
    """Fit twelve simulated subjects' ratings and reconstructions, to show what a result of `fit` holds."""
    rng, preset = np.random.default_rng(seed), PRESETS["study1-english"]
    categories, hues = preset.categories(), preset.spectrum().positions

    rating = rng.normal(categories.goodness(np.tile(hues, len(_SUBJECTS))), 0.12).clip(0, 1).ravel()
    rater, hue, term = (each.ravel() for each in np.meshgrid(_SUBJECTS, hues, preset.terms, indexing="ij"))
    ratings = Ratings.of(observations.Ratings(Line(), rater, hue, term, rating))

    targets = hues[4:21].repeat(3)
    memory_sd = np.outer(list(_MEMORY_SD.values()), rng.lognormal(0, 0.15, len(_SUBJECTS)))
    response = np.concatenate([posterior(categories, targets, sd).sample(rng) for sd in memory_sd.flat])
    design = np.meshgrid(list(_MEMORY_SD), _SUBJECTS, targets, indexing="ij")
    condition, subject, target = (each.ravel() for each in design)
    trials = Trials.of(observations.Reconstructions(Line(), subject, condition, target, response))
    return fit(trials, ratings, spectrum=HueRange.of(preset.spectrum()), bootstrap=200, seed=seed)
