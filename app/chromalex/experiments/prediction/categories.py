"""What the predictions share: a language's naming as weights on the chips, and the model's settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import chips
from chromalex.experiments.prediction.from_naming import REGULARIZATION, fit_categories
from chromalex.memory.gaussian import GaussianCategories
from chromalex.naming.language import Language
from chromalex.schema import Record

MEMORY_SD = 16.0
MemorySd = Annotated[
    float, Field(ge=0.1, le=200, description="σm: the SD of the memory trace in every direction, in ΔE.")
]
Basis = Annotated[
    Literal["auto", "mode-map"],
    Field(description="`auto` fits the naming proportions if they are at hand, and else the mode map."),
]


class CategorySource(Record):
    id: str
    name: str
    fitted_to: Literal["proportions", "mode-map", "preset"]
    missing_source: str | None = None
    """The public source that would give the naming proportions, if it has not been added."""
    note: str | None = None


@dataclass(frozen=True)
class ChipNaming:
    source: CategorySource
    words: tuple[str, ...]
    labels: Ints
    # Chips by modal terms.
    weights: Floats

    def categories(self, regularization: float = REGULARIZATION) -> GaussianCategories:
        return fit_categories(chips().lab, self.weights, regularization)


def chip_naming(language: Language, basis: Basis) -> ChipNaming:
    """Only modal terms become categories: a word that one speaker used once would pull as hard as any."""
    proportions = language.proportions if basis == "auto" else None
    wanted = basis == "auto" and proportions is None and language.source in ("wcs", "marjieh")
    source = CategorySource(
        id=language.id,
        name=language.name,
        fitted_to="mode-map" if proportions is None else "proportions",
        missing_source=language.source if wanted else None,
        note=language.note,
    )
    members = (language.labels[:, None] == np.arange(language.k)).astype(float)
    return ChipNaming(
        source, language.words, language.labels, members if proportions is None else proportions
    )
