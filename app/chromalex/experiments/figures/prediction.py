"""The memory bias that categories predict, and its check against measured bias."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.arrays import Floats
from chromalex.color.chips import HUE_COLUMNS, chips
from chromalex.color.distinct import distinct_colors
from chromalex.experiments.prediction.check import PredictionCheckResult
from chromalex.experiments.prediction.predict import ChipBias, PredictResult
from chromalex.figures import (
    DASHED,
    DASHES,
    DOTTED,
    MUTED,
    SERIES,
    WHITE,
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
    panels,
    plot,
    rule_x,
    rule_y,
    segments,
    text,
)  # fmt: skip
from chromalex.figures.records import About
from chromalex.figures.sheets import sheets
from chromalex.naming.maps import PaletteColors

# Rows are about this far apart in lightness, so with no zoom an arrow ends on the row that is remembered.
_DELTA_E_PER_CHIP = 10
_MOST_ARROWS, _MOST_KEYS, _HUE_BIN = 50, 60, 10
_PARTS = ("hue", "lightness", "chroma")


def _tip(chip: ChipBias) -> str:
    parts = [f"{part} {text.signed(size, 1)}" for part in _PARTS if (size := getattr(chip, part)) is not None]
    return f"{chip.term or 'unnamed'}\nbias {text.fixed(chip.bias, 1)} ΔE: {', '.join(parts)}"


def _legend(result: PredictResult) -> tuple[list[str], tuple[str, ...]]:
    """Each category's name and color. Terms that stand for the same word are numbered."""
    words = [each.term for each in result.categories]
    names = [
        word if words.count(word) == 1 else f"{word} ({words[: at + 1].count(word)})"
        for at, word in enumerate(words)
    ]
    return names, distinct_colors([each.hex for each in result.categories])


def _shifts(rows: Sequence[ChipBias], parts: Sequence[str]) -> About:
    """The biases that arrows stand for, whatever their zoom. An unnamed color has no arrow."""
    return {
        f"{part}_bias_delta_e".removeprefix("bias_"): [row.term and getattr(row, part) for row in rows]
        for part in ("bias", *parts)
    }


def _spread_out(places: Floats, most: int) -> list[int]:
    """Up to `most` of the places, each the farthest from those before it."""
    chosen, distance = [0], np.full(len(places), np.inf)
    while len(chosen) < min(most, len(places)):
        distance = np.minimum(distance, np.linalg.norm(places - places[chosen[-1]], axis=1))
        chosen.append(int(distance.argmax()))
    return list(dict.fromkeys(chosen))


