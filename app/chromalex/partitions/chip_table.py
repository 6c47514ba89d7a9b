"""The 330 chips."""

import pandas as pd

from chromalex.analysis import analysis
from chromalex.color.chips import chips
from chromalex.color.palette import chip_places
from chromalex.partitions.description import with_lab_columns
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.tables import frame


class Chip(Record):
    number: int
    row: str
    """A (white) to J (black)."""
    column: int
    """0 for the neutrals, then 1 (2.5R) to 40 (10RP)."""
    munsell: str
    lab: list[float]
    """CIELAB under illuminant C."""
    hex: str
    in_gamut: bool
    """False where sRGB cannot show the chip, and `hex` is clipped."""


class ChipsResult(Result):
    """These are the 330 chips of the World Color Survey."""

    chips: list[Chip]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"chips": with_lab_columns(frame(self.chips), "lab")}


@analysis
def list_chips() -> ChipsResult:
    """Lists the 330 chips of the World Color Survey.

    The table `chips` has `number`, `row`, `column`, `munsell`, `hex`, `in_gamut`, `L`, `a` and `b`.
    """
    table = chips()
    rows = chip_places().assign(lab=table.lab.tolist(), hex=table.hex, in_gamut=table.in_gamut)
    return ChipsResult.model_validate({"chips": rows.rename(columns={"chip": "number"}).to_dict("records")})
