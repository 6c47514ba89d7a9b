"""A designed study: where its pairs lie, what they predict, and its power."""

import math
from collections.abc import Iterator
from dataclasses import replace

from chromalex.color.chips import CHIP_COUNT, HUE_COLUMNS
from chromalex.experiments.prediction.design import DesignResult
from chromalex.experiments.prediction.power import PowerResult
from chromalex.figures import (
    DASHED,
    DASHES,
    DOTTED,
    MUTED,
    SERIES,
    WHITE,
    Axis,
    Chart,
    Key,
    Mark,
    chip_center,
    dots,
    figure,
    line,
    munsell_grid,
    panels,
    plot,
    rule_x,
    rule_y,
    segments,
    text,
)  # fmt: skip
from chromalex.figures.records import Fields

_LEAST_GROUP_SHOWN = 16


def _groups(result: DesignResult) -> dict[str, tuple[str, str, str]]:
    """Each side's name, color and shape."""
    a, b = result.a.name, result.b.name
    if a == b:
        a, b = f"{a} (first)", f"{b} (second)"
    return {"a": (a, SERIES[1], "circle"), "b": (b, SERIES[2], "square")}


def _height(result: DesignResult) -> int:
    return max(len(result.pairs) * 22 + 56, 280)


def _link(x: tuple[float, ...], y: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    """The halves of a link, from each chip. Hue wraps around, so they may leave by the grid's edges."""
    across, down = x[1] - x[0], y[1] - y[0]
    if min(x) > 1 and abs(across) > HUE_COLUMNS / 2:
        across -= math.copysign(HUE_COLUMNS, across)
    return x, y, (x[0] + across / 2, x[1] - across / 2), (y[0] + down / 2, y[1] - down / 2)


def _pair_records(result: DesignResult) -> Iterator[Fields]:
    for number, pair in enumerate(result.pairs, 1):
        for color in (pair.first, pair.second):
            which = {"chip": color.chip, "munsell": color.munsell, "hex": color.hex}
            place = dict(zip("Lab", color.lab, strict=True))
            yield {"pair": number, "favors": _groups(result)[pair.favors][0]} | which | place


def _pairs_in_the_plane(result: DesignResult) -> Chart:
    """Hue and chroma from above, beside lightness."""

    def view(across: int, up: int) -> Chart:
        marks = []
        for pair in result.pairs:
            (name, color, shape), ends = _groups(result)[pair.favors], (pair.first, pair.second)
            x, y = ([end.lab[axis] for end in ends] for axis in (across, up))
            paints = [end.hex for end in ends]
            marks += [
                segments(x[:1], y[:1], x[1:], y[1:], color=color, width=2),
                dots(
                    x, y, color=paints, shape=shape, r=5, tips=[f"{each}\nfavors {name}" for each in paints]
                ),
            ]
        return plot(marks, x="Lab"[across] + "*", y="Lab"[up] + "*", aspect=1, height=320)

    keys = (Key(f"Favors {name}", color, shape) for name, color, shape in _groups(result).values())
    return panels([("", view(1, 2)), ("", view(1, 0))]).with_keys(*keys)


@figure(DesignResult, when=lambda result: result.a.fitted_to != "preset")
def pairs(result: DesignResult) -> Chart:
    """Where the pairs lie on the Munsell grid, or in the a*b* plane, and which language each favors."""
    groups = _groups(result)
    if result.pairs[0].first.chip is None:
        return replace(_pairs_in_the_plane(result), records=lambda: _pair_records(result))
    ends = [[(color.chip or 0) - 1 for color in (pair.first, pair.second)] for pair in result.pairs]
    used = {index for both in ends for index in both}

    def overlay(size: float) -> Iterator[Mark]:
        for pair, both in zip(result.pairs, ends, strict=True):
            (_, color, shape), (x, y) = groups[pair.favors], zip(*map(chip_center, both), strict=True)
            yield segments(*_link(x, y), color=WHITE, width=size / 4.5)
            yield segments(*_link(x, y), color=color, width=size / 9)
            yield dots(x, y, color=color, shape=shape, r=size / 5, tips="")

    grid = munsell_grid(overlay=overlay, opacity=[1 if chip in used else 0.45 for chip in range(CHIP_COUNT)])
    grid = replace(grid, records=lambda: _pair_records(result))
    return grid.with_keys(*(Key(f"Favors {name}", color, shape) for name, color, shape in groups.values()))


@figure(DesignResult)
def accuracy(result: DesignResult) -> Chart:
    """The predicted accuracy of each language's median speaker on each pair."""
    ordered = sorted(result.pairs, key=lambda pair: -pair.difference)
    names = [f"{pair.first.name} – {pair.second.name}" for pair in ordered]
    return plot(
        [
            dots(
                [getattr(pair, f"p_{side}") for pair in ordered], names, color=color, shape=shape, label=name
            )
            for side, (name, color, shape) in _groups(result).items()
        ],
        x="Predicted proportion correct",
        y=Axis(grid=True, column="pair"),
        height=_height(result),
    )


@figure(DesignResult, when=lambda result: any(each.subjects_needed for each in result.by_uncertainty))
def sample_size(result: DesignResult) -> Chart:
    """The subjects needed in each group, had memory been more or less certain."""
    points = result.by_uncertainty
    x, y = [each.memory_sd for each in points], [each.subjects_needed for each in points]
    return plot(
        rule_x(result.memory_sd, text="assumed", dash=DASHED),
        line(x, y, label="As predicted"),
        line(
            x, [each.subjects_if_half for each in points], color=MUTED, dash=DASHED, label="Half the effect"
        ),
        dots(x, y, r=2.5),
        x=Axis("Memory SD (ΔE)", zero=True),
        y=Axis("Subjects in each group", log=True),
        height=min(_height(result), 480),
    )


@figure(PowerResult, when=lambda result: result.cells)
def power(result: PowerResult) -> Chart:
    """The simulated power at each group size and number of trials, over the rate of false positives."""
    cells = result.table("cells")
    # Larger groups than the first that is all but sure to succeed would only add flat lines.
    unsure = max([_LEAST_GROUP_SHOWN, *cells["subjects"][cells["power"] < 0.99]])
    last = min(cells["subjects"][cells["subjects"] > unsure], default=unsure)
    curves, null_rates = [], []
    for index, (_, rows) in enumerate(cells[cells["subjects"] <= last].groupby("trials")):
        x, y, null = rows["subjects"], rows["power"], rows["false_positive_rate"]
        label, color = text.count(rows["trials"].iloc[0], "trial"), SERIES[index % len(SERIES)]
        trials = {"trials": rows["trials"]}
        curves.append(line(x, y, color=color, dash=DASHES[index % len(DASHES)], label=label, about=trials))
        if len(rows) == 1:  # one group size makes no line
            curves.append(dots(x, y, color=color, label=label))
        null_rates.append(
            line(
                x,
                null,
                color="#a6a6a6",
                width=1,
                dash=DOTTED,
                label="Same language in both groups",
                about=trials,
            )
        )
    # A call from Python keeps the study's options together, and a request spreads them out.
    request = result.provenance.request if result.provenance else {}
    wanted = request.get("options", request)
    outdated = "" if result.test == "crossover" else " (by version 0.1.0, which gave too few)"
    return plot(
        rule_y(wanted.get("power"), text="power wanted", dash=DOTTED),
        rule_y(wanted.get("alpha"), text=f"α = {wanted.get('alpha')}", dash=DOTTED),
        curves,
        null_rates,
        x=Axis(f"Subjects in each group{outdated}", log=True, column="subjects_in_each_group"),
        # The axis runs past 1, or a curve there would be half cut off.
        y=Axis("Share of studies that are significant", (0, 1.005), column="share_significant"),
        height=320,
    )
