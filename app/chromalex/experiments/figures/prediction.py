"""The memory bias that categories predict, and its check against measured bias."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from chromalex.color.chips import HUE_COLUMNS, chips
from chromalex.experiments.prediction.check import PredictionCheckResult
from chromalex.experiments.prediction.predict import ChipBias, PredictResult
from chromalex.figures import (
    DASHED,
    DASHES,
    DOTTED,
    MUTED,
    SERIES,
    Axis,
    Chart,
    HueStrip,
    Key,
    Mark,
    chip_center,
    dots,
    figure,
    ink_on,
    line,
    munsell_grid,
    plot,
    rule_x,
    rule_y,
    segments,
    text,
)  # fmt: skip

# Rows are about this far apart in lightness, so with no zoom an arrow ends on the row that is remembered.
_DELTA_E_PER_CHIP = 10
_PARTS = ("hue", "lightness", "chroma")


def _tip(chip: ChipBias) -> str:
    parts = [f"{part} {text.signed(size, 1)}" for part in _PARTS if (size := getattr(chip, part)) is not None]
    return f"{chip.term or 'unnamed'}\nbias {text.fixed(chip.bias, 1)} ΔE: {', '.join(parts)}"


@figure(PredictResult)
def arrows(
    result: PredictResult,
    width: int,
    *,
    zoom: Annotated[float, Field(gt=0, le=20)] = 1,
    fill: Literal["categories", "chips"] = "categories",
) -> Chart:
    """The predicted shift in memory of each chip, in hue (across) and lightness (up).

    `zoom` lengthens the arrows. `fill` paints each chip in its category's color, or in its own.
    """
    colors = [each.hex for each in result.categories] if fill == "categories" else None
    reach, ends, inks = zoom / _DELTA_E_PER_CHIP, [], []
    for index, (chip, label) in enumerate(zip(result.chips, result.labels, strict=True)):
        if label is not None:
            x, y = chip_center(index)
            ends.append((x, y, x + (chip.hue or 0) * reach, y - chip.lightness * reach))
            inks.append(ink_on(colors[label] if colors else chips().hex[index]))

    def overlay(size: float) -> Mark:
        return segments(*zip(*ends, strict=True), color=inks, width=min(1.4, max(0.6, size / 15)), arrow=True)

    names, tips = [each.term for each in result.categories], [_tip(chip) for chip in result.chips]
    # Names on the grid would collide with the arrows.
    grid = munsell_grid(result.labels, colors, names, tips=tips, overlay=overlay, tags=False)
    scale = f"{_DELTA_E_PER_CHIP} ΔE"
    if result.provenance:
        scale += f", predicted at σm = {text.number(result.provenance.request['memory_sd'])} ΔE"
    # The grid's margins take 16 pixels, and the neutral chips with their gap a chip and a half.
    key = Key(scale, shape="arrow", length=zoom * (width - 16) / (HUE_COLUMNS + 1.5))
    return grid.with_keys(key).titled(f"Predicted memory bias: {result.language.name}")


@figure(PredictResult, name="row")
def row_bias(result: PredictResult, *, row: Literal["B", "C", "D", "E", "F", "G", "H", "I"] = "E") -> Chart:
    """The predicted bias in hue, lightness and chroma along one row of the grid."""
    members = [chip for chip in result.chips if chip.row == row and chip.column]
    members.sort(key=lambda chip: chip.column)
    x, hues = [chip.column for chip in members], [chip.munsell.split()[0] for chip in members]
    changes = [after.column - 0.5 for before, after in pairwise(members) if before.term != after.term]

    def curve(index: int, part: str) -> Mark:
        y = [None if chip.term is None else getattr(chip, part) for chip in members]
        weight = 1.5 if index else 2.25
        return line(x, y, color=SERIES[index], dash=DASHES[index], width=weight, label=part.capitalize())

    return plot(
        rule_y(0),
        rule_x(changes, color="#aaaaaa", dash=DOTTED, label="Change of term") if changes else None,
        [curve(*each) for each in enumerate(_PARTS)],
        x=Axis("Munsell hue", strip=HueStrip(x, [chips().hex[chip.chip - 1] for chip in members], hues)),
        y="Predicted bias (ΔE)",
    ).titled(f"Predicted bias along row {row}: {result.language.name}")


@figure(PredictionCheckResult)
def bias(result: PredictionCheckResult) -> Chart:
    """The predicted bias beside that measured by Cibelli et al. (2016), with its standard errors."""
    hues = result.table("hues").to_dict("list")
    x = hues["position"]
    return plot(
        rule_y(0),
        line(x, hues["baseline"], color=MUTED, dash=DASHED, label="Straight line"),
        line(x, hues["predicted"], color=SERIES[1], label="Predicted"),
        dots(x, hues["observed"], error=hues["se"], label="Measured"),
        x=Axis("Munsell hue", strip=HueStrip(x, hues["hex"], hues["hue"])),
        y="Bias toward purple (ΔE)",
    )


@figure(PredictionCheckResult)
def uncertainty(result: PredictionCheckResult) -> Chart:
    """The correlation of predicted with measured bias at each memory SD, with a dot at the one assumed."""
    points = result.table("by_uncertainty")
    assumed = result.provenance and result.provenance.request["memory_sd"]
    return plot(
        rule_y(0),
        rule_y(result.baseline_correlation, dash=DASHED, label="Straight line"),
        line(points["memory_sd"], points["correlation"], color=SERIES[1], label="Predicted"),
        dots([assumed], [result.correlation], color=SERIES[1], r=4.5),
        x="Memory SD (ΔE)",
        y=Axis("Correlation with measured bias", (-0.5, 1)),
    )
