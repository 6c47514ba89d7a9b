"""What the naming analyses share: the chips' coordinates, and a mode map as results show it."""

from typing import Annotated, Any, Self

import pandas as pd
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import HUE_COLUMNS
from chromalex.color.palette import Palette, chip_places
from chromalex.errors import InputError
from chromalex.naming.language import Language, Source
from chromalex.partitions.objective import UNNAMED
from chromalex.schema import Record

Samples = Annotated[int, Field(ge=10, le=5000, description="How many random clusterings to draw.")]
HueStep = Annotated[
    int, Field(ge=1, le=HUE_COLUMNS // 2, description="Hue columns between one rotation and the next.")
]


class NamingMap(Record):
    id: str
    name: str
    source: Source
    country: str | None
    family: str | None
    note: str | None
    """A caveat about the data."""
    k: int
    """The number of terms in the map."""
    chips: int
    """How many of the 330 chips it names."""
    terms: list[str]
    """As the data write them. A label is an index into this list."""
    words: list[str]
    """The words that the terms stand for, where the data abbreviate them."""
    colors: list[str]
    """For each term, the color of the chip nearest its centroid."""
    labels: list[int | None]
    """For each chip in number order. Null is unnamed."""

    @classmethod
    def of(cls, language: Language, /, **fields: Any) -> Self:
        """The language's map, with the other fields of a record that extends this one."""
        shared = {name: getattr(language, name) for name in NamingMap.model_fields.keys() - {"chips"}}
        return cls(**shared | {"chips": language.named.sum(), "labels": to_json(language.labels)} | fields)

    def by_chip(self, texts: list[str] | None = None) -> list[str | None]:
        """Each chip's term, or its entry in another list that follows `terms`."""
        return [None if label is None else (texts or self.terms)[label] for label in self.labels]


def coordinates(language: Language, palette: Palette | None) -> Floats:
    """The CIELAB of the language's colors: its own palette's, unless another measures the same colors."""
    if palette is not None and len(palette) != len(language.palette):
        raise InputError(
            f"palette: it has {len(palette):,} colors. Give one for each of {len(language.palette)} chips."
        )
    return (palette or language.palette).lab


def to_json(labels: Ints) -> list[int | None]:
    """Lists labels with None for an unnamed chip."""
    return [None if label == UNNAMED else label for label in labels.tolist()]


def chip_table(**columns: Any) -> pd.DataFrame:
    """A row for each chip: its number, row, column and Munsell notation, then `columns`."""
    return chip_places().assign(**columns)
