"""What the figures of color memory share: the axis of stimuli, and the names and styles of models."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any, NamedTuple, Protocol, TypeVar

from chromalex.color.distinct import distinct_colors
from chromalex.color.munsell import format_hue
from chromalex.errors import InputError
from chromalex.figures import (
    DASHED,
    DASHES,
    DOTTED,
    INK,
    SERIES,
    SOLID,
    Axis,
    Chart,
    Dash,
    HueStrip,
    Mark,
    dots,
    line,
    names_above,
    panels,
    rule_x,
    text,
)
from chromalex.memory.axis import MUNSELL_STEPS, FitAxis
from chromalex.memory.comparison_result import ComparisonResult, title
from chromalex.memory.factors import BARE_NUMBER
from chromalex.memory.fit_result import ObservedBias
from chromalex.memory.stimuli import CategoryView, SpectrumView, listed


class ModelStyle(NamedTuple):
    """How a model's predictions are told from the others'."""

    color: str
    dash: Dash = SOLID
    shape: str = "circle"


class _OfTrials(Protocol):
    @property
    def group(self) -> str | None: ...

    @property
    def condition(self) -> str: ...


_Row = TypeVar("_Row", bound=_OfTrials)

CLASS_NAMES = {"across": "Across", "good": "Good exemplar", "poor": "Poor exemplar"}
# Results of version 0.1.0 do not list their models' titles.
_MODEL_NAMES = {"all": "All categories", "all weighted": "All, weighted"}
_MODEL_STYLES = {
    "null": ModelStyle("#8c8c8c", DASHED, "square"),
    "drift": ModelStyle(INK, DOTTED, "triangle"),
    "named": ModelStyle(SERIES[2], (10, 3), "diamond"),
    "smooth": ModelStyle(SERIES[1]),
    "all": ModelStyle(SERIES[2], SOLID, "diamond"),
    "all weighted": ModelStyle(SERIES[1]),
    "swapped": ModelStyle(SERIES[3], DASHES[3], "triangle"),
}
_OTHER_COLORS = (SERIES[4], SERIES[5], SERIES[3], SERIES[6], "#6b4c9a", "#7a5230", "#b2182b")
_MOST_MODELS_DRAWN = 4
# A wheel's hues are not known, but a term that names a color can be drawn in it.
_TERM_COLORS = {
    "red": "#c8323a",
    "pink": "#dd7ba5",
    "orange": "#e07b1a",
    "yellow": "#c2a800",
    "brown": "#7a5230",
    "green": "#2e9150",
    "blue": "#2a6fbb",
    "purple": "#7d4fa8",
}


def hue_axis(spectrum: SpectrumView | None) -> Axis:
    """Positions from 0 to 1 over a strip of the spectrum's hues, or bare positions if there is none."""
    if spectrum is None:
        return Axis("Stimulus")
    hues = spectrum.hues
    strip = HueStrip([hue.position for hue in hues], [hue.hex for hue in hues], [hue.hue for hue in hues])
    return Axis(
        f"Munsell hue, at value {spectrum.value:g} and chroma {spectrum.chroma:g}",
        (0, 1),
        strip=strip,
        column="position",
    )


def stimulus_axis(axis: FitAxis) -> Axis:
    """The stimuli of a fit: a spectrum, a line or a circle."""
    if axis.spectrum or not axis.period:
        return replace(hue_axis(axis.spectrum), domain=axis.domain)
    parts = 6 if axis.period == 360 else 4
    ticks = [axis.period * index / parts for index in range(parts + 1)]
    period = axis.period

    def describe(at: float) -> dict[str, Any]:
        if axis.unit == MUNSELL_STEPS:
            return {"munsell_hue": format_hue(at)}
        return {} if period == 360 else {"hue_degrees": at * 360 / period}

    return Axis(f"Hue ({axis.unit})", axis.domain, ticks=ticks, format=text.number, describe=describe)


def share_axis(label: str) -> Axis:
    """Values from 0 to 1, with room above for the names of the categories."""
    return Axis(label, (0, 1.16), ticks=[0, 0.5, 1])


def category_names(categories: Sequence[CategoryView]) -> Mark:
    """Each category's name, above its prototype."""
    return names_above([each.mean for each in categories], [each.name for each in categories])


def category_colors(categories: Sequence[CategoryView]) -> tuple[str, ...]:
    """Each prototype's color, or else the color that its name stands for, or else one of the series'."""
    spare = cycle(SERIES[1:])
    return distinct_colors(
        [each.hex or _TERM_COLORS.get(each.name.lower()) or next(spare) for each in categories]
    )


def prototype_rules(
    categories: Sequence[CategoryView],
    x: Axis | None = None,
    axis: FitAxis | None = None,
    dash: Dash = DOTTED,
    width: float = 1,
) -> list[Mark]:
    """A named line at each prototype."""
    places, names = into_view([each.mean for each in categories], x, axis), [each.name for each in categories]
    rules = [
        rule_x(at, color=color, dash=dash, width=width, name=f"Prototype of {name}")
        for at, name, color in zip(places, names, category_colors(categories), strict=True)
    ]
    return [*rules, names_above(places, names, size=11)]


def into_view(positions: Sequence[float], x: Axis | None, axis: FitAxis | None) -> list[float]:
    """On a wheel, the same hues on the lap that `x` shows."""
    start = x.domain[0] or 0 if x else 0
    return [start + (at - start) % axis.period if axis and axis.period else at for at in positions]


def bias_axis(axis: FitAxis, values: Sequence[float], label: str = "Bias") -> Axis:
    """One range for every panel, with room above for the names of the prototypes."""
    return Axis(with_unit(axis, label), bias_domain(values))


