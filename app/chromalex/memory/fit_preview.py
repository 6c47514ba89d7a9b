"""What a fit would make of its settings: the defaults, the models that suit it, and its design.

A form shows this while it is being filled in, so settings that a fit would refuse are passed over.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field

from chromalex.arrays import Floats
from chromalex.color.spaces import StimulusSpace
from chromalex.errors import InputError
from chromalex.memory.axis import Axis, FitAxis
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.category_sources import Categories, place_categories
from chromalex.memory.choice_fitting import usual_method
from chromalex.memory.choice_models import CHOICE_MODELS
from chromalex.memory.comparison_result import ModelView
from chromalex.memory.data import Choices, Trials
from chromalex.memory.factors import as_factor, usual_demands, usual_factor
from chromalex.memory.groups import rivals
from chromalex.memory.joint.cells import Cells
from chromalex.memory.joint.formulas import Varies, parse_all
from chromalex.memory.joint.plan import OTHERS
from chromalex.memory.model_choice import (
    chosen_models,
    implied_models,
    lack,
    sampled_by_default,
    usual_censoring,
    usual_lapse,
)
from chromalex.memory.models import DEFAULT_MODELS, MODELS, Model
from chromalex.memory.models.adjustment import Named, Swapped
from chromalex.memory.models.paper import Form, PaperModel
from chromalex.memory.parameter_views import ParameterView, parameters_of
from chromalex.memory.selection import MOST_COMPARISONS
from chromalex.memory.stimuli import CategoryView, HueRange
from chromalex.schema import Name, Record

_PAPER = "paper"
_PAIR = ("target", "distractor")
_PAPER_VIEW = {
    "name": _PAPER,
    "title": "The paper’s models",
    "about": "Cibelli et al. (2016): each category alone and all together, with no drift.",
}
# Which parameters a model has does not depend on which categories it is given.
_ANY_CATEGORIES = ("one", "other")

Sources = Mapping[str, Categories | None]
"""Each group's categories, and the shared ones under the empty name. None stands for unfinished ones."""


class FitDraft(Record):
    """These are the fields of a fit's request on which others depend. The rest are ignored."""

    model_config = ConfigDict(extra="ignore")

    models: list[Name] | None = None
    method: Name | None = None
    means_by: Name | None = None
    factors: list[Name] | None = None
    group: Name | None = None
    vary: dict[Name, Varies] | None = None
    spectrum: HueRange | None = None
    conditions: list[Name] | None = None
    order: list[Name] | None = None
    lapse: bool | None = None
    swaps: bool | None = None
    censoring: bool | None = None
    category_weight: bool | None = None
    likelihood: Form = "mixture"


class ModelOption(Record):
    name: str
    title: str
    about: str
    lacks: str | None
    """Why it cannot be fitted."""
    fixed: bool
    """Whether it is fitted even unasked."""
    fitted: bool


class PlacedCategories(Record):
    categories: list[CategoryView]
    rule: str


class FitPreview(Record):
    """This is what a fit would do. A setting that does not apply to it is None."""

    models: list[ModelOption]
    wanted: list[str]
    """The models that were asked for, or the default ones, whether or not they suit."""
    axis: FitAxis
    placed: dict[str, PlacedCategories]
    """Each group's own categories on the axis, and the shared ones under the empty name."""
    groups: list[str]
    levels: list[str] | None
    """Those that `order` can have."""
    group: str | None = None
    factors: list[str] = Field(default_factory=list)
    usual_factor: str = "condition"
    """The column of which `condition` is a copy, or else that itself."""
    predictors: list[str] = Field(default_factory=list)
    lapse: bool | None = None
    swaps: bool | None = None
    censoring: bool | None = None
    category_weight: bool | Literal["some"] | None = None
    likelihood: Form | None = None
    joint: list[str] = Field(default_factory=list)
    """The titles of the models that are fitted across conditions."""
    parameters: list[ParameterView] = Field(default_factory=list)
    """Those models' parameters."""
    columns: dict[str, list[str]] = Field(default_factory=dict)
    """The columns that each entry of `vary` names."""


