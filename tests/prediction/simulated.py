"""Simulated groups that share a language and differ in everything else, for the tests and the benchmark."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromalex.experiments.crossover import Speakers, crossover_p
from chromalex.experiments.prediction.plan import StudyOptions, plan_study
from chromalex.service.kinds.prediction import first_language, second_language
from chromalex.service.store.database import Database
from chromalex.service.store.library import Library

_MARJIEH = {"a": "marjieh-russian", "b": "marjieh-english"}
_SHORT_LINE = {"pairs": 6, "match_within": 2}
DESIGNS = [
    _MARJIEH | {"srgb_only": True, "hues": ["5BG", "10PB"], "pairs": 8},
    {"a": "english", "b": "berinmo", **_SHORT_LINE},
    {"a": "wcs-31", "b": "wcs-57"},
    _MARJIEH,
    _MARJIEH | {"srgb_only": True},
    _MARJIEH | {"srgb_only": True, "hues": ["5BG", "10PB"]},
    {"a": "wcs-16", "b": "marjieh-english", "srgb_only": True},
    {"a": "wcs-2", "b": "wcs-80"},
    {"a": "english", "b": "berinmo"},
    {"a": "english", "b": "himba", **_SHORT_LINE},
    {"a": "berinmo", "b": "himba", **_SHORT_LINE},
]

# What sets the second group apart from a first that has the designer's defaults.
DIFFERENCES = {
    "nothing": [{}],
    "sensitivity": [{"sensitivity": factor} for factor in (1 / 3, 0.5, 2, 3)],
    "memory SD": [{"memory_sd": sd} for sd in (8, 12, 24, 32)],
    "spread between subjects": [{"subject_sd": sd} for sd in (0, 1)],
    "lapses": [{"lapse": share} for share in (0.1, 0.3)],
    "all four": [
        {"sensitivity": 0.5, "memory_sd": 8, "subject_sd": 0.8, "lapse": 0.2},
        {"sensitivity": 2, "memory_sd": 32, "subject_sd": 0.8, "lapse": 0.2},
    ],
    "pure guessing": [{"lapse": 1}],
}
GROUP_SIZES = [(4, 4), (10, 10), (30, 30), (10, 100), (100, 10), (100, 100), (500, 500)]


@dataclass(frozen=True)
class _Lapsing(Speakers):
    lapse: float

    @cached_property
    def _kinds(self):
        share, chance = Speakers(self.advantage, self.subject_sd)._kinds
        return share, self.lapse / 2 + (1 - self.lapse) * chance


def planned(home, a, b, **options):
    with closing(Database(home)) as database:
        library = Library(database, home)
        return plan_study(
            first_language(library, a=a), second_language(library, b=b), StudyOptions(**options)
        )


def group(plan, language, *, sensitivity=1, memory_sd=16, subject_sd=0.3, lapse=0):
    """The probability of each contrast, from -1 to 1, with five showings of each pair in each order."""
    advantage = plan.stimuli.advantage(plan.pairs.transpose(1, 0, 2), memory_sd)[language].reshape(2, -1)
    probability = _Lapsing(sensitivity * advantage / 10, subject_sd, lapse).points(5).clip(0)
    return probability / probability.sum()


def summaries(probability, subjects, studies, rng):
    """Each simulated study's mean contrast and its SD."""
    contrast, counts = np.linspace(-1, 1, len(probability)), rng.multinomial(subjects, probability, studies)
    mean = counts @ contrast / subjects
    return mean, np.sqrt((counts * (contrast - mean[:, None]) ** 2).sum(axis=1) / (subjects - 1))


def rejection_rate(first, second, sizes, studies, rng):
    """The share of simulated studies in which the crossover test is significant at 5%."""
    mean, sd = np.stack(
        [summaries(*each, studies, rng) for each in zip((first, second), sizes, strict=True)], 1
    )
    count = np.array(sizes)[:, None]
    return np.mean(crossover_p(mean * np.sqrt(count) / np.where(sd > 1e-12, sd, np.nan), count - 1) < 0.05)
