"""The job `sweep`: the optimum for each cell of a grid of assumptions, set against real languages."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.color.colorimetry import ColorSpace
from chromalex.legacy import Analysis
from chromalex.partitions.indices import INDICES
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.sweeps.cells import Solved, solve_cells
from chromalex.sweeps.grid import Cell, SweepInputs, SweepRequest, Yardsticks, load_inputs
from chromalex.work import Work


class SweepIndices(Record):
    """Of the optimum against a language, or their means. Null where there is nothing to compare."""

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


class SweepResult(Result):
    comparisons: list[SweepComparison]
    """The tidy table: a row for each cell and language."""
    cells: list[SweepCell]
    assumptions: list[SweepAssumptions]
    """Means over k and languages, by ARI, the most like the languages first."""
    axes: list[SweepAxis]
    """Those with more than one value, and the languages."""
    means: list[SweepMean]

    def tables(self) -> dict[str, Table]:
        return {
            name: [row.model_dump(exclude={"labels", "colors"}) for row in getattr(self, name)]
            for name in ("comparisons", "cells", "assumptions", "means")
        }


def _run(request: SweepRequest, inputs: SweepInputs, work: Work) -> SweepResult:
    cells, languages, axes = request.cells(), inputs.languages, request.axes()
    solved = solve_cells(cells, inputs, request, work)
    # Each comparison's cell, language and indices.
    matches = [languages.matching(cell.k) for cell in cells]
    cell_of = np.repeat(np.arange(len(cells)), [len(match) for match in matches])
    language_of = np.concatenate(matches)
    values = np.array([row for each in solved for row in each["indices"]], dtype=float)

    places = dict(zip(axes, np.unravel_index(cell_of, [len(axis) for axis in axes.values()]), strict=True))
    compared, places["language"] = np.unique(language_of, return_inverse=True)
    shown = _shown_axes(axes, languages, compared)
    cell_means = dict(_means(cell_of, values))
    # k is the last axis, so the cells that share their other assumptions are consecutive.
    assumptions = [
        SweepAssumptions(
            **dict(zip(_Assumptions.model_fields, cells[group * len(axes["k"])], strict=False)), **mean
        )
        for group, mean in _means(cell_of // len(axes["k"]), values)
    ]
    return SweepResult(
        comparisons=list(_comparisons(cells, solved, languages)),
        cells=[
            _cell(cell, solved[index], cell_means.get(index, {}), languages)
            for index, cell in enumerate(cells)
        ],
        assumptions=sorted(assumptions, key=lambda row: np.inf if row.ari is None else -row.ari),
        axes=shown,
        means=[
            mean
            for rows, columns in combinations(shown, 2)
            for mean in _heat_map(rows, columns, places, values)
        ],
    )


def _means(group: Ints, values: Floats) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each group that has comparisons, with their number and their mean indices."""
    defined = ~np.isnan(values).any(axis=1)
    counts = np.bincount(group[defined])
    totals = np.stack([np.bincount(group[defined], column) for column in values[defined].T], axis=1)
    for index in np.flatnonzero(counts).tolist():
        means = (totals[index] / counts[index]).tolist()
        yield index, {"comparisons": int(counts[index]), **dict(zip(INDICES, means, strict=True))}


def _comparisons(cells: list[Cell], solved: list[Solved], languages: Yardsticks) -> Iterator[SweepComparison]:
    named = (languages.labels >= 0).sum(axis=1)
    about = [
        {"language": identity, "name": name, "terms": terms, "chips": chips}
        for identity, name, terms, chips in zip(
            languages.ids, languages.names, languages.terms.tolist(), named.tolist(), strict=True
        )
    ]
    for cell, each in zip(cells, solved, strict=True):
        for language, indices in zip(languages.matching(cell.k), each["indices"], strict=True):
            yield SweepComparison.model_validate(
                cell._asdict() | about[language] | dict(zip(INDICES, indices, strict=True))
            )


def _cell(cell: Cell, solved: Solved, mean: dict[str, Any], languages: Yardsticks) -> SweepCell:
    ari = np.array([indices[INDICES.index("ari")] for indices in solved["indices"]], dtype=float)
    nearest = languages.matching(cell.k)[np.nanargmax(ari)] if mean else None
    return SweepCell.model_validate(
        cell._asdict()
        | {name: value for name, value in solved.items() if name != "indices"}
        | mean
        | {
            "nearest": None if nearest is None else languages.ids[nearest],
            "nearest_name": None if nearest is None else languages.names[nearest],
        }
    )


def _shown_axes(
    axes: dict[str, list[str | int | float]], languages: Yardsticks, compared: Ints
) -> list[SweepAxis]:
    varied = [name for name in reversed(axes) if len(axes[name]) > 1] or ["k"]
    shown = [
        SweepAxis(
            name=name, values=axes[name], labels=[str(value).removesuffix(".0") for value in axes[name]]
        )
        for name in varied
    ]
    repeats = Counter(languages.names)
    labels = [
        name if repeats[name] == 1 else f"{name} ({identity})"
        for name, identity in zip(languages.names, languages.ids, strict=True)
    ]
    by_language = SweepAxis(
        name="language", values=[languages.ids[i] for i in compared], labels=[labels[i] for i in compared]
    )
    return [*shown, by_language]


def _heat_map(
    rows: SweepAxis, columns: SweepAxis, places: Mapping[str, Ints], values: Floats
) -> Iterator[SweepMean]:
    width = len(columns.values)
    for square, mean in _means(places[rows.name] * width + places[columns.name], values):
        row, column = rows.values[square // width], columns.values[square % width]
        yield SweepMean(row_axis=rows.name, row=row, column_axis=columns.name, column=column, **mean)


SWEEP = Analysis(
    kind="sweep",
    summary="Find the optimum under each combination of W's assumptions, and compare it with real languages",
    request=SweepRequest,
    result=SweepResult,
    load=load_inputs,
    run=_run,
)
