"""The figures of one model across conditions: its parameters, their contrasts, and what it predicts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from chromalex.errors import InputError
from chromalex.figures import (
    INK,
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
    segments,
    text,
)
from chromalex.memory.factors import by_number, cell_name
from chromalex.memory.figures.parts import (
    bias_axis,
    column_name,
    condition_name,
    factor_name,
    interval_name,
    model_name,
    stimulus_axis,
    with_unit,
)
from chromalex.memory.fit_result import FitResult
from chromalex.memory.joint_records import ContrastEstimate, PredictiveCheck
from chromalex.memory.parameter_views import parameter_title, shipped_parameters
from chromalex.memory.stimuli import listed


class _Value(NamedTuple):
    levels: Mapping[str, str]
    value: float
    lower: float | None
    upper: float | None


@figure(FitResult, when=lambda result: result.posterior or result.estimates)
def parameters(
    result: FitResult,
    *,
    model: str | None = None,
    parameters: list[str] | None = None,
    along: str | None = None,
    subjects: bool = True,
) -> Chart:
    """Each parameter of the model across conditions, with its interval.

    The default `model` predicts held-out trials best. The factor `along` goes on the axis, by default the one
    with the most levels, and the others make the series. `subjects` draws a posterior's subjects behind.
    """
    model, values = _chosen_model(result, model), dict[str, list[_Value]]()
    reported = (
        [(row, row.mean) for row in result.posterior],
        [(row, row.estimate) for row in result.estimates],
    )
    for row, value in reported[0] or reported[1]:
        if row.model == model:
            values.setdefault(row.parameter, []).append(_Value(row.levels, value, row.lower, row.upper))
    everything = [each.levels for own in values.values() for each in own]
    levels = {
        factor: _in_order([each[factor] for each in everything if factor in each])
        for factor in dict.fromkeys(factor for each in everything for factor in each)
    }
    if along is not None and along not in levels:
        raise InputError(f"along: no parameter of {model!r} varies with {along!r}.")
    # A series keeps its color in every panel.
    styles: dict[str, int] = {}

    def panel(name: str) -> Chart:
        rows, own = values[name], list(values[name][0].levels)
        across = max(reversed(own), key=lambda each: (each == along, len(levels[each])), default="")
        people: dict[tuple[str, ...], dict[str, list[float]]] = {}
        for each in result.subject_estimates if subjects else ():
            if (each.model, each.parameter) == (model, name):
                cell = people.setdefault(tuple(each.levels[factor] for factor in own), {})
                cell.setdefault(each.subject, []).append(each.mean)
        series: dict[str, list[_Value]] = {}
        others = [factor for factor in own if factor != across]
        for row in sorted(rows, key=lambda row: [levels[each].index(row.levels[each]) for each in others]):
            label = cell_name({each: row.levels[each] for each in others}, False) if others else ""
            series.setdefault(label, []).append(row)

        def marks(at: int, label: str) -> Marks:
            style = styles.setdefault(label, len(styles)) if label else 0
            color = SERIES[(style + 1) % len(SERIES)] if label else INK
            # The subjects stand a little to the right, clear of the interval.
            drawn, dodge, aside = series[label], (at, len(series)), (3 * at + 2, 3 * len(series))
            x = [row.levels.get(across, "All trials") for row in drawn]
            behind = [
                (place, fmean(means), subject)
                for place, row in zip(x, drawn, strict=True)
                for subject, means in people.get(tuple(row.levels.values()), {}).items()
            ]
            places, heights, who = zip(*behind, strict=True) if behind else ((), (), ())
            tips = [f"Subject {subject}\n{text.number(mean)}" for _, mean, subject in behind]
            _, middle, low, high = zip(*drawn, strict=True)
            shape = SHAPES[style % len(SHAPES)]
            return (
                dots(
                    places,
                    heights,
                    color=color,
                    r=2,
                    opacity=0.3,
                    dodge=aside,
                    tips=tips,
                    name=label,
                    about={"subject": who},
                ),
                dots(x, middle, low=low, high=high, color=color, shape=shape, r=4, dodge=dodge, label=label),
            )

        signed = any((row.lower or row.value) < 0 for row in rows)
        return plot(
            rule_y(0, color="#cccccc") if signed else None,
            [marks(*each) for each in enumerate(series)],
            x=Axis(column_name(across), categories=levels.get(across)),
            y=Axis(_label(result, name), zero=True, column="estimate"),
            height=240,
        ).about(model=model_name(result, model), parameter=_label(result, name))

    shown = _chosen_parameters(list(values), parameters)
    return panels([(parameter_title(name), panel(name)) for name in shown], min_width=215)


@figure(FitResult, when=lambda result: result.contrasts)
def contrasts(
    result: FitResult, *, model: str | None = None, parameters: list[str] | None = None, within: bool = False
) -> Chart:
    """The differences between a factor's levels in each parameter, slopes and interactions, with intervals.

    Differences are averaged over the other factors. `within` adds those at each of the others' levels.
    """
    model = _chosen_model(result, model, {row.model for row in result.contrasts})
    own = [
        row
        for row in result.contrasts
        if row.model == model and (within or row.within == "all" or row.predictor)
    ]
    shown = _chosen_parameters(list(dict.fromkeys(row.parameter for row in own)), parameters)
    parts: dict[tuple[str, str | None, str], list[ContrastEstimate]] = {}
    for row in (row for name in shown for row in own if row.parameter == name):
        # Each slope has units of its own.
        parts.setdefault((row.parameter, row.predictor, row.scale), []).append(row)
    most = max(map(len, parts.values()))

    def panel(name: str, predictor: str | None, scale: str) -> tuple[str, Chart]:
        rows = parts[name, predictor, scale]
        shared = len({row.factor for row in rows}) == 1
        names = [
            f"{row.factor} " * (not shared) + row.contrast + f" ({row.within})" * (row.within != "all")
            for row in rows
        ]
        ranged = [(row.lower, at, row.upper, at) for row, at in zip(rows, names, strict=True)]
        ranged = [each for each in ranged if each[0] is not None]
        ends = {"estimate_low": [row.lower for row in rows], "estimate_high": [row.upper for row in rows]}
        label = (
            _label(result, name, "Difference")
            if scale == "value"
            else f"Difference of differences in the {scale}"
        )
        if predictor:
            label = _label(result, name, "Change") if scale == "value" else f"Change in the {scale}"
            label += f" for each unit of {predictor}"
        return parameter_title(name) + f": {rows[0].factor}" * shared, plot(
            rule_x(0, color="#999999"),
            segments(*zip(*ranged, strict=True), width=1.5) if ranged else None,
            dots([row.estimate for row in rows], names, r=4, about=ends),
            x=Axis(label, zero=True, column="estimate"),
            y=Axis(categories=names, column="contrast"),
            height=max(120, 20 * most + 60),
        ).about(model=model_name(result, model), measure=label)

    return panels([panel(*each) for each in parts], min_width=320)


@figure(FitResult, when=lambda result: result.predictive)
def predictive(result: FitResult, *, model: str | None = None, conditions: list[str] | None = None) -> Chart:
    """The density of the errors, over its interval in data sets simulated from the posterior."""
    checks = _checks(result, "density", model, conditions)
    reach = max(abs(at) for each in checks for at in each.at)
    x = Axis(with_unit(result.axis, "Error"), (-reach, reach))
    top = max(value for each in checks for value in (*each.upper, *each.observed))
    return _check_panels(result, checks, x, Axis("Density", (0, 1.05 * top)))


@figure(FitResult, when=lambda result: any(each.statistic == "bias" for each in result.predictive))
def predictive_bias(
    result: FitResult, *, model: str | None = None, conditions: list[str] | None = None
) -> Chart:
    """The mean error by target, over its interval in data sets simulated from the posterior."""
    checks, x = _checks(result, "bias", model, conditions), stimulus_axis(result.axis)
    if not result.axis.period:
        at = [place for each in checks for place in each.at]
        x = replace(x, domain=(min(at) - 0.03 * np.ptp(at), max(at) + 0.03 * np.ptp(at)))
    ends = [value for each in checks for value in (*each.lower, *each.upper, *each.observed)]
    return _check_panels(result, checks, x, bias_axis(result.axis, ends))


def _checks(
    result: FitResult, statistic: Literal["density", "bias"], model: str | None, conditions: list[str] | None
) -> list[PredictiveCheck]:
    model = _chosen_model(result, model)
    own = [each for each in result.predictive if (each.model, each.statistic) == (model, statistic)]
    if not (shown := [each for each in own if conditions is None or each.condition in conditions]):
        known = listed([each.condition for each in own])
        raise InputError(f"conditions: this figure has none of those. It has {known}.")
    return shown


def _check_panels(result: FitResult, checks: Sequence[PredictiveCheck], x: Axis, y: Axis) -> Chart:
    def panel(check: PredictiveCheck) -> Chart:
        columns = np.array([check.at, check.observed, check.mean, check.lower, check.upper])
        at, observed, mean, lower, upper = columns[:, np.argsort(check.at)]
        return plot(
            rule_y(0, color="#cccccc") if check.statistic == "bias" else None,
            dots(at, observed, r=2 if len(at) > 30 else 3, label="Observed"),
            line(at, mean, color=SERIES[1], label=model_name(result, check.model)),
            band(
                at,
                lower,
                upper,
                color=SERIES[1],
                opacity=0.25,
                label=interval_name(result),
                name=model_name(result, check.model),
            ),
            x=x,
            y=y,
            height=210,
        )

    titles = (condition_name(factor_name(result), each.condition) or "All trials" for each in checks)
    return panels(zip(titles, map(panel, checks), strict=True), min_width=215)


def _chosen_model(result: FitResult, model: str | None, among: set[str] | None = None) -> str:
    fits = [fit for fit in result.joint_fits if not fit.refused and (among is None or fit.model in among)]
    if model is None:
        return min(fits, key=lambda fit: fit.elpd_loss or 0).model
    if model not in (names := [fit.model for fit in fits]):
        raise InputError(f"model: this figure has nothing of {model!r}. Use one of {listed(names)}.")
    return model


def _chosen_parameters(known: list[str], asked: list[str] | None) -> list[str]:
    """By default the concentration is left out, since it says what the memory SD does."""
    if asked is None:
        return [name for name in known if name != "concentration"]
    if not asked or {*asked} - {*known}:
        raise InputError(f"parameters: choose among {listed(known)}.")
    return list(dict.fromkeys(asked))


def _in_order(levels: Sequence[str]) -> list[str]:
    return by_number(distinct := list(dict.fromkeys(levels))) or distinct


def _label(result: FitResult, parameter: str, label: str | None = None) -> str:
    label = label or parameter_title(parameter)
    known = shipped_parameters().get(re.sub(r"_\d+$", "", parameter))  # a vector's members are numbered
    return with_unit(result.axis, label) if known and known.unit in ("length", "position") else label