def preview_fit(trials: Trials, sources: Sources, draft: FitDraft) -> FitPreview:
    """Previews `fit`. With no `method`, each condition is fitted alone, whatever `vary` holds."""
    rows, has_own = _rows(trials.frame, draft), any(sources)
    groups = Cells.of([], draft.group, has_own, {}, rows).groups
    sources = {name: each for name, each in sources.items() if name in ("", *groups)}
    wanted = draft.models or implied_models(draft.likelihood) or DEFAULT_MODELS
    targets = trials.stimuli("target") if trials.has_targets else np.zeros(len(trials))
    published = _PAPER in wanted and trials.has_targets
    axis, named = _place(sources, trials.space, targets, draft.spectrum, published)
    circular = axis.geometry.circular
    suited = circular, trials.has_targets, bool(sources)

    options = [
        _option(each, (problem := lack(each, *suited)) and problem.brief, wanted) for each in MODELS.values()
    ]
    options.append(_paper_option(None if trials.has_targets else "needs targets", False, wanted))
    fitted = [each.name for each in options if each.fitted]

    def models(names: Sequence[str]) -> list[Model]:
        categories = _ANY_CATEGORIES * bool(sources)
        return [*chosen_models(names, *suited[:2], categories, draft.category_weight, "mixture").values()]

    lapse = usual_lapse(circular, published) if draft.lapse is None else draft.lapse
    swaps = None if np.isnan(trials.non_targets()).all() else draft.swaps is not False
    censoring = usual_censoring(published) if draft.censoring is None else draft.censoring
    by_default = draft.method == "bayes" and wanted is DEFAULT_MODELS
    joint = models(sampled_by_default(bool(sources)) if by_default else fitted) if draft.method else []
    if any(each.name == "named" for each in joint) and _are_rivals(named, groups):
        joint.append(Swapped(draft.category_weight is not False))
    parameters = _parameters(joint, axis, off={"lapse": not lapse, "swaps": not swaps})

    variations, known = parse_all(draft.vary or {}), {OTHERS, *(each.name for each in parameters)}
    in_force = {name: each for name, each in variations.items() if joint and name in known}
    usual = usual_factor(trials.frame)
    demands = [] if published else usual_demands(trials, usual)
    cells = Cells.of(draft.factors, draft.group, has_own, in_force, rows, usual, demands)
    levels = [cells.frame[name].cat.categories.tolist() for name in cells.factors]
    return FitPreview(
        models=options,
        wanted=list(wanted),
        axis=axis.view((0, 1)),
        placed=_views(named, axis),
        groups=groups,
        levels=_levels_to_order(levels, draft.order) if trials.has_targets else None,
        group=cells.group,
        factors=cells.factors,
        usual_factor=usual,
        predictors=[name for name in cells.frame if name not in cells.crossed],
        lapse=lapse,
        swaps=swaps,
        censoring=censoring if trials.has_targets and not circular else None,
        category_weight=_weighted(models(fitted), draft.category_weight) if sources else None,
        likelihood=draft.likelihood if published and not circular else None,
        joint=[each.title for each in joint],
        parameters=parameters,
        columns={
            name: list(dict.fromkeys(variable.column for variable in each.variables))
            for name, each in variations.items()
        },
    )


def preview_fit_choices(choices: Choices, sources: Sources, draft: FitDraft) -> FitPreview:
    """Previews `fit_choices`."""
    rows = _rows(choices.frame, draft)
    matched = (draft.method or usual_method(rows.query("trials != 0"))) == "range-matched"
    stimuli = np.concatenate([choices.stimuli(name)[choices.frame.index.isin(rows.index)] for name in _PAIR])
    axis, named = _place(sources, choices.space, stimuli, draft.spectrum, False)
    wanted, without = draft.models or list(CHOICE_MODELS), None if sources else "needs categories"

    def lacks(model: Model) -> str | None:
        if matched and model.name != "null":
            return "not by range matching"
        return without if model.needs_categories else None

    levels = [as_factor(rows["condition"]).cat.categories.tolist()]
    return FitPreview(
        models=[
            *(_option(each, lacks(each), wanted) for each in CHOICE_MODELS.values()),
            _paper_option(without, matched, wanted),
        ],
        wanted=wanted,
        axis=axis.view((0, 1)),
        placed=_views(named, axis),
        groups=as_factor(rows["group"]).cat.categories.tolist(),
        levels=None if matched or draft.means_by == "condition" else _levels_to_order(levels, draft.order),
    )


