"""A sweep's result: each comparison of an optimum with a language, and their means."""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations
from typing import Any

import pandas as pd
from pydantic import Field

from chromalex.checker import COLOR_SPACES
from chromalex.color.colorimetry import ColorSpace
from chromalex.figures import text
from chromalex.figures.text import count
from chromalex.naming.language import Language
from chromalex.partitions.indices import INDICES
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.sweeps.cells import Cell, Grid, NamedPalette, Solved
from chromalex.tables import frame

_PALETTES = {"chips": "WCS chips", "wcs-table": "WCS table", "munsell": "Real Munsell colors"}


class SweepIndices(Record):
    """The indices of an optimum against a language, or their means, are null with nothing to compare."""

    ari: float | None = None
    sj: float | None = None
    nmi: float | None = None
    vi: float | None = None
    jaccard: float | None = None
    fm: float | None = None


class _Assumptions(Record):
    palette: str
    color_space: ColorSpace
    similarity_scale: float
    s_weight: float


class SweepAssumptions(SweepIndices, _Assumptions):
    comparisons: int = 0


class SweepCell(SweepAssumptions):
    k: int
    categories_used: int
    chains_agreeing: int
    """How many of the search's four independent chains reached this W."""
    w: float
    s: float
    d: float
    nearest: str | None
    """The id of the compared language with the highest ARI."""
    nearest_name: str | None
    nearest_on_chips: bool = True
    """Whether that language names the chips, and so can be set beside `labels`."""
    labels: list[int]
    """Of the 330 chips. On another palette, a chip has the label of the color nearest to it."""
    colors: list[str]


class SweepComparison(SweepIndices, _Assumptions):
    k: int
    language: str
    name: str
    terms: int
    chips: int


class SweepMean(SweepIndices):
    """One square of the heat map of two axes: the mean over all the others."""

    row_axis: str
    row: str | int | float
    column_axis: str
    column: str | int | float
    comparisons: int


class SweepAxis(Record):
    name: str
    values: list[str | int | float]
    labels: list[str]


class SweepPalette(Record):
    palette: str
    name: str


class SweepResult(Result):
    """These are the optima over a grid of assumptions, and their likeness to languages."""

    comparisons: list[SweepComparison]
    """The tidy table: a row for each cell and language."""
    cells: list[SweepCell]
    assumptions: list[SweepAssumptions]
    """Means over k and languages, by ARI, the most like the languages first."""
    axes: list[SweepAxis]
    """Those with more than one value, and the languages."""
    means: list[SweepMean]
    palettes: list[SweepPalette] = Field(default_factory=list)
    """The name of each palette that has one, as uploaded colors do."""

    def palette_names(self) -> dict[str, str]:
        """What people call each palette, by its key."""
        return _PALETTES | {each.palette: each.name for each in self.palettes}

    def headlines(self) -> list[str]:
        cells, comparisons = count(len(self.cells), "cell"), count(len(self.comparisons), "comparison")
        return [f"{cells}, and {comparisons} with languages"] + [
            f"most like them, with a mean ARI of {best.ari:.3f}: weight of S {best.s_weight:g}, "
            f"similarity scale {best.similarity_scale:g}, {COLOR_SPACES[best.color_space]}, "
            + self.palette_names().get(best.palette, best.palette)
            for best in self.assumptions[:1]
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            name: frame(
                row.model_dump(exclude={"labels", "colors", "nearest_on_chips"})
                for row in getattr(self, name)
            )
            for name in ("comparisons", "cells", "assumptions", "means")
        }
        for table in tables.values():
            if self.palettes and "palette" in table:
                table.insert(1, "palette_name", table["palette"].replace(self.palette_names()))
        return tables


