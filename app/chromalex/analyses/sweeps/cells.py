"""Solves a sweep's cells in chunks, and keeps each finished chunk as a checkpoint."""

from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import TypedDict

import numpy as np

from chromalex.analyses.partitions.description import describe_categories, lightest_first
from chromalex.analyses.partitions.problem import Variant
from chromalex.analyses.sweeps.grid import Cell, SweepInputs, Yardsticks
from chromalex.analyses.work import Work
from chromalex.arrays import Floats, Ints
from chromalex.color.chips import CHIP_COUNT, chips
from chromalex.partitions.indices import INDICES, compare
from chromalex.partitions.methods import CHAINS, plan_starts
from chromalex.partitions.objective import Objective
from chromalex.partitions.search import default_descents, search
from chromalex.partitions.summary import nearest

# On the chips. A search costs more with the square of the points.
_CELLS_IN_A_CHUNK = 5


class Solved(TypedDict):
    """Plain JSON, so that a cell read back from a checkpoint equals one just solved."""

    w: float
    s: float
    d: float
    categories_used: int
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
    seed: int


def solve_cells(cells: list[Cell], inputs: SweepInputs, seed: int, work: Work) -> list[Solved]:
    chunks = _plan(cells, inputs, seed)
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


def _plan(cells: list[Cell], inputs: SweepInputs, seed: int) -> list[_Chunk]:
    chunks = []
    for (palette, group), lab in zip(groupby(cells, lambda cell: cell.palette), inputs.palettes, strict=True):
        members = list(group)
        size = int(np.clip(_CELLS_IN_A_CHUNK * (CHIP_COUNT / len(lab)) ** 2, 1, _CELLS_IN_A_CHUNK))
        chunks += [
            _Chunk(f"{palette} {first}+{size}", members[first : first + size], lab, inputs.languages, seed)
            for first in range(0, len(members), size)
        ]
    return chunks


def _solve_chunk(chunk: _Chunk) -> list[Solved]:
    # On another palette, a chip is in the category of the color nearest to it.
    stand_ins = nearest(chips().lab, chunk.lab)
    solved = []
    for cell in chunk.cells:
        variant = Variant(
            s_weight=cell.s_weight, similarity_scale=cell.similarity_scale, color_space=cell.color_space
        )
        objective = variant.objective(chunk.lab)
        labels = lightest_first(chunk.lab, _optimize(objective, cell.k, chunk.seed))
        categories = describe_categories(chunk.lab, labels)
        indices = compare(labels[stand_ins], chunk.languages.labels[chunk.languages.matching(cell.k)])
        by_language = np.stack([indices[name] for name in INDICES], axis=1).tolist()
        w, s, d = objective.score(labels)
        solved.append(
            Solved(
                w=w,
                s=s,
                d=d,
                categories_used=len(categories),
                labels=labels[stand_ins].tolist(),
                colors=[category.hex for category in categories],
                indices=[[None if np.isnan(value) else value for value in row] for row in by_language],
            )
        )
    return solved


def _optimize(objective: Objective, k: int, seed: int) -> Ints:
    """The very search that the job `optimize` runs, without the cost of its trace and runners-up."""
    bests: list[tuple[float, Ints]] = []
    for stretch, starts in enumerate(plan_starts("search", default_descents(k), len(objective.points), k)):
        resume = bests[-CHAINS][1] if stretch >= CHAINS else None
        finds = search(objective, k, np.random.default_rng((seed, stretch)), starts, resume)
        bests.append((finds.merit.max(), finds.labels[finds.merit.argmax()].copy()))
    return max(bests, key=lambda best: best[0])[1]
