"""Splits a language's naming data in two, to check what was chosen on one half against the other."""

from dataclasses import replace

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.chips import chips
from chromalex.experiments.prediction.from_naming import fit_categories
from chromalex.memory.gaussian import GaussianCategories
from chromalex.naming.language import Language
from chromalex.naming.modemap import naming_counts, naming_proportions

SPLITS = 4


def has_single_answers(language: Language) -> bool:
    """Whether the data show how speakers disagree, as a mode map in any guise does not.

    That takes two answers or more for most named chips, from more than one speaker, and not all alike.
    """
    if language.data is None or len(language.data.speakers) == 1:
        return False
    counts = naming_counts(language.data)[language.named]
    return bool(np.median(counts.sum(axis=1)) >= 2 and ((counts > 0).sum(axis=1) > 1).any())


def half_categories(language: Language, seed: int) -> list[GaussianCategories]:
    """The categories of each half, split after split, for a language that has single answers."""
    data, whole = language.data, language.proportions
    assert data is not None and whole is not None
    answers, rng = data.answers, np.random.default_rng(seed)

    def categories(count: Floats) -> GaussianCategories:
        half = naming_proportions(replace(data, answers=replace(answers, count=count)))[:, language.columns]
        # A term that this half never used keeps its place.
        return fit_categories(chips().lab, half + 1e-9 * whole)

    halves = []
    for _ in range(SPLITS):
        if data.speakers:
            first = answers.count * (rng.permutation(len(data.speakers)) % 2)[answers.speaker]
        else:
            first = rng.binomial(answers.count.astype(np.int64), 0.5).astype(float)
        halves += [categories(first), categories(answers.count - first)]
    return halves
