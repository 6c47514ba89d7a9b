"""How the category adjustment model remembers a stimulus."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from chromalex.errors import InputError
from chromalex.figures import (
    DASHES,
    INK,
    MUTED,
    SOLID,
    Axis,
    Chart,
    Dash,
    Marks,
    band,
    dots,
    figure,
    labels,
    line,
    panels,
    plot,
    rule_x,
    rule_y,
    segments,
    text,
)
from chromalex.memory.figures.parts import (
    category_colors,
    category_names,
    class_name,
    hue_axis,
    prototype_rules,
    share_axis,
)
from chromalex.memory.gaussian import GaussianCategories
from chromalex.memory.reconstruction import ReconstructResult
from chromalex.memory.simulation import PairAccuracy, TwoAfcResult
from chromalex.memory.stimuli import CategoryView

T = TypeVar("T")
# The bias axis grows in steps, so that the curve is seen to swell and shrink as a slider moves.
_BIAS_STEP = 0.15


def _filled(
    x: Sequence[float], y: Sequence[float], color: str, label: str, width: float, dash: Dash = SOLID
) -> Marks:
    # Where the curve lies on the axis there is nothing to shade, and each point costs time in a redraw.
    raised = np.flatnonzero(np.array(y) >= 0.002 * max(y))
    kept = slice(max(raised[0] - 1, 0), raised[-1] + 2)
    return [
        band(x[kept], 0, y[kept], color=color, opacity=0.14, label=label, name=None),
        line(x, y, color=color, width=width, dash=dash, label=label),
    ]


def _curves(
    categories: Sequence[CategoryView], x: Sequence[float], curves: Sequence[Sequence[float]], width: float
) -> Marks:
    return [
        _filled(x, y, color, category.name, width, DASHES[index % len(DASHES)])
        for index, (category, color, y) in enumerate(
            zip(categories, category_colors(categories), curves, strict=True)
        )
    ]


def _pull(stimulus: float, remembered: float | None, level: float, name: str, side: float = 0) -> Marks:
    """A stimulus as a vertical line, and an arrow to where it is remembered."""
    label = labels([stimulus], level, name, dx=side * 2 * len(name), dy=-10)
    if remembered is None:
        return [segments([stimulus], [0], [stimulus], [level], color=MUTED, name=name), label]
    return [
        segments([stimulus], [0], [stimulus], [level]),
        segments(
            [stimulus],
            [level],
            [remembered],
            [level],
            width=1.5,
            arrow=True,
            name=f"{name}, to where it is remembered",
        ),
        segments([remembered], [0], [remembered], [level], width=1, dash=(1.5, 3)),
        label,
    ]


def _nth(items: Sequence[T], index: int, option: str) -> T:
    if not 0 <= index < len(items):
        raise InputError(f"{option}: give a number from 0 to {len(items) - 1}.")
    return items[index]


@figure(ReconstructResult)
def bias(result: ReconstructResult, *, fit_axis: bool = False) -> Chart:
    """The bias in memory of each stimulus, with the prototypes and the boundaries."""
    largest, chosen = max(map(abs, result.bias)), result.densities
    stepped = _BIAS_STEP * max(1, math.ceil(largest * 1.1 / _BIAS_STEP))
    reach = largest * 1.15 if fit_axis and largest else stepped
    return plot(
        rule_y(0, color="#999999"),
        prototype_rules(result.categories, dash=SOLID, width=1.5),
        rule_x(
            result.boundaries,
            dash=(3, 3),
            row=1,
            text="boundary" if len(result.boundaries) < 4 else "",
            name="Boundary",
        ),
        line(
            *zip(*sorted(zip(result.stimuli, result.bias, strict=True)), strict=True), width=2.25, name="Bias"
        ),
        dots(
            [each.stimulus for each in chosen],
            [each.reconstruction - each.stimulus for each in chosen],
            color=[each.hex or INK for each in chosen],
            r=5,
            tips="The chosen stimulus",
            name="The chosen stimulus",
        ),
        x=hue_axis(result.spectrum),
        y=Axis("Bias (remembered − true position)", (-reach, reach), column="bias"),
        height=270,
    )


@figure(ReconstructResult, when=lambda result: result.categories)
def categories(result: ReconstructResult) -> Chart:
    """How good an example of each category a stimulus is, and how far each category applies to it."""
    order = np.argsort(result.stimuli)

    def panel(label: str, curves: list[list[float]]) -> Chart:
        x, ys = np.take(result.stimuli, order).tolist(), np.take(curves, order, axis=1).tolist()
        marks = _curves(result.categories, x, ys, 1.75), category_names(result.categories)
        return plot(marks, x=hue_axis(result.spectrum), y=share_axis(label), height=190)

    noun = "hue" if result.spectrum else "stimulus"
    titled = [
        (f"How good an example is each {noun}?", panel("Goodness", result.goodness)),
        ("Which category applies?", panel("Applicability π", result.applicability)),
    ]
    # Many names, or long ones, may be moved or cut above the curves.
    crowded = len(result.categories) > 3 or sum(len(each.name) for each in result.categories) > 30
    return panels(titled, min_width=320, legend=crowded)


@figure(ReconstructResult, when=lambda result: result.densities)
def posterior(result: ReconstructResult, *, index: int = 0) -> Chart:
    """The memory trace of one stimulus, the categories, and the posterior that they combine into.

    `index` chooses among `densities_at`. After Cibelli et al. (2016), Fig 1.
    """
    density = _nth(result.densities, index, "index")
    peak = max(map(max, [density.posterior, density.memory, *density.categories]))
    return plot(
        _curves(result.categories, density.x, density.categories, 1.25),
        _filled(density.x, density.memory, "#8c8c8c", "Memory trace", 1.25),
        line(density.x, density.posterior, width=2.25, label="Reconstruction (posterior)"),
        _pull(density.stimulus, density.reconstruction, peak * 1.08, "stimulus"),
        x=hue_axis(result.spectrum),
        y=Axis("Probability density", (0, peak * 1.22)),
        height=240,
    )


def _over_goodness(result: TwoAfcResult, height: int, *marks: Marks) -> Chart:
    mean, sd = (np.array([getattr(each, name) for each in result.categories]) for name in ("mean", "sd"))
    low, high = (0, 1) if result.spectrum or not mean.size else (min(mean - 3 * sd), max(mean + 3 * sd))
    x = np.linspace(low, high, 201)
    goodness = GaussianCategories.on_line(mean, sd).goodness(x).T
    return plot(
        _curves(result.categories, x.tolist(), goodness.tolist(), 1.25),
        category_names(result.categories),
        marks,
        x=hue_axis(result.spectrum),
        y=share_axis("Goodness"),
        height=height,
        legend=False,
    )


def _pair(result: TwoAfcResult, index: int | None, across: bool) -> PairAccuracy:
    suited = (each for each in result.pairs if (each.pair_class == "across") == across)
    return next(suited, result.pairs[0]) if index is None else _nth(result.pairs, index, "pair")


@figure(TwoAfcResult)
def distinctness(result: TwoAfcResult, *, pair: int | None = None) -> Chart:
    """Two stimuli, and where each is remembered.

    `pair` is an index, by default of the first across a boundary. After Cibelli et al. (2016), Fig 2.
    """
    shown = _pair(result, pair, across=True)
    return _over_goodness(
        result,
        210,
        _pull(shown.target, shown.reconstruction, 0.7, "A"),
        _pull(shown.distractor, shown.reconstruction_reversed, 0.7, "B"),
    )


@figure(TwoAfcResult)
def both_orders(result: TwoAfcResult, *, pair: int | None = None) -> Chart:
    """One pair with each of its members as the target, and the accuracy that follows.

    `pair` is an index, by default of the first within a category. After Cibelli et al. (2016), Fig 8.
    """

    def panel(
        target: float, distractor: float, remembered: float, kind: str | None, p: float
    ) -> tuple[str, Chart]:
        side = np.sign(target - distractor).item()
        marks = (
            _pull(distractor, None, 0.35, "distractor", -side),
            _pull(target, remembered, 0.7, "target", side),
        )
        return f"{class_name(kind, 'No category')}: {text.percent(p, 1)} correct", _over_goodness(
            result, 200, marks
        ).about(proportion_correct=p)

    shown = _pair(result, pair, across=False)
    titled = [
        panel(shown.target, shown.distractor, shown.reconstruction, shown.pair_class, shown.p_correct),
        panel(
            shown.distractor,
            shown.target,
            shown.reconstruction_reversed,
            shown.class_reversed,
            shown.p_reversed,
        ),
    ]
    return panels(reversed(titled) if shown.pair_class == "poor" else titled, min_width=320)
