"""Splits a language's naming data in two, to check what was chosen on one half against the other."""

from dataclasses import replace

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.chips import chips
from chromalex.memory.from_naming import fit_categories
from chromalex.memory.gaussian import GaussianCategories
from chromalex.naming.language import Language
from chromalex.naming.modemap import naming_proportions

SPLITS = 4


def half_categories(language: Language, seed: int) -> list[GaussianCategories] | None:
    """The categories of each half, split after split. None without two speakers, or two answers a chip."""
    data, whole = language.data, language.proportions
    if data is None or whole is None or len(data.speakers) == 1:
        return None
    answers, rng = data.answers, np.random.default_rng(seed)
    if not data.speakers and answers.count.sum() < 2 * language.named.sum():
        return None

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
