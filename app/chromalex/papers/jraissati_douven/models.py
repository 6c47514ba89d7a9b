"""The request and result of the recomputed paper."""

from typing import Literal

from pydantic import Field

from chromalex.naming.mapping import MapSettings
from chromalex.naming.subject import NamingMap, chip_table
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.service.languages import LanguageId

SAMPLES = 1000


class NamingStudyRequest(MapSettings):
    """The mode map's settings apply to the language in French's place."""

    french: LanguageId | None = None
    """A language to put in French's place. Without one, Figs 6 and 7 show Chavacano, which has 11 terms."""
    solutions: Literal["optimum", "pso"] = "optimum"
    """What languages are compared with: the best partitions known, or those that the paper's PSO finds."""
    wcs_min_chips: int = Field(1, ge=1, le=10)
    """`min_chips` for the WCS languages, which decides how many terms each has. Above 1 it needs `wcs`."""


class NamingStudyRow(Record):
    label: str
    published: float | None
    computed: float | None
    note: str | None = None


class MethodScores(Record):
    k: int
    rkk: float
    """Regier, Kay and Khetarpal's greedy search, the best of 20 starts."""
    pso: float
    pam: float
    cec: float
    optimum: float
    proved: bool


class SixIndices(Record):
    name: str
    k: int
    ari: float
    sj: float
    nmi: float
    vi: float
    jaccard: float
    fm: float


class StudiedLanguage(SixIndices):
    """The indices are against the solution for k categories."""

    id: str
    chips: int
    w: float
    random_lower: int
    random_higher: int
    """How many of the 1,000 random clusterings have a higher W."""
    better_rotations: int
    best_shift: int


class CloserCounts(SixIndices):
    """For each index, how many of 1,000 random clusterings are closer to the solution than the languages."""

    languages: int


class MapPanel(NamingMap):
    w: float


class RotationCurve(Record):
    id: str
    name: str
    k: int
    shifts: list[int]
    w: list[float]


class PageTest(Record):
    blocks: str
    treatments: list[int]
    """The numbers of categories, in the order of the predicted rise."""
    statistic: float
    maximum: float
    p: float
    """One-sided: the share of all orders of k, the same for every index, whose L is as high."""
    z: float
    """L standardized over those orders. They are too few for a normal p."""


class ChipPoint(Record):
    number: int
    hex: str
    lab: list[float]


class NamingStudyResult(Result):
    rows: list[NamingStudyRow]
    table1: list[MethodScores]
    table2: list[StudiedLanguage]
    table2_mean: SixIndices
    table3: list[CloserCounts]
    eleven: list[StudiedLanguage]
    """The paper's analysis of French, for each WCS language with 11 terms."""
    french: StudiedLanguage
    """The same for the language in French's place."""
    published_french: dict[str, float]
    """The paper's values for French, by the names of `french`'s fields."""
    chips: list[ChipPoint]
    """Figs 1 and 2."""
    figure3: list[MapPanel]
    figure4: list[MapPanel]
    figure5: list[MapPanel]
    figure6: list[MapPanel]
    figure7: list[MapPanel]
    figure8: list[RotationCurve]
    """The language in French's place, then those with six terms."""
    figure9: list[MapPanel]
    figure10: list[CloserCounts]
    trends: list[PageTest]
    """On the WCS languages, and again with the language in French's place at k = 11 if it has 11 terms."""

    def tables(self) -> dict[str, Table]:
        tables = super().tables()
        lab = {axis: [chip.lab[i] for chip in self.chips] for i, axis in enumerate("Lab")}
        tables["chips"] = chip_table(**lab, hex=[chip.hex for chip in self.chips])
        tables["figure8"] = [
            {"id": curve.id, "name": curve.name, "shift": shift, "w": w}
            for curve in self.figure8
            for shift, w in sorted(zip(curve.shifts, curve.w, strict=True))
        ]
        for name in ("figure3", "figure4", "figure5", "figure6", "figure7", "figure9"):
            tables[name] = [
                {"panel": panel.name} | row
                for panel in getattr(self, name)
                for row in chip_table(category=panel.by_chip())
            ]
        return tables
