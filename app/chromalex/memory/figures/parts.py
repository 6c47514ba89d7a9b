"""What the figures of color memory share: the axis of stimuli, and the names and styles of models."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from chromalex.figures import (
    DASHED,
    DASHES,
    DOTTED,
    MUTED,
    SERIES,
    SOLID,
    Axis,
    Dash,
    HueStrip,
    Mark,
    labels,
    rule_x,
    text,
)
from chromalex.memory.axis import FitAxis
from chromalex.memory.comparison_result import FitVerdict
from chromalex.memory.stimuli import CategoryView, SpectrumView


class ModelStyle(NamedTuple):
    """How a model's predictions are told from the others'."""

    color: str
    dash: Dash = SOLID
    shape: str = "circle"


CLASS_NAMES = {"across": "Across", "good": "Good exemplar", "poor": "Poor exemplar"}
_MODEL_NAMES = {"all": "All categories", "all weighted": "All, weighted"}
_MODEL_STYLES = {
    "null": ModelStyle("#8c8c8c", DASHED, "square"),
    "all": ModelStyle(SERIES[2], SOLID, "diamond"),
    "all weighted": ModelStyle(SERIES[1]),
    "swapped": ModelStyle(SERIES[1], DASHES[3], "triangle"),
}
_OTHER_COLORS = (SERIES[3], SERIES[6], SERIES[4], SERIES[5], "#6b4c9a", "#7a5230")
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
        f"Munsell hue, at value {spectrum.value:g} and chroma {spectrum.chroma:g}", (0, 1), strip=strip
    )


def stimulus_axis(axis: FitAxis) -> Axis:
    """The stimuli of a fit: a spectrum, a line or a circle."""
    if axis.spectrum or not axis.period:
        return replace(hue_axis(axis.spectrum), domain=axis.domain)
    parts = 6 if axis.period == 360 else 4
    ticks = [axis.period * index / parts for index in range(parts + 1)]
    return Axis(f"Hue ({axis.unit})", axis.domain, ticks=ticks, format=text.number)


def share_axis(label: str) -> Axis:
    """Values from 0 to 1, with room above for the names of the categories."""
    return Axis(label, (0, 1.16), ticks=[0, 0.5, 1])


def category_names(categories: Sequence[CategoryView], lift: float = 9) -> Mark:
    """Each category's name at its prototype, `lift` pixels above the height 1."""
    return labels(
        [each.mean for each in categories], 1, [each.name for each in categories], dy=-lift, size=12
    )


def category_color(category: CategoryView) -> str:
    """The prototype's color, or else the color that the category's name stands for."""
    return category.hex or _TERM_COLORS.get(category.name.lower(), MUTED)


def prototype_rules(categories: Sequence[CategoryView]) -> list[Mark]:
    """A named, dotted line at each prototype."""
    return [
        rule_x(each.mean, color=category_color(each), dash=DOTTED, text=each.name, row=index % 2)
        for index, each in enumerate(categories)
    ]


def class_name(kind: str | None, unclassed: str) -> str:
    """A class of pairs as a heading or a legend gives it. Without categories, pairs have no class."""
    return "Across the boundary" if kind == "across" else CLASS_NAMES.get(kind or "", unclassed)


def model_name(model: str) -> str:
    """A model's name as a legend gives it."""
    return _MODEL_NAMES.get(model, model[:1].upper() + model[1:])


def model_style(model: str, models: Sequence[str]) -> ModelStyle:
    """The style of one among all the fitted models, so that it stays the same whichever are drawn."""
    if model == "all" and "all weighted" in models:  # in gray print, only the dashes tell the two apart
        return _MODEL_STYLES[model]._replace(dash=(10, 3))
    if model in _MODEL_STYLES:
        return _MODEL_STYLES[model]
    index = [other for other in models if other not in _MODEL_STYLES].index(model)
    own = _TERM_COLORS.get(model.removeprefix("only ").lower())
    return ModelStyle(own or _OTHER_COLORS[index % len(_OTHER_COLORS)], DASHES[2 + index % 2])


def trials_title(verdict: FitVerdict) -> str:
    """The group and the condition. A bare number, such as a set size, is told what it is."""
    named = (("Group", verdict.group), ("Condition", verdict.condition))
    parts = [
        f"{what} {label}" if re.fullmatch(r"[\d.,-]+", label) else label
        for what, label in named
        if label and label != "all"
    ]
    return ", ".join(parts) or "All trials"
