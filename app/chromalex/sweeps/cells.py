"""Solves a sweep's cells in chunks, and keeps each finished chunk as a checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, product
from statistics import fmean
from typing import Any, NamedTuple, TypedDict

import numpy as np

from chromalex.arrays import Ints
from chromalex.color.chips import CHIP_COUNT
from chromalex.color.colorimetry import ColorSpace
from chromalex.color.palette import Palette
from chromalex.naming.language import Language
from chromalex.partitions.indices import INDICES, compare
from chromalex.partitions.optimization import optimize
from chromalex.partitions.problem import WCS, Variant
from chromalex.partitions.results import OptimizeResult
from chromalex.partitions.search import default_descents
from chromalex.partitions.summary import nearest
from chromalex.running import using
from chromalex.work import Work

# On the chips. A search costs more with the square of the points.
_CELLS_IN_A_CHUNK = 5
_QUICKER = 3


class Cell(NamedTuple):
    palette: str
    color_space: ColorSpace
    similarity_scale: float
    s_weight: float
    k: int


class NamedPalette(Palette):
    """This palette has a name for people, where its key in the grid is an id."""

    def __init__(self, palette: Palette, name: str) -> None:
        super().__init__(palette.lab, palette.grid, white=palette.white, weights=palette.weights)
        self.name = name


@dataclass(frozen=True)
class Grid:
    axes: dict[str, list[Any]]  # in the order of a cell's fields
    palettes: dict[str, Palette]
    languages: list[Language]
    matching: dict[int, list[int]]  # for each k, the positions of the languages to compare with

    @cached_property
    def cells(self) -> list[Cell]:
        return [Cell._make(values) for values in product(*self.axes.values())]


class Solved(TypedDict):
    """A solved cell is plain JSON, so that one read back from a checkpoint equals one just solved."""

    w: float
    s: float
    d: float
    categories_used: int
    chains_agreeing: int | None
    labels: list[int]
    colors: list[str]
    # For each matching language, the six indices.
    indices: list[list[float | None]]


class _Maps(NamedTuple):
    """Languages on one palette, one a row."""

    palette: Palette
    labels: Ints


@dataclass(frozen=True)
class _Chunk:
    key: str
    cells: list[Cell]
    palette: Palette
    maps: Mapping[int, list[_Maps]]  # for each k, the matching languages in their order
    seed: int
    thorough: bool


def solve_cells(grid: Grid, seed: int, thorough: bool, work: Work, solved: list[Solved]) -> None:
    """Appends each cell's optimum to `solved`, keeping finished chunks as checkpoints."""
    cells, chunks = grid.cells, _plan(grid, seed, thorough)
    saved = {chunk.key for chunk in chunks if chunk.key in work.checkpoints}
    fresh = work.map(_solve_chunk, [chunk for chunk in chunks if chunk.key not in saved])
    mean_ari: list[float | None] = []
    for chunk in chunks:
        if chunk.key in saved:
            solved += work.checkpoints[chunk.key]
        else:
            work.checkpoints[chunk.key] = outcome = next(fresh)
            solved += outcome
        mean_ari += map(_mean_ari, solved[len(mean_ari) :])
        ks = [cell.k for cell in cells[: len(solved)]]
        work.report(len(solved) / len(cells), cells=len(cells), k=ks, ari=mean_ari.copy())


def _mean_ari(solved: Solved) -> float | None:
    values = [ari for indices in solved["indices"] if (ari := indices[INDICES.index("ari")]) is not None]
    return round(fmean(values), 4) if values else None


def _by_palette(languages: list[Language]) -> list[_Maps]:
    return [
        _Maps(palette, np.array([each.labels for each in run], dtype=np.int16))
        for palette, run in groupby(languages, lambda language: language.palette)
    ]


def _plan(grid: Grid, seed: int, thorough: bool) -> list[_Chunk]:
    maps = {
        k: _by_palette([grid.languages[at] for at in positions]) for k, positions in grid.matching.items()
    }
    chunks = []
    for name, group in groupby(grid.cells, lambda cell: cell.palette):
        members, palette = list(group), grid.palettes[name]
        size = int(np.clip(_CELLS_IN_A_CHUNK * (CHIP_COUNT / len(palette)) ** 2, 1, _CELLS_IN_A_CHUNK))
        for first in range(0, len(members), size):
            cells = members[first : first + size]
            needed = {cell.k: maps[cell.k] for cell in cells}
            chunks.append(_Chunk(f"{name} {first}+{size}", cells, palette, needed, seed, thorough))
    return chunks


def _solve_chunk(chunk: _Chunk) -> list[Solved]:
    @cache
    def stand_ins(palette: Palette) -> Ints:
        """A color is in the category of the partitioned color that is nearest to it."""
        return nearest(palette.under(chunk.palette.white).lab, chunk.palette.lab)

    solved = []
    for cell in chunk.cells:
        found, by_language = _optimize(cell, chunk), []
        labels = np.array(found.labels)
        for maps in chunk.maps[cell.k]:
            indices = compare(labels[stand_ins(maps.palette)], maps.labels)
            by_language += np.stack([indices[name] for name in INDICES], axis=1).tolist()
        solved.append(
            Solved(
                w=found.w,
                s=found.s,
                d=found.d,
                categories_used=found.categories_used,
                chains_agreeing=found.chains_agreeing,
                labels=labels[stand_ins(WCS)].tolist(),
                colors=[category.hex for category in found.categories],
                indices=[[None if np.isnan(value) else value for value in row] for row in by_language],
            )
        )
    return solved


def _optimize(cell: Cell, chunk: _Chunk) -> OptimizeResult:
    variant = Variant(
        s_weight=cell.s_weight, similarity_scale=cell.similarity_scale, color_space=cell.color_space
    )
    starts = default_descents(cell.k) // (1 if chunk.thorough else _QUICKER)
    with using(Work()):
        return optimize(
            chunk.palette, k=cell.k, variant=variant, seed=chunk.seed, starts=starts, persist=True
        )
