"""An experiment's stimuli and its mean answers. Error bars are standard errors between participants."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from chromalex.color.distinct import distinct_colors
from chromalex.experiments.curves import AnswerCurves, ExperimentResults, MeanAtHue
from chromalex.experiments.interaction import GroupInteraction
from chromalex.experiments.outline import ExperimentOutline
from chromalex.experiments.term_counts import TermCount
from chromalex.figures import (
    DASHED,
    DASHES,
    INK,
    SERIES,
    SHAPES,
    Axis,
    Chart,
    HueStrip,
    Mark,
    bars,
    dots,
    figure,
    line,
    plot,
    rule_y,
)  # fmt: skip
from chromalex.figures.chart import Panel
from chromalex.figures.layers import Row, haloed, segment, symbol, words
from chromalex.figures.scales import Scale
from chromalex.io.languages import natural_order

_TERMS_DRAWN = 12
_ANGLES_LABELED = 12


def _hue_axis(result: AnswerCurves, label: str) -> Axis:
    positions, colors, names = zip(
        *((each.position, each.hex, each.hue) for each in result.hues), strict=True
    )
    if result.space == "munsell":
        return Axis(label, (0, 1), strip=HueStrip(positions, colors, names), column="position")
    ticks = {angle: f"{angle}°" for angle in range(0, 361, 90)}
    strip = HueStrip((*positions, 360), (*colors, colors[0]))
    return Axis(label, (0, 360), ticks=ticks, strip=strip, column="hue_degrees")


def _curves(rows: Sequence[MeanAtHue], colors: dict[str, str]) -> Iterator[Mark]:
    for index, (condition, color) in enumerate(zip(colors, distinct_colors([*colors.values()]), strict=True)):
        means = [(row.position, row.mean, row.se) for row in rows if row.condition == condition]
        x, y, error = zip(*means, strict=True)
        yield line(x, y, color=color, label=condition)
        yield dots(x, y, error=error, color=color, shape=SHAPES[index % len(SHAPES)], label=condition)


@figure(AnswerCurves, when=lambda result: result.bias)
def bias(result: AnswerCurves, *, x_label: str = "Target hue", y_label: str | None = None) -> Chart:
    """The mean bias of the reconstructions at each target, in each condition."""
    conditions = sorted({row.condition for row in result.bias}, key=natural_order)
    curves = _curves(result.bias, {name: SERIES[i % len(SERIES)] for i, name in enumerate(conditions)})
    y_label = y_label or f"Bias ({'degrees' if result.space == 'cielab' else 'spectrum lengths'})"
    return plot(rule_y(0), curves, x=_hue_axis(result, x_label), y=y_label, legend=len(conditions) > 1)


@figure(AnswerCurves, when=lambda result: result.ratings)
def ratings(result: AnswerCurves) -> Chart:
    """The mean goodness of each hue as an example of each term, which is drawn in its best-rated color."""
    hexes, means = {each.hue: each.hex for each in result.hues}, result.ratings
    colors = {
        term: hexes[max((row for row in means if row.condition == term), key=lambda row: row.mean).hue]
        for term in dict.fromkeys(row.condition for row in means)
    }
    return plot(_curves(means, colors), x=_hue_axis(result, "Hue"), y=Axis("Goodness", (0, 1)))


def _commonest(counts: Sequence[TermCount]) -> dict[str, list[TermCount]]:
    totals = Counter[str]()
    for row in counts:
        totals[row.term] += row.trials
    return {term: [row for row in counts if row.term == term] for term, _ in totals.most_common(_TERMS_DRAWN)}


def _typical(rows: Sequence[TermCount]) -> str:
    """The middle one of the colors that got a term most often, since many may tie."""
    top = max(row.share for row in rows)
    tied = [row.hex for row in rows if row.share == top]
    return tied[len(tied) // 2]


@figure(AnswerCurves, when=lambda result: result.naming)
def naming(result: AnswerCurves) -> Chart:
    """The twelve commonest terms: each one's share of the names around the wheel, or else its count."""
    terms = _commonest(result.naming)
    colors = distinct_colors([*map(_typical, terms.values())])
    if result.naming[0].position is None:
        counts = [sum(row.trials for row in rows) for rows in terms.values()]
        return plot(bars(counts, list(terms), color=colors), x="Answers", y="Term")
    named = sorted({row.position or 0 for row in result.naming})
    curves = []
    for index, ((term, rows), color) in enumerate(zip(terms.items(), colors, strict=True)):
        shares = {row.position: row.share for row in rows}
        curves.append(
            line(
                named,
                [shares.get(at, 0) for at in named],
                color=color,
                width=2.5,
                dash=DASHES[index // 4],
                label=term,
            )
        )
    return plot(curves, x=_hue_axis(result, "Hue"), y=Axis("Share of names", (0, 1)))


def _accuracy(groups: list[list[Any]], names: Sequence[str], x: Axis, name_of: Callable[[Any], str]) -> Chart:
    marks = [
        dots(
            map(name_of, means), [row.mean for row in means], error=[row.se for row in means],
            color=SERIES[i], shape=SHAPES[i], dodge=(i, len(groups)), label=names[i] if groups[1:] else "",
        )
        for i, means in enumerate(groups)
    ]  # fmt: skip
    return plot(rule_y(0.5, text="chance", dash=DASHED), marks, x=x, y=Axis("Share correct", (0, 1)))


@figure(AnswerCurves, when=lambda result: result.choices)
def choices(
    result: AnswerCurves,
    *,
    other: ExperimentResults | None = None,
    names: tuple[str, str] = ("First group", "Second group"),
) -> Chart:
    """The 2AFC accuracy on each pair, beside that of an `other` group if one is given."""
    groups = [each.choices for each in (result, other) if each]
    numbers = sorted({row.pair for means in groups for row in means})
    return _accuracy(groups, names, Axis("Pair", categories=[*map(str, numbers)]), lambda row: str(row.pair))


@figure(AnswerCurves, when=lambda result: result.sets)
def sets(
    result: AnswerCurves,
    *,
    other: ExperimentResults | None = None,
    names: tuple[str, str] = ("First group", "Second group"),
) -> Chart:
    """The 2AFC accuracy on each set of pairs, beside that of an `other` group if one is given."""
    groups = [each.sets for each in (result, other) if each]
    return _accuracy(groups, names, Axis("Set of pairs"), lambda row: row.pair_set)


@figure(GroupInteraction)
def contrasts(result: GroupInteraction) -> Chart:
    """Each group's mean contrast with its 90% interval. In a crossover, the two lie either side of zero."""
    means = dots(
        ["first", "second"], [result.first_contrast, result.second_contrast],
        low=[result.first_low, result.second_low], high=[result.first_high, result.second_high],
        label="Mean and 90% interval",
    )  # fmt: skip
    x = Axis("Group", ticks={"first": result.first_group, "second": result.second_group})
    sets = f"{result.first_set} less {result.second_set}"
    y = Axis(
        f"{sets} (points)",
        format=lambda share: f"{round(100 * share, 6):g}".replace("-", "−"),
        zero=True,
        column="contrast",
    )
    return plot(rule_y(0), means, x=x, y=y).about(measure=f"Share correct: {sets}")


@figure(ExperimentOutline, when=lambda outline: outline.hues)
def wheel(outline: ExperimentOutline) -> Chart:
    """The wheel before its jitter and rotation, with dots at the targets and crosses at hues outside sRGB."""
    steps, last = len(outline.wheel), len(outline.hues) - 1
    closed = outline.radius is not None

    def panel(width: int, _: int) -> Panel:
        size = min(width, 380)
        outer = max(size / 2 - 50, 20)
        inner, rows = 0.78 * outer, list[Row]()

        def at(step: float, radius: float) -> tuple[float, float]:
            angle = math.tau * (step + 0.5) / steps
            return width / 2 + radius * math.sin(angle), size / 2 - radius * math.cos(angle)

        # Each step runs on under the next, or the page would show through the seams.
        thickness = math.tau * outer / steps + 1.5
        rows += [segment(*at(i, inner), *at(i, outer), ink, thickness) for i, ink in enumerate(outline.wheel)]
        for index, hue in enumerate(outline.hues):
            step = hue.position if closed else index * (steps - 1) / last
            x, y = at(step, outer + 10)
            # The first and last hues meet at the top, so their names lean apart.
            lean = 0 if closed else {0: 2, last: -2}.get(index, 0)
            centered = not lean and abs(x - width / 2) < outer / 8
            align = "center" if centered else "left" if x > width / 2 else "right"
            if not closed or index % math.ceil(len(outline.hues) / _ANGLES_LABELED) == 0:
                rows.append(words(x + lean, y, hue.hue, size=10, align=align))
            if hue.target:
                rows.append(symbol(*at(step, inner - 8), "circle", 2.5, INK))
            if not hue.in_gamut:
                rows += haloed(words(*at(step, (inner + outer) / 2), "×", align="center"))
        return Panel(
            Scale(Axis(), 0, width, length=width), Scale(Axis(), size, 0, length=size), 0, 0, 0, rows
        )

    return Chart([("", panel)], records=lambda: (hue.model_dump() for hue in outline.hues))
