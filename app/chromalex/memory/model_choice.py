"""Which models a fit is asked for, and which of them suit its trials."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PlainSerializer, WithJsonSchema, WrapValidator

from chromalex.analysis import analysis
from chromalex.errors import InputError
from chromalex.memory.comparison_result import ModelView
from chromalex.memory.models import DEFAULT_MODELS, MODELS, Model
from chromalex.memory.models.adjustment import Named
from chromalex.memory.models.paper import Form, paper_models
from chromalex.memory.parameter_views import ParameterView, parameter_title, parameters_of, shipped_parameters
from chromalex.result import Result

_PAPER = "paper"


def _name_or_model(given: object, _: Callable[[object], object]) -> object:
    if isinstance(given, Model) or (isinstance(given, str) and given in (*MODELS, _PAPER)):
        return given
    if isinstance(given, type) and issubclass(given, Model):
        raise ValueError(f"give an instance, {given.__name__}(), and not the class")
    raise ValueError(f"there is no model {str(given)[:40]!r}. Use any of: {', '.join(MODELS)}, {_PAPER}")


def _as_list(given: object, check: Callable[[object], object]) -> object:
    return check([given] if isinstance(given, str | Model | type) else given)


_NAME = {"type": "string", "enum": [*MODELS, _PAPER]}
_LIST = Field(min_length=1, max_length=40)
ModelChoice = Annotated[
    list[
        Annotated[Any, WrapValidator(_name_or_model), PlainSerializer(lambda one: getattr(one, "name", one))]
    ],
    _LIST,
    WrapValidator(_as_list),
    WithJsonSchema({"anyOf": [_NAME, {"type": "array", "items": _NAME, "minItems": 1, "maxItems": 40}]}),
]


class OfferedModel(ModelView):
    """This describes a model, with the parameters that it can have in each space."""

    parameters: dict[str, list[ParameterView]]


class ModelsResult(Result):
    """These are the models that `fit` offers."""

    models: list[OfferedModel]
    default: list[str]
    titles: dict[str, str]
    """The title of each parameter that a table can have."""


@analysis
def list_models() -> ModelsResult:
    """List the models of reconstruction, with their sources and what each needs of the trials."""
    return ModelsResult(
        models=[
            OfferedModel(**dict(ModelView.of(each)), parameters=parameters_of(each))
            for each in MODELS.values()
        ],
        default=list(DEFAULT_MODELS),
        titles={name: parameter_title(name) for name in ("concentration", *shipped_parameters())},
    )


def sampled_by_default(has_categories: bool) -> list[str]:
    """Names the models of a posterior that was not told which."""
    return ["null", "drift", "named"] if has_categories else ["null"]


def implied_models(form: Form) -> list[str] | None:
    """Names the models that a likelihood stands for, where none were asked for."""
    return [_PAPER] if form == "paper" else None


def usual_lapse(circular: bool, as_published: bool) -> bool:
    """Says whether guesses are fitted by default. `as_published` means with the paper's models."""
    return circular or not as_published


def usual_censoring(as_published: bool) -> bool:
    """Says whether responses at the ends of a line are censored by default."""
    return not as_published


class Lack(NamedTuple):
    """This is why a model does not suit some trials, for a form and for a refusal."""

    brief: str
    in_full: str


def lack(model: Model, circular: bool, has_targets: bool, has_categories: bool) -> Lack | None:
    """Says what keeps the model from being fitted, if anything."""
    if (space := "circle" if circular else "line") not in model.spaces:
        return Lack(f"not on a {space}", f"is not defined on a {space}")
    if model.needs_targets and not has_targets:
        return Lack("needs targets", "needs each trial's target, and these trials have errors only")
    if model.needs_categories and not has_categories:
        return Lack("needs categories", "needs `categories`")
    return None


def chosen_models(
    asked: Sequence[str | Model] | None,
    circular: bool,
    has_targets: bool,
    categories: Sequence[str],
    weighted: bool | None,
    form: Form,
) -> dict[str, Model]:
    """Gives the models by name, with the null first. A default that does not suit the trials is left out."""
    suited = circular, has_targets, bool(categories)
    chosen = {"null": MODELS["null"]}
    for each in asked or [name for name in DEFAULT_MODELS if not lack(MODELS[name], *suited)]:
        if each == _PAPER:
            models = paper_models(categories, circular if weighted is None else weighted, form)
        elif isinstance(each, Model):
            models = [_own_model(each, chosen)]
        else:
            model = MODELS[each]
            models = [replace(model, weighted=weighted is not False) if isinstance(model, Named) else model]
        for model in models:
            if problem := lack(model, *suited):
                raise InputError(f"models: {model.name!r} {problem.in_full}.")
            chosen[model.name] = model
    return chosen


def _own_model(model: Model, chosen: dict[str, Model]) -> Model:
    name = getattr(model, "name", None)
    if model in MODELS.values():
        return model
    if not (name and isinstance(name, str)) or name in MODELS or name in chosen:
        raise InputError(f"models: give {type(model).__name__} a `name` that no other model has.")
    # A copy is compiled afresh, in case the model has changed since it was last fitted.
    return copy(model)
