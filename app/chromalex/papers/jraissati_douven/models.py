"""The result of the recomputed paper."""

from typing import Any

import pandas as pd

from chromalex.color.palette import chip_places
from chromalex.naming.maps import NamingMap
from chromalex.result import Result
from chromalex.schema import Record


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


def _with_gaps(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Tabulates languages with rows that lack some of their fields, keeping the counts whole."""
    return pd.DataFrame(rows, columns=list(StudiedLanguage.model_fields)).convert_dtypes()


class NamingStudyResult(Result):
    """These are the 2017 paper's analyses, recomputed beside its printed values."""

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

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = super().tables()
        others = [row.model_dump() for row in self.eleven if row.id != self.french.id]
        published = {"name": "French, as published", "k": 11, **self.published_french}
        tables["french"] = _with_gaps([published, self.french.model_dump(), *others])
        tables["table2_with_mean"] = _with_gaps(
            [row.model_dump() for row in (*self.table2, self.table2_mean)]
        )
        lab = pd.DataFrame([chip.lab for chip in self.chips], columns=list("Lab"))
        tables["chips"] = chip_places().assign(**lab, hex=[chip.hex for chip in self.chips])
        tables["figure8"] = pd.DataFrame(
            {"id": curve.id, "name": curve.name, "shift": shift, "w": w}
            for curve in self.figure8
            for shift, w in sorted(zip(curve.shifts, curve.w, strict=True))
        )
        for name in ("figure3", "figure4", "figure5", "figure6", "figure7", "figure9"):
            panels = {
                panel.name: chip_places().assign(category=panel.by_chip()) for panel in getattr(self, name)
            }
            tables[name] = pd.concat(panels, names=["panel"]).reset_index("panel").reset_index(drop=True)
        return tables

    def headlines(self) -> list[str]:
        six, french, trend = self.table2_mean, self.french, self.trends[0]
        return [
            f"ARI with the solution: {six.ari:.2f} for {len(self.table2)} WCS languages with six terms, "
            f"{french.ari:.2f} for {french.name} with {french.k}",
            f"Page's test for a rise with k in closer random clusterings: p = {trend.p:.2g}",
        ]
