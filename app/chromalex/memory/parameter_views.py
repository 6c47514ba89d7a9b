"""Describes the models' parameters before any trials are fitted, for a form or a figure."""

from functools import cache
from typing import Literal

import numpy as np

from chromalex.memory.condition import Condition, Ruler
from chromalex.memory.design import Design
from chromalex.memory.geometry import CIRCLE, LINE, TURN, HueCategories
from chromalex.memory.joint.priors import link_of
from chromalex.memory.joint_records import Link
from chromalex.memory.models import MODELS, Model
from chromalex.memory.models.drift import drift_parameters
from chromalex.memory.models.growing import with_every_parameter
from chromalex.memory.responses import ResponseLikelihood, ResponseRange
from chromalex.schema import Record

_TITLES = {
    "concentration": "Concentration κ",
    "lapse": "Lapse rate",
    "swap": "Swap rate",
    "drift_cos": "Drift, cosine",
    "drift_sin": "Drift, sine",
    "j_bar": "Mean precision J̄",
    "tau": "Precision's scale τ",
    "t_scale": "Scale of t",
    "c": "Strength c",
    "kappa": "Precision κ",
    "d_prime": "Strength d′",
}
_SWITCHES = {"lapse": "lapse", "swap": "swaps", "category_weight": "category_weight"}


class ParameterView(Record):
    """This describes a parameter, by the name that `vary` and `priors` know it by."""

    name: str
    title: str
    link: Link
    unit: Literal["length", "position", "per length"] | None
    coefficient: bool
    """Whether it is a coefficient of the drift or of a curve."""
    switch: str | None
    """The setting of `fit` that leaves it out when false."""


def parameters_of(model: Model) -> dict[str, list[ParameterView]]:
    """Gives the parameters that a model can have in each of its spaces, with lapses and swaps."""
    views = {}
    for space in model.spaces:
        trials = _any_trials(space == "circle")
        drift = {each.name for each in drift_parameters(trials)}
        views[str(space)] = [
            ParameterView(
                name=each.name,
                title=parameter_title(each.name),
                link=link_of(each),
                unit=each.unit,
                coefficient=each.name in drift or not each.reported,
                switch=_SWITCHES.get(each.name),
            )
            for each in ResponseLikelihood(
                with_every_parameter(model), trials, ResponseRange(), True
            ).parameters()
        ]
    return views


def parameter_title(name: str) -> str:
    """Gives a parameter's name as a heading has it."""
    return _TITLES.get(name) or (name[:1].upper() + name[1:]).replace("_sd", " SD").replace("_", " ")


@cache
def shipped_parameters() -> dict[str, ParameterView]:
    """Gives the parameters of all the shipped models, by name."""
    views = (view for model in MODELS.values() for own in parameters_of(model).values() for view in own)
    return {view.name: view for view in views}


@cache
def _any_trials(circular: bool) -> Condition:
    """A model declares its parameters for some trials, though only their bounds and starts depend on them."""
    geometry, count = CIRCLE if circular else LINE, 60
    target = np.linspace(0, TURN if circular else 1, count, endpoint=False)
    design = Design(np.zeros(count, np.intp), np.ones(count), np.zeros(1, np.intp), (0,))
    categories = HueCategories.of(geometry, [0.25, 0.75], [0.2, 0.2])
    return Condition(Ruler(geometry, 1.0), design, target, target + 0.1, target[:, None] + 0.5, categories)
