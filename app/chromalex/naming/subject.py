"""What the naming analyses share: the language under study, the W that scores it, and its map as JSON."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.library import Library
from chromalex.naming.language import Language, Source
from chromalex.naming.mapping import MapSettings
from chromalex.partitions.description import point_table
from chromalex.partitions.objective import UNNAMED, Objective
from chromalex.partitions.problem import Variant, palette_lab
from chromalex.result import Table
from chromalex.schema import Record
from chromalex.service.languages import LanguageId, resolve_language

Labels = list[Annotated[int, Field(ge=0, le=1_000_000)] | None]


class ChipVariant(Variant):
    palette: Literal["chips", "wcs-table"] = "chips"
    """The chips' coordinates: computed from their Munsell notations, or the WCS's own table."""

    @property
    def is_usual_w(self) -> bool:
        return all(getattr(self, name) == field.default for name, field in Variant.model_fields.items())


class NamingRequest(MapSettings, ChipVariant):
    pass


class OneLanguage(NamingRequest):
    id: LanguageId


@dataclass(frozen=True)
class Subject:
    language: Language
    lab: Floats
    objective: Objective

    @classmethod
    def of(cls, language: Language, variant: ChipVariant, library: Library) -> "Subject":
        lab = palette_lab(variant.palette, library)
        return cls(language, lab, variant.objective(lab))


def load_subject(request: OneLanguage, library: Library) -> Subject:
    return Subject.of(resolve_language(request.id, library, request), request, library)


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

    def by_chip(self, texts: list[str] | None = None) -> list[str | None]:
        """Each chip's term, or its entry in another list that follows `terms`."""
        return [None if label is None else (texts or self.terms)[label] for label in self.labels]


def map_fields(language: Language) -> dict[str, Any]:
    """The fields of NamingMap, for it or for a model that extends it."""
    return {
        "id": language.id,
        "name": language.name,
        "source": language.source,
        "country": language.country,
        "family": language.family,
        "note": language.note,
        "k": language.k,
        "chips": int(language.named.sum()),
        "terms": list(language.terms),
        "words": list(language.words),
        "colors": list(language.colors),
        "labels": to_json(language.labels),
    }


def naming_map(language: Language) -> NamingMap:
    return NamingMap(**map_fields(language))


def to_json(labels: Ints) -> list[int | None]:
    return [None if label == UNNAMED else label for label in labels.tolist()]


def from_json(labels: list[int | None]) -> Ints:
    return np.array([UNNAMED if label is None else label for label in labels], dtype=np.intp)


def chip_table(**columns: list[Any]) -> Table:
    return point_table(None, **columns)
