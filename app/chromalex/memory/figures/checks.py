"""Checks of the fitted models: the spread of the errors by hue, and their histogram."""

from dataclasses import replace

import numpy as np

from chromalex.figures import Axis, Chart, dots, figure, histogram, plot
from chromalex.memory.comparison_result import FitVerdict
from chromalex.memory.figures.parts import (
    bias_axis,
    chosen_models,
    condition_panels,
    model_line,
    rows_of,
    stimulus_axis,
)
from chromalex.memory.fit_result import FitResult


@figure(FitResult, when=lambda result: any(curve.target[1:] for curve in result.spread))
def spread(
    result: FitResult, *, models: list[str] | None = None, conditions: list[str] | None = None
) -> Chart:
    """How far the errors lie from their mean at each hue, in the trials and under the fitted models."""
    drawn = chosen_models(result, models)
    curves = [curve for curve in result.spread if curve.model is None or curve.model in drawn]
    top = max(
        at + (se or 0) for c in curves for at, se in zip(c.spread, c.se or [0] * len(c.spread), strict=True)
    )
    y = replace(bias_axis(result.axis, [], "Mean deviation"), domain=(0, 1.05 * top or 1))
    x, targets = stimulus_axis(result.axis), [target for curve in curves for target in curve.target]
    if not result.axis.period:
        x = replace(x, domain=(min(targets) - 0.03 * np.ptp(targets), max(targets) + 0.03 * np.ptp(targets)))

    def panel(verdict: FitVerdict) -> Chart:
        seen, *fitted = rows_of(verdict, curves)
        return plot(
            dots(seen.target, seen.spread, error=seen.se, r=3, label="Observed"),
            [model_line(result, curve.model, curve.target, curve.spread) for curve in fitted if curve.model],
            x=x,
            y=y,
            height=240,
        )

    return condition_panels(result, result.verdicts, panel, conditions)


@figure(FitResult, name="histogram", when=lambda result: result.histogram)
def error_histogram(
    result: FitResult, *, models: list[str] | None = None, conditions: list[str] | None = None
) -> Chart:
    """The distribution of the errors, in the trials and under the fitted models."""
    drawn = chosen_models(result, models)
    shown = [each for each in result.histogram if each.model is None or each.model in drawn]
    reach = max(each.high[-1] for each in shown)
    x = replace(bias_axis(result.axis, [], "Error"), domain=(-reach, reach))

    def panel(verdict: FitVerdict) -> Chart:
        seen, *fitted = rows_of(verdict, shown)
        middles, width = (np.array(seen.low) + seen.high) / 2, seen.high[0] - seen.low[0]
        return plot(
            histogram(
                [*seen.low, seen.high[-1]], np.divide(seen.share, width), color="#c9c9c9", label="Observed"
            ),
            [
                model_line(result, each.model, middles, np.divide(each.share, width))
                for each in fitted
                if each.model
            ],
            x=x,
            y=Axis("Density", zero=True),
            height=220,
        )

    return condition_panels(result, result.verdicts, panel, conditions, 300)