def summarize(grid: Grid, solved: list[Solved]) -> SweepResult:
    """Sets each cell's optimum beside its languages, and averages their indices over the grid's axes."""
    # As categories, an axis's values keep the order in which they were given.
    reached = grid.cells[: len(solved)]
    cells = pd.DataFrame(reached).astype(
        {name: pd.CategoricalDtype(pd.Index(values)) for name, values in grid.axes.items()}
    )
    languages = frame(
        {"language": each.id, "name": each.name, "terms": each.k, "chips": each.named.sum()}
        for each in grid.languages
    )
    languages["language"] = pd.Categorical(languages["language"], languages["language"].unique())
    rows = [
        (number, position, *indices)
        for number, (cell, each) in enumerate(zip(reached, solved, strict=True))
        for position, indices in zip(grid.matching[cell.k], each["indices"], strict=True)
    ]
    table = pd.DataFrame(rows, columns=["cell", "position", *INDICES]).astype(dict.fromkeys(INDICES, float))
    table = table.join(cells, on="cell").join(languages, on="position")

    defined = table.dropna()
    nearest = defined.loc[defined.groupby("cell")["ari"].idxmax()].set_index("cell")
    cells = cells.join(pd.DataFrame(solved).drop(columns="indices")).join(_means(defined, "cell"))
    cells = cells.assign(nearest=nearest["language"], nearest_name=nearest["name"]).fillna({"comparisons": 0})
    elsewhere = [each.id for each in grid.languages if not each.on_chips]
    cells["nearest_on_chips"] = ~cells["nearest"].isin(elsewhere)
    assumptions = _means(defined, *_Assumptions.model_fields).sort_values(
        "ari", ascending=False, kind="stable"
    )
    axes = [*_varied_axes(grid), _language_axis(grid.languages, sorted(table["position"].unique()))]
    means = [
        {"row_axis": row.name, "column_axis": column.name, **mean}
        for row, column in combinations(axes, 2)
        for mean in _records(_means(defined, row.name, column.name).reset_index(names=["row", "column"]))
    ]
    return SweepResult.model_validate(
        {
            "comparisons": _records(table.drop(columns=["cell", "position"])),
            "cells": _records(cells),
            "assumptions": _records(assumptions.reset_index()),
            "axes": axes,
            "means": means,
            "palettes": [
                {"palette": key, "name": each.name}
                for key, each in grid.palettes.items()
                if isinstance(each, NamedPalette)
            ],
        }
    )


def summarize_part(grid: Grid, solved: list[Solved]) -> SweepResult | None:
    """Gives an unfinished sweep's cells, with only those means that no missing cell would have changed."""
    if not solved:
        return None
    result = summarize(grid, solved)
    missing = pd.DataFrame(
        [
            (*cell, grid.languages[position].id)
            for cell in grid.cells[len(solved) :]
            for position in grid.matching[cell.k]
        ],
        columns=[*Cell._fields, "language"],
    )
    unfinished = {
        (row.name, column.name): set(zip(missing[row.name], missing[column.name], strict=True))
        for row, column in combinations(result.axes, 2)
    }
    means = [
        mean
        for mean in result.means
        if (mean.row, mean.column) not in unfinished[mean.row_axis, mean.column_axis]
    ]
    return result.model_copy(update={"assumptions": [], "means": means})


def _means(comparisons: pd.DataFrame, *by: str) -> pd.DataFrame:
    groups = comparisons.groupby(list(by), observed=True)
    return groups[list(INDICES)].mean().assign(comparisons=groups.size())


def _records(table: pd.DataFrame) -> list[dict[Hashable, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _varied_axes(grid: Grid) -> list[SweepAxis]:
    varied = {name: values for name, values in reversed(grid.axes.items()) if len(values) > 1}
    return [
        SweepAxis(
            name=name, values=values, labels=values if isinstance(values[0], str) else text.told_apart(values)
        )
        for name, values in (varied or {"k": grid.axes["k"]}).items()
    ]


def _language_axis(languages: list[Language], compared: list[int]) -> SweepAxis:
    repeats, shown = Counter(each.name for each in languages), [languages[position] for position in compared]
    labels = [each.name if repeats[each.name] == 1 else f"{each.name} ({each.id})" for each in shown]
    return SweepAxis(name="language", values=[each.id for each in shown], labels=labels)
