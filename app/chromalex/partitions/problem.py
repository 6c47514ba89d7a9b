"""What is partitioned, and how W weighs it."""

from typing import Annotated

import numpy as np
from pydantic import Field

from chromalex.analysis import Options
from chromalex.arrays import Floats
from chromalex.color.colorimetry import ColorSpace, lab_to_space
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.partitions.objective import SIMILARITY_SCALE, Objective

MAX_POINTS = 20_000
WCS = Palette.wcs()

Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
Lab = Annotated[list[Coordinate], Field(min_length=3, max_length=3)]
SWeight = Annotated[float, Field(ge=0, le=100)]
SimilarityScale = Annotated[float, Field(ge=1e-6, le=1)]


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


def check_size(palette: Palette, k: int = 1, field: str = "palette") -> None:
    """Refuses a palette that is too large to partition, or too small for k categories."""
    if len(palette) > MAX_POINTS:
        raise InputError(f"{field}: it has {len(palette):,} points, and the limit is {MAX_POINTS:,}.")
    if k > len(palette):
        raise InputError(
            f"k: {k} is more than the number of points, {len(palette)}. Ask for fewer categories."
        )
