"""What the naming analyses share: the colors' coordinates, and a mode map as results show it."""

import math
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.arrays import Ints
from chromalex.color.chips import HUE_COLUMNS
from chromalex.color.colorimetry import White
from chromalex.color.palette import Palette, chip_places
from chromalex.errors import InputError
from chromalex.naming.language import Language, Source
from chromalex.partitions.objective import UNNAMED
from chromalex.schema import Record

# Scoring a clustering takes time in proportion to the square of the number of colors.
_FEWEST_SAMPLES, _MOST_RANDOM_PAIRS = 10, 400_000_000_000

Samples = Annotated[
    int,
    Field(
        ge=_FEWEST_SAMPLES,
        le=5000,
        description="How many random clusterings to draw, or fewer on a huge palette.",
    ),
]
HueStep = Annotated[
    int, Field(ge=1, le=HUE_COLUMNS // 2, description="Hue columns between one rotation and the next.")
]


class PaletteColors(Record):
    """These are the colors that a result is about, if they are not the chips. They are numbered from 1."""

    size: int
    white: White
    lab: list[tuple[float, float, float]]
    """CIELAB under `white`."""
    hex: list[str]

    @classmethod
    def of(cls, palette: Palette, listed: bool = True) -> Self | None:
        if palette.grid is not None:
            return None
        lab, shown = (palette.lab.tolist(), palette.hex) if listed else ([], ())
        return cls(size=len(palette), white=palette.white, lab=lab, hex=shown)


def as_palette(colors: PaletteColors | None) -> Palette:
    """The palette that a result is about."""
    return Palette(colors.lab, white=colors.white) if colors else Palette.wcs()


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
    """How many of the chips, or of the colors of `palette`, it names."""
    terms: list[str]
    """As the data write them. A label is an index into this list."""
    words: list[str]
    """The words that the terms stand for, where the data abbreviate them."""
    colors: list[str]
    """For each term, the color of the palette that is nearest its centroid, or one like it if taken."""
    labels: list[int | None]
    """For each chip in number order, or each color of `palette`. Null is unnamed."""
    unseen: list[int] = Field(default_factory=list)
    """The numbers of the unnamed chips that are known to have got no answer at all."""
    palette: PaletteColors | None = None
    """Null on the chips."""

    @classmethod
    def of(cls, language: Language, /, **fields: Any) -> Self:
        """The language's map, with the other fields of a record that extends this one."""
        unseen = (np.flatnonzero(language.unseen) + 1).tolist() if language.shown is not None else []
        own = {"chips": language.named.sum(), "labels": to_json(language.labels), "unseen": unseen} | fields
        if "palette" not in own:
            own["palette"] = PaletteColors.of(language.palette)
        return cls(**{name: getattr(language, name) for name in _MAP_FIELDS - own.keys()}, **own)

    @property
    def unit(self) -> str:
        """The word for one of its colors."""
        return "color" if self.palette else "chip"

    def seen(self) -> list[bool]:
        """For each color, whether anyone answered it, or may have."""
        return (~np.isin(np.arange(len(self.labels)) + 1, self.unseen)).tolist()

    def as_palette(self) -> Palette:
        """The colors that `labels` follow."""
        return as_palette(self.palette)

    def chip_table(self, **columns: Any) -> pd.DataFrame:
        """A row for each color: its number, its place and notation or `hex` and CIELAB, then `columns`."""
        if not self.palette:
            return chip_places().assign(**columns)
        table = pd.DataFrame(self.palette.lab, columns=list("Lab"))
        table.insert(0, "hex", self.palette.hex)
        table.insert(0, "chip", table.index + 1)
        return table.assign(**columns)

    def by_chip(self, texts: list[str] | None = None) -> list[str | None]:
        """Each chip's term, or its entry in another list that follows `terms`."""
        return [None if label is None else (texts or self.terms)[label] for label in self.labels]


_MAP_FIELDS = frozenset(NamingMap.model_fields)


def measured(language: Language, palette: Palette | None) -> Palette:
    """The language's colors: its own palette, unless another measures or weighs the same colors."""
    if palette is None:
        return language.palette
    if palette.grid is not None and not language.on_chips:
        raise InputError(
            f"palette: it is for the chips, and {language.name} names other colors. Leave it out."
        )
    if len(palette) != len(language.palette):
        raise InputError(
            f"palette: it has {len(palette):,} colors. "
            f"Give one for each of {len(language.palette):,} {language.unit}s."
        )
    return palette


def affordable_samples(language: Language, samples: int) -> int:
    """How many random clusterings to draw: those asked for, or fewer if the language has very many colors."""
    colors = int(language.named.sum())
    most = _MOST_RANDOM_PAIRS // colors**2
    if most < _FEWEST_SAMPLES:
        raise InputError(
            f"language: {language.name} names {colors:,} colors, and random clusterings are scored on "
            f"at most {math.isqrt(_MOST_RANDOM_PAIRS // _FEWEST_SAMPLES):,}. Bin the colors on import."
        )
    return min(samples, most)


def to_json(labels: Ints) -> list[int | None]:
    """Lists labels with None for an unnamed chip."""
    return [None if label == UNNAMED else label for label in labels.tolist()]
