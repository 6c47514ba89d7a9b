"""Solves a sweep's cells in chunks, and keeps each finished chunk as a checkpoint."""

from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import TypedDict

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.chips import CHIP_COUNT, chips
from chromalex.partitions.indices import INDICES, compare
from chromalex.partitions.optimization import OPTIMIZE, OptimizeRequest, OptimizeResult
from chromalex.partitions.problem import Palette
from chromalex.partitions.search import default_descents
from chromalex.partitions.summary import nearest
from chromalex.sweeps.grid import Cell, SweepInputs, SweepRequest, Yardsticks
from chromalex.work import Work

# On the chips. A search costs more with the square of the points.
_CELLS_IN_A_CHUNK = 5
_QUICKER = 3


class Solved(TypedDict):
    """Plain JSON, so that a cell read back from a checkpoint equals one just solved."""

    w: float
    s: float
    d: float
    categories_used: int
    chains_agreeing: int | None
    labels: list[int]
    colors: list[str]
    # For each matching language, the six indices.
    indices: list[list[float | None]]


@dataclass(frozen=True)
class _Chunk:
    key: str
    cells: list[Cell]
    lab: Floats
    languages: Yardsticks
    request: SweepRequest


def solve_cells(cells: list[Cell], inputs: SweepInputs, request: SweepRequest, work: Work) -> list[Solved]:
    chunks = _plan(cells, inputs, request)
    saved = {chunk.key for chunk in chunks if chunk.key in work.checkpoints}
    fresh = work.map(_solve_chunk, [chunk for chunk in chunks if chunk.key not in saved])
    solved: list[Solved] = []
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
    return solved


def _mean_ari(solved: Solved) -> float | None:
    values = [ari for indices in solved["indices"] if (ari := indices[INDICES.index("ari")]) is not None]
    return round(fmean(values), 4) if values else None


def _plan(cells: list[Cell], inputs: SweepInputs, request: SweepRequest) -> list[_Chunk]:
    chunks = []
    for (palette, group), lab in zip(groupby(cells, lambda cell: cell.palette), inputs.palettes, strict=True):
        members = list(group)
        size = int(np.clip(_CELLS_IN_A_CHUNK * (CHIP_COUNT / len(lab)) ** 2, 1, _CELLS_IN_A_CHUNK))
        chunks += [
            _Chunk(f"{palette} {first}+{size}", members[first : first + size], lab, inputs.languages, request)
            for first in range(0, len(members), size)
        ]
    return chunks


def _solve_chunk(chunk: _Chunk) -> list[Solved]:
    # On another palette, a chip is in the category of the color nearest to it.
    stand_ins = nearest(chips().lab, chunk.lab)
    solved = []
    for cell in chunk.cells:
        found = _optimize(cell, chunk)
        labels = np.array(found.labels)[stand_ins]
        indices = compare(labels, chunk.languages.labels[chunk.languages.matching(cell.k)])
        by_language = np.stack([indices[name] for name in INDICES], axis=1).tolist()
        solved.append(
            Solved(
                w=found.w,
                s=found.s,
                d=found.d,
                categories_used=found.categories_used,
                chains_agreeing=found.chains_agreeing,
                labels=labels.tolist(),
                colors=[category.hex for category in found.categories],
                indices=[[None if np.isnan(value) else value for value in row] for row in by_language],
            )
        )
    return solved


def _optimize(cell: Cell, chunk: _Chunk) -> OptimizeResult:
    request = OptimizeRequest(
        k=cell.k,
        s_weight=cell.s_weight,
        similarity_scale=cell.similarity_scale,
        color_space=cell.color_space,
        seed=chunk.request.seed,
        starts=default_descents(cell.k) // (1 if chunk.request.thorough else _QUICKER),
        persist=True,
    )
    # Called the chips whatever they are, so that the result does not list the points.
    palette = Palette(chunk.lab, request.objective(chunk.lab), is_chips=True)
    return OPTIMIZE.run(request, palette, Work())
