"""What the single answers add to a mode map: agreement, each term's extent, and stability when resampled."""

from collections.abc import Sequence

import numpy as np

from chromalex.color.palette import Palette
from chromalex.figures import (
    DASHED,
    INK,
    WHITE,
    Chart,
    Marks,
    Ramp,
    band,
    chip_center,
    color_map,
    dots,
    figure,
    line,
    munsell_grid,
    panels,
    plot,
    rule_y,
    text,
)
from chromalex.naming.description import LanguageResult, TermExtent
from chromalex.naming.figures.maps import naming_grid, term_names
from chromalex.naming.figures.standing import ROTATION_AXIS
from chromalex.naming.intervals import ResampleResult
from chromalex.naming.maps import NamingMap

_MOST_EXTENTS = 24
_NOTABLE_SHARE = 0.01


def _share_grid(language: NamingMap, shares: Sequence[float | None], label: str, column: str) -> Chart:
    """A share for each chip, shaded under the outlines of the language's map."""
    ramp, names = Ramp(0, 1, label), language.by_chip(term_names(language.terms, language.words))
    tips = [
        "unnamed" if share is None else f"{name}: {text.percent(share)}"
        for name, share in zip(names, shares, strict=True)
    ]
    return naming_grid(language, values=shares, ramp=ramp, tips=tips, tags=False, legend=False, column=column)


@figure(LanguageResult, when=lambda result: result.answers)
def agreement(result: LanguageResult) -> Chart:
    """The share of each chip's answers that gave it its term, under the mode map's boundaries."""
    assert result.answers
    chart = _share_grid(
        result,
        result.answers.agreement,
        f"Share of answers that gave the {result.unit} its term",
        "share_of_answers",
    )
    return chart.titled(f"Agreement among speakers of {result.name}")


def _extent_grid(extent: TermExtent, palette: Palette, seen: list[bool], ramp: Ramp) -> Chart:
    def foci(size: float) -> Marks:
        x, y = zip(*(chip_center(chip - 1) for chip in extent.focus_chips), strict=True)
        radii = size * (0.1 + 0.32 * np.sqrt(np.divide(extent.focus_counts, max(extent.focus_counts))))
        return dots(x, y, r=radii.round(2), color=WHITE, outline=INK, tips="")

    shares = np.zeros(len(palette))
    shares[np.array(extent.chips, dtype=int) - 1] = extent.proportions
    if palette.grid is None:
        return color_map(
            palette, values=shares.tolist(), ramp=ramp, seen=seen, compact=True, column="share_of_answers"
        )
    fills = [ramp(share) for share in shares.tolist()]
    picks = np.zeros(len(palette), dtype=int)
    picks[np.array(extent.focus_chips, dtype=int) - 1] = extent.focus_counts
    about = {"share_of_answers": shares, "best_example_picks": picks if picks.any() else None}
    return munsell_grid(
        fills=fills, seen=seen, overlay=foci if picks.any() else None, compact=True, about=about
    )


@figure(LanguageResult, when=lambda result: result.answers)
def extents(result: LanguageResult) -> Chart:
    """Where each term is used, with circles on the chips picked as its best example.

    It shows the map's terms, then any other that has 1% of all the answers, up to 24 in all.
    """
    assert result.answers
    least = _NOTABLE_SHARE * result.answers.count
    shown = [each for each in result.answers.extents if each.label is not None or each.answers >= least]
    names = term_names([each.term for each in shown], [each.word for each in shown])
    ramp = Ramp(0, 1, f"Share of the {result.unit}'s answers that went to the term")
    palette, seen = result.as_palette(), result.seen()
    grids = [
        (
            f"{name} (not in the map)" if extent.label is None else name,
            _extent_grid(extent, palette, seen, ramp).about(term=name),
        )
        for name, extent in zip(names, shown[:_MOST_EXTENTS], strict=False)
    ]
    title = f"The extents of {len(grids)} of the {result.answers.terms_used} terms of {result.name}"
    return panels(grids, min_width=260).with_ramp(ramp).titled(title)


@figure(ResampleResult)
def stability(result: ResampleResult) -> Chart:
    """The share of the resamples in which each chip keeps its term."""
    label = f"Share of resamples in which the {result.language.unit} keeps its term"
    return _share_grid(result.language, result.stability, label, "share_of_resamples").titled(
        f"Stability of the map of {result.language.name}"
    )


@figure(ResampleResult, name="rotations", when=lambda result: len(result.shifts) > 1)
def resampled_rotations(result: ResampleResult) -> Chart:
    """The change in W at each rotation of the map, with its interval from resampling."""
    x, rows = zip(*sorted(zip(result.shifts, result.rotations, strict=True)), strict=True)
    label = f"Estimate and {result.level * 100:g}% interval"
    return plot(
        rule_y(0, dash=DASHED),
        band(x, [row.low for row in rows], [row.high for row in rows], label=label, name="Estimate"),
        line(x, [row.estimate for row in rows], label=label, name="Estimate"),
        x=ROTATION_AXIS,
        y="Change in W",
        height=220,
    )