def _arrows_in_slices(result: PredictResult, palette: PaletteColors, zoom: float, own_colors: bool) -> Chart:
    named = np.flatnonzero([label is not None for label in result.labels])
    lab = np.array(palette.lab)[named]
    (left, bottom), (right, top) = lab[:, 1:].min(axis=0) - 8, lab[:, 1:].max(axis=0) + 8
    slices, (names, colors) = [], _legend(result)
    for sheet in sheets(lab, "slices", 6):
        shown = sheet.members[_spread_out(lab[sheet.members, 1:], _MOST_ARROWS)]
        rows, (x, y) = [result.chips[index] for index in named[shown]], lab[shown, 1:].T
        paints = [
            palette.hex[index] if own_colors else colors[result.labels[index] or 0] for index in named[shown]
        ]
        ends = x + zoom * np.array([row.a for row in rows]), y + zoom * np.array([row.b for row in rows])
        tips = [f"{palette.hex[row.chip - 1]}, {_tip(row)}" for row in rows]
        about = {
            "L": lab[shown, 0],
            "hex": [palette.hex[row.chip - 1] for row in rows],
            "term": [names[result.labels[row.chip - 1] or 0] for row in rows],
            **_shifts(rows, ("a", "b", *_PARTS)),
        }
        chart = plot(
            dots(x, y, color=paints, r=3.5, outline=WHITE, tips=tips, about=about),
            segments(x, y, *ends, width=1, arrow=True),
            x=Axis("a*", (left, right)),
            y=Axis("b*", (bottom, top), grid=False),
            aspect=1,
            height=lambda width: min(width, 480) - 10,
        )
        low, high = (text.fixed(end(lab[sheet.members, 0]), 0) for end in (np.min, np.max))
        slices.append((f"L* {low}" + f" to {high}" * (low != high), chart))
    keys = [] if own_colors else list(map(Key, names[:_MOST_KEYS], colors))
    return (
        panels(slices, min_width=320)
        .with_keys(*keys)
        .titled(f"Predicted memory bias: {result.language.name}")
    )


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
    Colors other than the chips are drawn in slices of lightness, with their shifts in a* and b*.
    """
    if result.palette:
        return _arrows_in_slices(result, result.palette, zoom, fill == "chips")
    names, paints = _legend(result)
    colors = paints if fill == "categories" else None
    reach, ends, inks = zoom / _DELTA_E_PER_CHIP, [], []
    for index, (chip, label) in enumerate(zip(result.chips, result.labels, strict=True)):
        if label is not None:
            x, y = chip_center(index)
            ends.append((x, y, x + (chip.hue or 0) * reach, y - chip.lightness * reach))
            inks.append(ink_on(colors[label] if colors else chips().hex[index]))

    def overlay(size: float) -> Mark:
        return segments(*zip(*ends, strict=True), color=inks, width=min(1.4, max(0.6, size / 15)), arrow=True)

    tips, about = [_tip(chip) for chip in result.chips], _shifts(result.chips, _PARTS)
    seen = [chip.chip not in result.unseen for chip in result.chips]
    # Names on the grid would collide with the arrows.
    grid = munsell_grid(
        result.labels, colors, names, seen=seen, tips=tips, overlay=overlay, tags=False, about=about
    )
    scale = f"{_DELTA_E_PER_CHIP} ΔE"
    if result.provenance:
        scale += f", predicted at σm = {text.number(result.provenance.request['memory_sd'])} ΔE"
    # The grid's margins take 16 pixels, and the neutral chips with their gap a chip and a half.
    key = Key(scale, shape="arrow", length=zoom * (width - 16) / (HUE_COLUMNS + 1.5))
    return grid.with_keys(key).titled(f"Predicted memory bias: {result.language.name}")


def _curves(x: Sequence[float], biases: pd.DataFrame) -> list[Mark]:
    return [
        line(
            x,
            biases[part],
            color=SERIES[at],
            dash=DASHES[at],
            width=1.5 if at else 2.25,
            label=part.capitalize(),
        )
        for at, part in enumerate(_PARTS)
    ]


@figure(PredictResult, when=lambda result: result.palette)
def by_hue(result: PredictResult) -> Chart:
    """The mean predicted bias in hue, lightness and chroma of the named colors in each 10° of hue angle."""
    table = result.table().dropna(subset=["term", "hue"])
    angle = np.degrees(np.arctan2(table["color_b"], table["color_a"])) % 360
    means = table.assign(angle=angle).groupby(angle // _HUE_BIN)[["angle", *_PARTS]].mean()
    return plot(
        rule_y(0),
        _curves(list(means["angle"]), means),
        x=Axis("CIELAB hue angle (°)", (0, 360), ticks=range(0, 361, 60)),
        y="Predicted bias (ΔE)",
    ).titled(f"Predicted bias by hue: {result.language.name}")


@figure(PredictResult, name="row", when=lambda result: not result.palette)
def row_bias(result: PredictResult, *, row: Literal["B", "C", "D", "E", "F", "G", "H", "I"] = "E") -> Chart:
    """The predicted bias in hue, lightness and chroma along one row of the grid."""
    members = [chip for chip in result.chips if chip.row == row and chip.column]
    members.sort(key=lambda chip: chip.column or 0)
    x, hues = list(range(1, HUE_COLUMNS + 1)), [chips().munsell[chip.chip - 1].split()[0] for chip in members]
    named = [(at, chip.term) for at, chip in zip(x, members, strict=True) if chip.term is not None]
    changes = [(left + right) / 2 for (left, one), (right, other) in pairwise(named) if one != other]

    return (
        plot(
            rule_y(0),
            rule_x(changes, color="#aaaaaa", dash=DOTTED, label="Change of term") if changes else None,
            _curves(
                [at for at, _ in named],
                pd.DataFrame([dict(chip) for chip in members if chip.term is not None], columns=_PARTS),
            ),
            x=Axis(
                "Munsell hue",
                strip=HueStrip(x, [chips().hex[chip.chip - 1] for chip in members], hues),
                column="column",
            ),
            y="Predicted bias (ΔE)",
        )
        .about(row=row)
        .titled(f"Predicted bias along row {row}: {result.language.name}")
    )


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
        x=Axis("Munsell hue", strip=HueStrip(x, hues["hex"], hues["hue"]), column="position"),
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
        dots([assumed], [result.correlation], color=SERIES[1], r=4.5, name="Assumed"),
        x="Memory SD (ΔE)",
        y=Axis("Correlation with measured bias", (-0.5, 1)),
    )
