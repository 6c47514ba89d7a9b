"""Fitted models beside the data."""

from collections.abc import Sequence
from dataclasses import replace

from chromalex.errors import InputError
from chromalex.figures import Axis, Chart, Mark, dots, figure, line, panels, plot, rule_y, text
from chromalex.memory.figures.parts import (
    model_name,
    model_style,
    prototype_rules,
    stimulus_axis,
    trials_title,
)
from chromalex.memory.fitting import BiasCurve, FitResult, ObservedBias


def observed_bias(rows: Sequence[ObservedBias], label: str = "Observed") -> Mark:
    """The mean bias at each target, with its standard error."""
    return dots(
        [row.target for row in rows],
        [row.bias for row in rows],
        error=[row.se for row in rows],
        r=2.5 if len(rows) > 30 else 3.25,
        label=label,
        tips=[
            f"Bias {text.number(row.bias)} ± {text.number(row.se, 2)}\n{text.count(row.n, 'trial')}"
            for row in rows
        ],
    )


def bias_domain(observed: Sequence[ObservedBias], curves: Sequence[BiasCurve]) -> tuple[float, float]:
    """One range for every panel, with room above for the names of the prototypes."""
    ends = [row.bias + side * (row.se or 0) for row in observed for side in (-1, 1)]
    values = [0, *ends, *(value for curve in curves for value in curve.bias)]
    span = max(values) - min(values) or 1
    return min(values) - 0.04 * span, max(values) + 0.16 * span


@figure(FitResult, name="bias")
def fitted_bias(result: FitResult, *, models: list[str] | None = None) -> Chart:
    """The observed bias in each condition, under the curves of the fitted models.

    `models` chooses the curves. By default, of more than four, those of one category are drawn only if best.
    """
    fitted = list(dict.fromkeys(curve.model for curve in result.curves))
    if models is None:
        best = {verdict.best.get("bic") for verdict in result.verdicts}
        models = [each for each in fitted if len(fitted) <= 4 or not each.startswith("only ") or each in best]
    elif unknown := set(models) - set(fitted):
        raise InputError(f"models: {min(unknown)!r} was not fitted. Use any of: {', '.join(fitted)}.")
    curves, axis = [curve for curve in result.curves if curve.model in models], result.axis
    x, targets = stimulus_axis(axis), [target for curve in result.curves for target in curve.target]
    if not axis.period and (margin := 0.03 * (max(targets) - min(targets))):
        x = replace(x, domain=(min(targets) - margin, max(targets) + margin))
    y = Axis(
        f"Bias ({axis.unit})" if axis.spectrum or axis.period else "Bias",
        bias_domain(result.observed, curves),
    )

    def model_line(curve: BiasCurve) -> Mark:
        color, dash, _ = model_style(curve.model, fitted)
        return line(curve.target, curve.bias, color=color, dash=dash, width=2, label=model_name(curve.model))

    def panel(condition: str) -> Chart:
        return plot(
            rule_y(0, color="#cccccc"),
            prototype_rules(result.categories),
            observed_bias([row for row in result.observed if row.condition == condition]),
            [model_line(curve) for curve in curves if curve.condition == condition],
            x=x,
            y=y,
        )

    titled = [(trials_title(verdict), panel(verdict.condition)) for verdict in result.verdicts]
    return panels(titled, min_width=520 if axis.period else 340)
