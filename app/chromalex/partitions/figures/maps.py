"""Partitions on the Munsell grid, or in CIELAB where the colors are not the chips."""

import math
from typing import Annotated, Literal

from pydantic import Field

from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError
from chromalex.figures import Axis, Chart, Key, dots, figure, munsell_grid, panels, plot, text
from chromalex.partitions.chip_table import ChipsResult
from chromalex.partitions.description import PalettePoint
from chromalex.partitions.figures.live import SearchProgress
from chromalex.partitions.optimization import OptimizeResult, ScoredPartition
from chromalex.partitions.proofs.certify import CertifyResult
from chromalex.partitions.proofs.optima import BoundedPartition, OptimaResult

Paint = Literal["category", "own"]
Partition = ScoredPartition | BoundedPartition

# Beyond these, a plane shows a sample of the points: more would only cover one another, and slowly.
_MOST_POINTS, _MOST_IN_THUMBNAIL = 5000, 1200
_L, _A, _B = range(3)


def _colors(partition: Partition) -> list[str]:
    return [category.hex for category in partition.categories]


def _grid(labels: list[int], colors: list[str], paint: Paint) -> Chart:
    names = [str(label) for label in range(len(colors))]
    tips = [f"Category {label}" for label in labels]
    return munsell_grid(labels, None if paint == "own" else colors, names, tips=tips, legend=False)


def _plane(
    partition: Partition, points: list[PalettePoint], up: int, paint: Paint, height: int, most: int
) -> Chart:
    """The points with a* across, drawn from the far side to the near one, as they would be seen."""
    sample = list(zip(points, partition.labels, strict=True))[:: math.ceil(len(points) / most)]
    sample.sort(key=lambda pair: pair[0].lab[_L if up == _B else _B])
    colors = _colors(partition)
    cloud = dots(
        [point.lab[_A] for point, _ in sample],
        [point.lab[up] for point, _ in sample],
        color=[point.hex if paint == "own" else colors[label] for point, label in sample],
        r=max(1.5, min(4.5, round(0.33 * height / math.sqrt(len(sample)), 1))),
        outline="#00000040" if len(sample) > 500 else None,
        tips=[
            f"Category {label}\nL*a*b* {', '.join(text.fixed(value, 1) for value in point.lab)}"
            for point, label in sample
        ],
    )
    y = Axis("b*" if up == _B else "L*", grid=False)
    return plot(cloud, x="a*", y=y, aspect=1 if up == _B else None, height=height)


def _map(partition: Partition, points: list[PalettePoint] | None, paint: Paint) -> Chart:
    if points is None:
        return _grid(partition.labels, _colors(partition), paint)
    views = {"From above": _B, "From the side": _L}
    return panels(
        (name, _plane(partition, points, up, paint, 340, _MOST_POINTS)) for name, up in views.items()
    )


def _thumbnail(partition: Partition, points: list[PalettePoint] | None = None) -> Chart:
    if points is None:
        return munsell_grid(partition.labels, _colors(partition), compact=True)
    return _plane(partition, points, _B, "category", 240, _MOST_IN_THUMBNAIL)


@figure(OptimizeResult, name="map")
def best_map(
    result: OptimizeResult, *, rank: Annotated[int, Field(ge=0)] = 0, paint: Paint = "category"
) -> Chart:
    """The partition that the search found.

    `rank` chooses a runner-up, from 1. A category has the color of the chip nearest its centroid, unless
    `paint` is `own`. Colors other than the chips are shown in two planes of CIELAB, at most 5,000 of them.
    """
    if rank > len(result.runners_up):
        raise InputError(
            f"rank: this search has {text.count(len(result.runners_up), 'runner-up', 'runners-up')}."
        )
    return _map(result.runners_up[rank - 1] if rank else result, result.points, paint)


@figure(SearchProgress, name="map", when=lambda progress: len(progress.labels) == CHIP_COUNT)
def live_map(progress: SearchProgress, *, paint: Paint = "category") -> Chart:
    """The best partition of the chips so far."""
    return _grid(progress.labels, progress.colors, paint)


@figure(OptimizeResult, when=lambda result: result.runners_up)
def runners_up(result: OptimizeResult) -> Chart:
    """The best partition, and the next best that differ from it on a tenth of the colors or more."""
    noun = "point" if result.points else "chip"
    charts = [(f"The best: W {text.fixed(result.w)}", _thumbnail(result, result.points))]
    for rank, rival in enumerate(result.runners_up, 1):
        heading = (
            f"Runner-up {rank}: W {text.signed(rival.w - result.w)}, {text.count(rival.moved, noun)} moved"
        )
        charts.append((heading, _thumbnail(rival, result.points)))
    return panels(charts, min_width=240 if result.points else 300)


@figure(CertifyResult, name="map")
def certified_map(result: CertifyResult, *, paint: Paint = "category") -> Chart:
    """The best partition that the proof found."""
    return _map(result, result.points, paint)


@figure(OptimaResult)
def maps(result: OptimaResult) -> Chart:
    """The best partition of the chips for every k."""
    charts = [
        (
            f"k = {each.k}, W = {text.fixed(each.w, 1)}{'' if each.proved else ' (not proved)'}",
            _thumbnail(each),
        )
        for each in result.optima
    ]
    return panels(charts, min_width=260)


@figure(OptimaResult, name="map")
def optimum_map(result: OptimaResult, *, k: int = 7, paint: Paint = "category") -> Chart:
    """The best partition of the chips into at most `k` categories."""
    for optimum in result.optima:
        if optimum.k == k:
            return _map(optimum, None, paint).titled(f"The best partition of the chips, k = {k}")
    raise InputError(f"k: the stored optima are for {result.optima[0].k} to {result.optima[-1].k}.")


@figure(ChipsResult, name="map")
def chip_map(result: ChipsResult, *, gamut: bool = False) -> Chart:
    """The 330 chips of the World Color Survey.

    With `gamut`, dots mark those that sRGB cannot show, whose colors are clipped.
    """
    clipped = [(chip.number - 1, "dot") for chip in result.chips if gamut and not chip.in_gamut]
    key = Key(f"Outside sRGB ({text.count(len(clipped), 'chip')})", shape="circle")
    return munsell_grid(marks=clipped).with_keys(key if clipped else None)
