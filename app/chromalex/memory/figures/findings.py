"""A figure for each finding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chromalex.figures import (
    DASHED,
    INK,
    MUTED,
    SERIES,
    SHAPES,
    Axis,
    Chart,
    Marks,
    band,
    dots,
    figure,
    line,
    panels,
    plot,
    rule_x,
    rule_y,
    text,
)
from chromalex.memory.choice_fitting import FitChoicesResult
from chromalex.memory.comparison_result import ComparisonResult
from chromalex.memory.figures.parts import (
    bias_axis,
    categories_of,
    column_name,
    condition_name,
    condition_panels,
    factor_name,
    interval_name,
    into_view,
    observed_bias,
    prototype_rules,
    rows_of,
    stimulus_axis,
)
from chromalex.memory.finding_records import BiasSize, CategoryBias, Placements, SmoothBias
from chromalex.memory.fit_result import FitResult

_RESULTS = FitResult, FitChoicesResult


@figure(*_RESULTS, when=lambda result: result.language)
def language(result: ComparisonResult) -> Chart:
    """How much more of each group's bias follows its own categories than the other's, with its interval."""
    alone = len({row.condition for row in result.language}) == 1
    return plot(
        rule_y(0, color=MUTED),
        _sizes(result.language, result.language, by_group=alone),
        x="Group" if alone else factor_name(result),
        y=bias_axis(result.axis, _ends(result.language), "Own categories' advantage"),
        height=260,
    )


@figure(*_RESULTS, when=lambda result: result.smooth_bias)
def hue_bias(result: ComparisonResult, *, conditions: list[str] | None = None) -> Chart:
    """The smooth curve of the bias with its interval, the drift within it, and the attractors."""
    observed = result.observed if isinstance(result, FitResult) else []
    x = _target_axis(result, result.smooth_bias)
    whiskers = [row.bias + side * (row.se or 0) for row in observed for side in (-1, 1)]
    y = bias_axis(result.axis, [*_extremes(result.smooth_bias), *whiskers])

    def panel(curve: SmoothBias) -> Chart:
        found = rows_of(curve, result.attractors)
        seen = rows_of(curve, observed)
        places = into_view([each.position for each in found], x, result.axis)
        return plot(
            rule_y(0, color="#cccccc"),
            seen
            and observed_bias(
                seen, "Observed", "#9a9a9a", into_view([o.target for o in seen], x, result.axis)
            ),
            _curve(result, curve, "Smooth curve"),
            line(curve.target, curve.drift, color=INK, dash=DASHED, width=1.25, label="Drift"),
            found
            and dots(
                places,
                [0] * len(found),
                color=SERIES[2],
                outline="#ffffff",
                shape="diamond",
                r=6,
                label="Attractor",
                about={"attractor_low": [a.lower for a in found], "attractor_high": [a.upper for a in found]},
                tips=[
                    "Attractor at {}\n{} to {}".format(*map(text.number, (a.position, a.lower, a.upper)))
                    + f"\nNear {a.hue}" * bool(a.hue)
                    for a in found
                ],
            ),
            x=x,
            y=y,
            height=260,
        )

    return condition_panels(result, result.smooth_bias, panel, conditions)


@figure(*_RESULTS, when=lambda result: result.category_bias)
def category_bias(result: ComparisonResult, *, conditions: list[str] | None = None) -> Chart:
    """The bias beyond the drift, beside the part of it that follows the categories."""
    x = _target_axis(result, result.category_bias)
    y = bias_axis(result.axis, _extremes(result.category_bias), "Bias beyond drift")

    def panel(curve: CategoryBias) -> Chart:
        return plot(
            rule_y(0, color="#cccccc"),
            prototype_rules(categories_of(result, curve.group), x, result.axis),
            _curve(result, curve, "Smooth curve"),
            line(curve.target, curve.categories, color=SERIES[2], dash=(10, 3), width=2, label="Categories"),
            x=x,
            y=y,
            height=260,
        )

    return condition_panels(result, result.category_bias, panel, conditions)


@figure(*_RESULTS, when=lambda result: result.placements)
def placements(result: ComparisonResult, *, conditions: list[str] | None = None) -> Chart:
    """How much of the bias follows the categories where they are, and where they are not."""
    axis, shifts = result.axis, [shift for each in result.placements for shift in each.shift]
    whole = axis.period and np.ptp(shifts) > 0.99 * axis.period
    ticks = [axis.period * share for share in (-0.5, -0.25, 0, 0.25, 0.5)] if axis.period and whole else None
    x = Axis(
        f"Categories {'rotated' if whole else 'shifted'} by ({axis.unit})",
        (min(shifts), -min(shifts)),
        ticks=ticks,
        format=text.number,
    )
    y = bias_axis(axis, [value for each in result.placements for value in each.effect], "Effect")

    def panel(moved: Placements) -> Chart:
        shift, effect = moved.shift, moved.effect
        true = effect[int(np.abs(shift).argmin())]
        return plot(
            rule_y(0, color="#cccccc"),
            rule_x(0, color="#cccccc"),
            rule_y(true, color=MUTED, dash=DASHED),
            line(shift, effect, label="Moved"),
            dots([0], [true], color=SERIES[2], r=5, label="Where they are"),
            x=x,
            y=y,
            height=230,
        )

    return condition_panels(result, result.placements, panel, conditions)


@figure(*_RESULTS, when=lambda result: result.growth)
def growth(result: ComparisonResult) -> Chart:
    """The size of the bias beyond the drift in each condition, with its interval."""
    y = bias_axis(result.axis, _ends(result.growth), "RMS bias")

    def panel(factor: str | None) -> Chart:
        rows = [row for row in result.growth if row.factor == factor]
        x = column_name(factor) if factor else factor_name(result)
        return plot(rule_y(0, color="#cccccc"), _sizes(rows, result.growth), x=x, y=y, height=240)

    factors = list(dict.fromkeys(row.factor for row in result.growth))
    return panels([("", panel(factor)) for factor in factors]) if factors[1:] else panel(factors[0])


def _sizes(rows: Sequence[BiasSize], among: Sequence[BiasSize], by_group: bool = False) -> Marks:
    """Each group is a series over the conditions, or with `by_group` has a place of its own."""
    groups = list(dict.fromkeys(row.group for row in among))
    names = [condition_name("Group", group) for group in groups]
    return [
        dots(
            [names[at] if by_group else row.condition for row in own],
            [row.effect for row in own],
            low=[row.lower for row in own],
            high=[row.upper for row in own],
            color=SERIES[(at + 1) % len(SERIES)],
            shape=SHAPES[at % len(SHAPES)],
            r=4.5,
            dodge=(0, 1) if by_group else (at, len(groups)),
            label=names[at] if groups[1:] and not by_group else "",
        )
        for at, group in enumerate(groups)
        if (own := [row for row in rows if row.group == group])
    ]


def _ends(sizes: Sequence[BiasSize]) -> list[float]:
    return [end for row in sizes for end in (row.lower, row.upper)]


def _curve(result: ComparisonResult, curve: SmoothBias | CategoryBias, label: str) -> Marks:
    return (
        line(curve.target, curve.bias, color=SERIES[1], width=2, label=label),
        band(
            curve.target, curve.lower, curve.upper, color=SERIES[1], label=interval_name(result), name=label
        ),
    )


def _extremes(curves: Sequence[SmoothBias | CategoryBias]) -> list[float]:
    return [end for curve in curves for end in (min(curve.lower), max(curve.upper))]


def _target_axis(result: ComparisonResult, curves: Sequence[SmoothBias | CategoryBias]) -> Axis:
    """The axis keeps to the targets, which on a wheel may be an arc across zero."""
    low, high = min(curve.target[0] for curve in curves), max(curve.target[-1] for curve in curves)
    if result.axis.period and high - low > 0.999 * result.axis.period:
        return replace(stimulus_axis(result.axis), domain=(low, high))
    margin = 0.03 * (high - low)
    return replace(stimulus_axis(result.axis), domain=(low - margin, high + margin), ticks=None)
