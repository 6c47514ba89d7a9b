"""A set of colors to partition or to name."""

from dataclasses import dataclass, field
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import CHIP_COUNT, ROWS, chips
from chromalex.color.display import lab_to_hex
from chromalex.color.renotation import real_colors
from chromalex.errors import InputError


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Palette:
    """A palette is a set of colors in CIELAB, under illuminant C as the World Color Survey's are.

    Args:
        colors: A data frame with the columns `L`, `a` and `b`, or an array of such triples.
        grid: For the survey's chips, the index of the color in each cell of its 10 by 41 chart, or -1.

    >>> Palette([[50, 60, 40], [50, -50, 40]])
    Palette of 2 colors
    >>> Palette.wcs().frame.loc[0, "munsell"]
    '2.5PB 6/10'
    """

    lab: Floats = field()
    grid: Ints | None = field()

    def __init__(self, colors: pd.DataFrame | ArrayLike, grid: Ints | None = None) -> None:
        try:
            lab = np.array(colors[list("Lab")] if isinstance(colors, pd.DataFrame) else colors, dtype=float)
        except (KeyError, TypeError, ValueError):
            lab = np.empty(0)
        if lab.ndim != 2 or lab.shape[1] != 3 or not lab.size or not np.isfinite(lab).all():
            raise InputError("colors: give the columns L, a and b, or a list of such triples, with no gaps.")
        if grid is not None and len(lab) != CHIP_COUNT:
            raise InputError(f"grid: it is for the {CHIP_COUNT} chips, and these are {len(lab):,} colors.")
        lab.flags.writeable = False
        object.__setattr__(self, "lab", lab)
        object.__setattr__(self, "grid", grid)

    @classmethod
    @cache
    def wcs(cls) -> Self:
        """The 330 chips of the World Color Survey (Kay et al. 2009), in the order of their numbers."""
        return cls(chips().lab, chips().grid)

    @classmethod
    @cache
    def munsell(cls) -> Self:
        """The 2,734 real colors of the Munsell renotation (Newhall, Nickerson and Judd 1943)."""
        return cls(real_colors())

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each color: `L`, `a`, `b` and sRGB `hex`, after the place and notation of a chip."""
        colors = pd.DataFrame(self.lab, columns=list("Lab")).assign(hex=lab_to_hex(self.lab))
        return colors if self.grid is None else chip_places().join(colors)

    def __len__(self) -> int:
        return len(self.lab)

    def __repr__(self) -> str:
        return f"Palette of {len(self):,} colors{' on the WCS grid' * (self.grid is not None)}"


def chip_places() -> pd.DataFrame:
    """A row for each of the survey's chips: its number, its row and column in the chart, and its notation."""
    table = chips()
    rows = np.array(list(ROWS))[table.row]
    return pd.DataFrame({"chip": table.number, "row": rows, "column": table.column, "munsell": table.munsell})