def with_unit(axis: FitAxis, label: str) -> str:
    """A bare line's unit has no name."""
    return f"{label} ({axis.unit})" if axis.spectrum or axis.period else label


def interval_name(result: ComparisonResult) -> str:
    level = result.provenance.request.get("confidence", 0.95) if result.provenance else 0.95
    return f"{100 * level:g}% interval"


def column_name(column: str) -> str:
    """A column of the trials as an axis is labeled."""
    return (column[:1].upper() + column[1:]).replace("_", " ")


def factor_name(result: ComparisonResult) -> str:
    """What the conditions are levels of, as an axis is labeled."""
    return column_name(result.factor or "condition")


def categories_of(result: ComparisonResult, group: str | None) -> list[CategoryView]:
    """The group's own categories, or else the fit's."""
    own = (each.categories for each in getattr(result, "groups", None) or () if each.group == group)
    return next(own, getattr(result, "categories", []))


def bias_domain(values: Sequence[float]) -> tuple[float, float]:
    low, high = min([0, *values]), max([0, *values])
    return low - 0.04 * (high - low or 1), high + 0.16 * (high - low or 1)


def observed_bias(
    rows: Sequence[ObservedBias],
    label: str = "Observed",
    color: str = INK,
    at: Sequence[float] | None = None,
    shape: str = "circle",
) -> Mark:
    """The mean bias at each target, with its standard error."""
    return dots(
        at or [row.target for row in rows],
        [row.bias for row in rows],
        error=[row.se for row in rows],
        r=2.25 if len(rows) > 30 else 3.25,
        color=color,
        shape=shape,
        label=label,
        tips=[
            f"Bias {text.number(row.bias)} ± {text.number(row.se, 2)}\n{text.count(row.n, 'trial')}"
            for row in rows
        ],
        about={"trials": [row.n for row in rows]},
    )


def rows_of(trials: _OfTrials, rows: Sequence[_Row]) -> list[_Row]:
    """The rows of the same group and condition."""
    return [row for row in rows if (row.group, row.condition) == (trials.group, trials.condition)]


def condition_panels(
    result: ComparisonResult,
    rows: Sequence[_Row],
    panel: Callable[[_Row], Chart],
    conditions: list[str] | None,
    min_width: int = 320,
) -> Chart:
    """A panel for each row, or for those of `conditions`: names, or in one group "group, condition"."""
    names = [{row.condition, title(row.group, row.condition)} for row in rows]
    shown = [row for row, own in zip(rows, names, strict=True) if conditions is None or own & {*conditions}]
    if not shown:
        known = listed([title(row.group, row.condition) for row in rows])
        raise InputError(f"conditions: this figure has none of those. It has {known}.")
    charts = [
        (trials_title(result, row), panel(row).about(group=row.group, condition=row.condition))
        for row in shown
    ]
    return panels(charts, min_width=min_width)


def class_name(kind: str | None, unclassed: str) -> str:
    """A class of pairs as a heading or a legend gives it. Without categories, pairs have no class."""
    return "Across the boundary" if kind == "across" else CLASS_NAMES.get(kind or "", unclassed)


def model_name(result: ComparisonResult, model: str) -> str:
    """A model's name as a legend gives it."""
    titles = _MODEL_NAMES | {each.name: each.title for each in result.models}
    return titles.get(model, model[:1].upper() + model[1:])


def fitted_models(result: ComparisonResult) -> list[str]:
    return list(dict.fromkeys(fit.model for fit in result.fits))


def chosen_models(result: ComparisonResult, models: list[str] | None) -> list[str]:
    """The models asked for, or else all but those of one category that are nowhere the best."""
    fitted = fitted_models(result)
    if models is None:
        best = {verdict.winner for verdict in result.verdicts}
        few = len(fitted) <= _MOST_MODELS_DRAWN
        return [model for model in fitted if few or model in best or not model.startswith("only ")]
    if unknown := set(models) - set(fitted):
        raise InputError(f"models: {min(unknown)!r} was not fitted. Use any of: {', '.join(fitted)}.")
    return [model for model in fitted if model in models]


def model_line(result: ComparisonResult, model: str, x: Any, y: Any) -> Mark:
    color, dash, _ = model_style(model, fitted_models(result))
    return line(x, y, color=color, dash=dash, width=2, label=model_name(result, model))


def model_style(model: str, models: Sequence[str]) -> ModelStyle:
    """The style of one among all the fitted models, so that it stays the same whichever are drawn."""
    if model == "all" and "all weighted" in models:  # in gray print, only the dashes tell the two apart
        return _MODEL_STYLES[model]._replace(dash=(10, 3))
    if model in _MODEL_STYLES and not ("smooth" in models and model.startswith("all")):
        return _MODEL_STYLES[model]
    index = [other for other in models if other not in _MODEL_STYLES or other == model].index(model)
    own = _TERM_COLORS.get(model.removeprefix("only ").lower())
    return ModelStyle(own or _OTHER_COLORS[index % len(_OTHER_COLORS)], DASHES[2 + index % 2])


def trials_title(result: ComparisonResult, trials: _OfTrials) -> str:
    """The group and the condition."""
    parts = condition_name("Group", trials.group), condition_name(factor_name(result), trials.condition)
    return ", ".join(filter(None, parts)) or "All trials"


def condition_name(what: str, label: str | None) -> str:
    """A bare number, such as a set size, is told what it is."""
    return "" if label in (None, "all") else f"{what} {label}" if BARE_NUMBER.fullmatch(label) else label
