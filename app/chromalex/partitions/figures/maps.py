"""Partitions on the Munsell grid, or in slices of CIELAB where the colors are not the chips."""

from typing import Annotated, Literal

from pydantic import Field

from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.figures import Chart, Key, Layout, color_map, figure, munsell_grid, panels, text
from chromalex.partitions.chip_table import ChipsResult
from chromalex.partitions.figures.live import SearchProgress
from chromalex.partitions.problem import WCS
from chromalex.partitions.proofs.certify import CertifyResult
from chromalex.partitions.proofs.optima import BoundedPartition, OptimaResult
from chromalex.partitions.results import OptimizeResult, ScoredPartition

_OWN_CHOICE = "The method's own choice"

Paint = Literal["category", "own"]
Partition = ScoredPartition | BoundedPartition


def _colors(partition: Partition) -> list[str]:
    return [category.hex for category in partition.categories]


def _palette(result: OptimizeResult | CertifyResult | SearchProgress) -> Palette:
    if result.points is None:
        return WCS
    return Palette([point.lab for point in result.points], white=result.white)


def _map(
    palette: Palette, labels: list[int], colors: list[str], paint: Paint, layout: Layout = "auto"
) -> Chart:
    names = [str(label) for label in range(len(colors))]
    tips = [f"Category {label}" for label in labels]
    paints = None if paint == "own" else colors
    return color_map(palette, labels, paints, names, tips=tips, layout=layout, legend=palette is not WCS)


def _thumbnail(partition: Partition, palette: Palette = WCS) -> Chart:
    return color_map(palette, partition.labels, _colors(partition), compact=True).about(w=partition.w)


@figure(OptimizeResult, name="map")
def best_map(
    result: OptimizeResult,
    *,
    rank: Annotated[int, Field(ge=0)] = 0,
    own_choice: bool = False,
    paint: Paint = "category",
    layout: Layout = "auto",
) -> Chart:
    """The partition that the search found.

    `rank` chooses a runner-up, from 1, and `own_choice` the one that pam or cec would itself choose. A
    category has the color of the chip nearest its centroid, unless `paint` is `own`. Colors other than the
    chips are shown as lightness `slices` or a hue `strip`, whichever suits them, unless `layout` says which.
    """
    if rank > len(result.runners_up):
        raise InputError(
            f"rank: this search has {text.count(len(result.runners_up), 'runner-up', 'runners-up')}."
        )
    chosen = result.runners_up[rank - 1] if rank else result
    which = f"Runner-up {rank}" if rank else "The best partition found" if result.ranked_by_w else _OWN_CHOICE
    if own_choice:
        if rank or not result.own_choice:
            raise InputError("own_choice: it is for a search by pam or cec that has one, and takes no rank.")
        chosen, which = result.own_choice, _OWN_CHOICE
    chart = _map(_palette(result), chosen.labels, _colors(chosen), paint, layout)
    return chart.about(w=chosen.w).titled(
        f"{which}, with {text.count(len(chosen.categories), 'category', 'categories')}"
    )


@figure(SearchProgress, name="map", when=lambda progress: len(progress.labels) == len(_palette(progress)))
def live_map(progress: SearchProgress, *, paint: Paint = "category", layout: Layout = "auto") -> Chart:
    """The best partition so far."""
    return _map(_palette(progress), progress.labels, progress.colors, paint, layout)


@figure(OptimizeResult, when=lambda result: result.runners_up)
def runners_up(result: OptimizeResult) -> Chart:
    """The best partition, and the next best that differ from it on a tenth of the colors or more."""
    noun, palette = "color" if result.points else "chip", _palette(result)
    digits = result.decimals(2)
    leader = "The best" if result.ranked_by_w else _OWN_CHOICE
    charts = [(f"{leader}: W {text.fixed(result.w, digits)}", _thumbnail(result, palette))]
    for rank, rival in enumerate(result.runners_up, 1):
        change, moved = text.signed(rival.w - result.w, digits), text.count(rival.moved, noun)
        heading = f"Runner-up {rank}: W {change}, {moved} moved"
        charts.append((heading, _thumbnail(rival, palette)))
    return panels(charts, min_width=300)


@figure(CertifyResult, name="map")
def certified_map(result: CertifyResult, *, paint: Paint = "category", layout: Layout = "auto") -> Chart:
    """The best partition that the proof found."""
    return _map(_palette(result), result.labels, _colors(result), paint, layout)


@figure(OptimaResult)
def maps(result: OptimaResult) -> Chart:
    """The best partition of the chips for every k."""
    charts = [
        (
            f"k = {each.k}, W = {text.fixed(each.w, 1)}{'' if each.proved else ' (not proved)'}",
            _thumbnail(each).about(k=each.k),
        )
        for each in result.optima
    ]
    return panels(charts, min_width=260)


@figure(OptimaResult, name="map")
def optimum_map(result: OptimaResult, *, k: int = 7, paint: Paint = "category") -> Chart:
    """The best partition of the chips into at most `k` categories."""
    for optimum in result.optima:
        if optimum.k == k:
            return _map(WCS, optimum.labels, _colors(optimum), paint).titled(
                f"The best partition of the chips, k = {k}"
            )
    raise InputError(f"k: the stored optima are for {result.optima[0].k} to {result.optima[-1].k}.")


@figure(ChipsResult, name="map")
def chip_map(result: ChipsResult, *, gamut: bool = False) -> Chart:
    """The 330 chips of the World Color Survey.

    With `gamut`, dots mark those that sRGB cannot show, whose colors are clipped.
    """
    clipped = [(chip.number - 1, "dot") for chip in result.chips if gamut and not chip.in_gamut]
    about = {"outside_srgb": [not chip.in_gamut for chip in result.chips] if gamut else None}
    key = Key(f"Outside sRGB ({text.count(len(clipped), 'chip')})", shape="circle")
    return munsell_grid(marks=clipped, about=about).with_keys(key if clipped else None)