def _rows(frame: pd.DataFrame, draft: FitDraft) -> pd.DataFrame:
    """Keeps the chosen conditions: all while there is none, and no more than a fit can have."""
    present = frame["condition"].unique().tolist()
    chosen = [name for name in present if name in (draft.conditions or ())] or present
    return frame[frame["condition"].isin(chosen[:MOST_COMPARISONS])]


def _place(
    sources: Sources, space: StimulusSpace, stimuli: Floats, hues: HueRange | None, as_published: bool
) -> tuple[Axis, dict[str, NamedCategories]]:
    """Places the categories that are finished. If they are refused, the axis is the trials' own."""
    finished = {name: each for name, each in sources.items() if each}
    with suppress(InputError):
        return place_categories(finished, space, stimuli, hues, as_published)
    with suppress(InputError):
        return place_categories({}, space, stimuli, None)
    return Axis(space), {}


def _views(named: Mapping[str, NamedCategories], axis: Axis) -> dict[str, PlacedCategories]:
    return {
        name: PlacedCategories(categories=each.view(axis), rule=each.categories.rule)
        for name, each in named.items()
    }


def _are_rivals(named: Mapping[str, NamedCategories], groups: Sequence[str]) -> bool:
    own = {group: found for group in groups if (found := named.get(group, named.get("")))}
    return bool(rivals(own, len(groups)))


def _option(model: Model, lacks: str | None, wanted: Sequence[str]) -> ModelOption:
    fixed, view = model.name == "null", ModelView.of(model).model_dump(include=set(_PAPER_VIEW))
    return ModelOption(**view, lacks=lacks, fixed=fixed, fitted=not lacks and (fixed or model.name in wanted))


def _paper_option(lacks: str | None, fixed: bool, wanted: Sequence[str]) -> ModelOption:
    fitted = not lacks and (fixed or _PAPER in wanted)
    return ModelOption(**_PAPER_VIEW, lacks=lacks, fixed=fixed, fitted=fitted)


def _weighted(models: Sequence[Model], asked: bool | None) -> bool | Literal["some"]:
    """Says whether the models of named categories have a weight. The paper's count as one."""
    weights = {
        each.weighted for each in models if isinstance(each, Named) and not isinstance(each, PaperModel)
    }
    if papers := [each.weighted for each in models if isinstance(each, PaperModel)]:
        weights.add(any(papers))
    # With none in the tables, the findings still fit one.
    return "some" if len(weights) > 1 else next(iter(weights), asked is not False)


def _parameters(models: Sequence[Model], axis: Axis, off: Mapping[str, bool]) -> list[ParameterView]:
    space = "circle" if axis.geometry.circular else "line"
    views = {view.name: view for model in models for view in parameters_of(model)[space]}
    kept = [view for view in views.values() if not off.get(view.switch or "")]
    return sorted(kept, key=lambda view: (view.coefficient, bool(view.switch)))


def _levels_to_order(factors: Sequence[list[str]], order: Sequence[str] | None) -> list[str] | None:
    """Gives the levels of the factor that `order` is of, or else of one that is not numbers."""

    def rank(levels: list[str]) -> tuple[bool, bool]:
        return bool({*levels} & {*(order or ())}), bool(
            pd.to_numeric(pd.Series(levels), "coerce").isna().any()
        )

    return max((levels for levels in factors if len(levels) > 1), key=rank, default=None)
