"""A sweep's request, and the palettes and languages that it names."""

import math
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, Literal, NamedTuple, Self, get_args

import numpy as np
from pydantic import Field, model_validator

from chromalex.arrays import Floats, Ints
from chromalex.color.colorimetry import ColorSpace
from chromalex.errors import InputError
from chromalex.legacy import Request
from chromalex.library import Library, Points
from chromalex.partitions.objective import SIMILARITY_SCALE
from chromalex.partitions.problem import PaletteName, SimilarityScale, SWeight, Variant, palette_lab
from chromalex.schema import Name, Seed
from chromalex.service.languages import LanguageId, all_languages, resolve_language

MAX_CELLS = 5000
MAX_COMPARISONS = 100_000
MAX_PALETTE = 5000


class Cell(NamedTuple):
    palette: str
    color_space: ColorSpace
    similarity_scale: float
    s_weight: float
    k: int


class SweepRequest(Request):
    """Each list is an axis of the grid, and each combination of their values a cell."""

    k: list[Annotated[int, Field(ge=1, le=50)]] = Field(min_length=1, max_length=50)
    s_weight: list[SWeight] = Field([1.0], min_length=1, max_length=100)
    similarity_scale: list[SimilarityScale] = Field([SIMILARITY_SCALE], min_length=1, max_length=100)
    color_space: list[ColorSpace] = Field(["cielab"], min_length=1, max_length=4)
    palette: list[Name] = Field(["chips"], min_length=1, max_length=10)
    """`chips`, `wcs-table`, `munsell`, or the id of up to 5,000 uploaded points."""
    languages: list[LanguageId] | None = Field(None, min_length=1, max_length=300)
    """What the optima are compared with. By default, the WCS's languages, English and Russian."""
    match: Literal["same-terms", "all"] = "same-terms"
    """Compare a cell's optimum with the languages that have k modal terms, or with all."""
    thorough: bool = False
    """Give each cell the whole budget of `optimize`, not a third. It takes about twice as long."""
    seed: Seed = 0

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if (count := math.prod(map(len, self.axes().values()))) > MAX_CELLS:
            raise ValueError(
                f"k: the grid has {count:,} cells, and the limit is {MAX_CELLS:,}. Shorten a list"
            )
        return self

    def axes(self) -> dict[str, list[str | int | float]]:
        return {name: list(dict.fromkeys(getattr(self, name))) for name in Cell._fields}

    def cells(self) -> list[Cell]:
        return [Cell._make(values) for values in product(*self.axes().values())]


@dataclass(frozen=True)
class Yardsticks:
    """The languages that the optima are compared with."""

    ids: tuple[str, ...] = field(compare=False)
    names: tuple[str, ...]
    terms: Ints
    labels: Ints  # languages by chips
    same_terms: bool

    def matching(self, k: int) -> Ints:
        return np.flatnonzero(self.terms == k) if self.same_terms else np.arange(len(self.ids))


@dataclass(frozen=True)
class SweepInputs:
    # In the order of the request's axis.
    palettes: list[Floats]
    languages: Yardsticks


def load_inputs(request: SweepRequest, library: Library) -> SweepInputs:
    if request.languages is None:
        chosen = all_languages(library, sources=("wcs", "marjieh"))
    else:
        chosen = [resolve_language(language, library) for language in dict.fromkeys(request.languages)]
    languages = Yardsticks(
        ids=tuple(language.id for language in chosen),
        names=tuple(language.name for language in chosen),
        terms=np.array([language.k for language in chosen]),
        labels=np.array([language.labels for language in chosen], dtype=np.int16),
        same_terms=request.match == "same-terms",
    )
    comparisons = sum(len(languages.matching(cell.k)) for cell in request.cells())
    if comparisons > MAX_COMPARISONS:
        raise InputError(
            f"languages: this makes {comparisons:,} comparisons, and the limit is {MAX_COMPARISONS:,}. "
            "Choose fewer languages or a smaller grid."
        )
    if not comparisons:
        counts = ", ".join(map(str, np.unique(languages.terms)))
        raise InputError(
            f"k: no language has that many terms; they have {counts}. Add one to k, or match 'all'."
        )
    return SweepInputs(
        [_palette(name, request, library) for name in dict.fromkeys(request.palette)], languages
    )


def _palette(name: str, request: SweepRequest, library: Library) -> Floats:
    built_in: dict[str, PaletteName] = {each: each for each in get_args(PaletteName)}
    if name in built_in:
        return palette_lab(built_in[name], library)
    lab = library.dataset(name, Points).lab
    if not max(request.k) <= len(lab) <= MAX_PALETTE:
        raise InputError(
            f"palette: {name} has {len(lab):,} points; this needs {max(request.k)} to {MAX_PALETTE:,}."
        )
    for space in request.color_space:
        Variant(color_space=space).objective(lab)  # refuses points that the space does not define
    return lab
