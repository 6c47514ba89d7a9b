"""The request fields that say which colors are partitioned and how W weighs them."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from chromalex.analysis import Options
from chromalex.arrays import Floats
from chromalex.color.chips import chips
from chromalex.color.colorimetry import ColorSpace, lab_to_space
from chromalex.color.renotation import real_colors
from chromalex.errors import InputError
from chromalex.library import Library, Points
from chromalex.partitions.objective import SIMILARITY_SCALE, Objective
from chromalex.schema import Name

MAX_POINTS = 20_000

Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
Lab = Annotated[list[Coordinate], Field(min_length=3, max_length=3)]
SWeight = Annotated[float, Field(ge=0, le=100)]
SimilarityScale = Annotated[float, Field(ge=1e-6, le=1)]
PaletteName = Literal["chips", "wcs-table", "munsell"]


@dataclass(frozen=True)
class Palette:
    lab: Floats
    objective: Objective
    is_chips: bool  # whether point i is WCS chip i + 1


class Variant(Options):
    """A variant of well-formedness, W. The defaults are those of Regier, Kay and Khetarpal (2007)."""

    s_weight: SWeight = 1.0
    """The weight of S against D: W = s_weight·S + D."""
    similarity_scale: SimilarityScale = SIMILARITY_SCALE
    """c in sim = exp(-c·distance²)."""
    color_space: ColorSpace = "cielab"
    """Where distances are measured. Each space is scaled so that lightness runs from 0 to 100."""

    def objective(self, lab: Floats) -> Objective:
        points = lab_to_space(lab, self.color_space)
        undefined = np.flatnonzero(~(np.abs(points) < 1e6).all(axis=1))
        if undefined.size:
            raise InputError(
                f"color_space: {self.color_space} is not defined for point {undefined[0] + 1}, which is not "
                "a real color. Remove the point, or use cielab."
            )
        return Objective(points, self.similarity_scale, self.s_weight)


class Problem(Variant):
    model_config = {"frozen": False}

    palette: PaletteName = "chips"
    """The 330 chips, the same with the WCS's own coordinates, or the 2,734 real Munsell colors."""
    points: Annotated[list[Lab], Field(min_length=1, max_length=MAX_POINTS)] | None = None
    """CIELAB triples to partition, in place of a palette."""
    dataset: Name | None = None
    """The id of uploaded points to partition, in place of a palette."""

    @model_validator(mode="after")
    def _one_source_of_points(self) -> Self:
        if (self.palette != "chips") + (self.points is not None) + (self.dataset is not None) > 1:
            raise ValueError("points: give only one of palette, points and dataset")
        return self

    def load(self, library: Library, k: int = 1) -> Palette:
        """The points, which must be enough for k categories."""
        if self.points is not None:
            lab = np.array(self.points)
        elif self.dataset is not None:
            lab = library.dataset(self.dataset, Points).lab
        else:
            lab = palette_lab(self.palette, library)
        if len(lab) > MAX_POINTS:
            raise InputError(f"dataset: it has {len(lab):,} points, and the limit is {MAX_POINTS:,}.")
        if k > len(lab):
            raise InputError(
                f"k: {k} is more than the number of points, {len(lab)}. Ask for fewer categories."
            )
        is_chips = self.points is None and self.dataset is None and self.palette != "munsell"
        return Palette(lab, self.objective(lab), is_chips)


def palette_lab(name: PaletteName, library: Library) -> Floats:
    if name == "wcs-table":
        return library.wcs_table().lab
    return real_colors() if name == "munsell" else chips().lab
