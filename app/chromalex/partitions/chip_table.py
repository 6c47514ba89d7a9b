"""The 330 chips."""

from chromalex.color.chips import ROWS, Chips, chips
from chromalex.legacy import Analysis, Request
from chromalex.partitions.description import lab_columns
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.work import Work


class ChipsRequest(Request):
    pass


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
    chips: list[Chip]

    def tables(self) -> dict[str, Table]:
        return {"chips": [chip.model_dump(exclude={"lab"}) | lab_columns(chip.lab) for chip in self.chips]}


def _run(_: ChipsRequest, table: Chips, __: Work) -> ChipsResult:
    return ChipsResult(
        chips=[
            Chip(
                number=number,
                row=ROWS[table.row[index]],
                column=int(table.column[index]),
                munsell=table.munsell[index],
                lab=table.lab[index].tolist(),
                hex=table.hex[index],
                in_gamut=bool(table.in_gamut[index]),
            )
            for index, number in enumerate(table.number.tolist())
        ]
    )


CHIPS = Analysis(
    kind="chips",
    summary="The 330 World Color Survey chips",
    request=ChipsRequest,
    result=ChipsResult,
    load=lambda request, library: chips(),
    run=_run,
    route="GET /chips",
)
