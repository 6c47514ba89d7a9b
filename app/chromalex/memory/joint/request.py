"""Makes a fit's joint models from its request, and refuses those that cannot be fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chromalex.errors import InputError
from chromalex.memory.joint.cells import Cells
from chromalex.memory.joint.formulas import Variation
from chromalex.memory.joint.model import JointModel
from chromalex.memory.joint.plan import OTHERS, Plan, Predictors
from chromalex.memory.joint.priors import Prior, linked_priors
from chromalex.memory.models.growing import with_every_parameter
from chromalex.memory.responses import ResponseLikelihood
from chromalex.memory.stimuli import listed

_MOST_TRIALS = 100_000
# Trials times items times (categories + 2), which the predictive checks hold at each of 56 errors.
_MOST_SIZE = 1_000_000
_MOST_SUBJECT_VALUES = 6000
# Subjects' effects times coefficients squared, which is the work in standardizing them.
_MOST_ALGEBRA = 2e8
_MOST_COEFFICIENTS, _MOST_TABLES = 1000, 200


def joint_models(
    likelihoods: Mapping[str, Sequence[ResponseLikelihood]],
    cells: Cells,
    variations: Mapping[str, Variation],
    priors: Mapping[str, Prior] | None,
) -> list[JointModel]:
    """Each model has a likelihood of all the trials for each group. Only a posterior has `priors`."""
    trials = likelihoods["null"][0].condition
    grown = (replace(own[0], model=with_every_parameter(own[0].model)) for own in likelihoods.values())
    names = list(dict.fromkeys(each.name for own in grown for each in own.parameters()))
    for field, given in (("vary", [name for name in variations if name != OTHERS]), ("priors", priors or ())):
        if unknown := [name for name in given if name not in names]:
            raise InputError(f"{field}: these models have no {listed(unknown)}. They have {listed(names)}.")

    frame = (
        cells.frame
        if cells.crossed
        else cells.frame.assign(condition=pd.Categorical(["all"] * len(cells.frame)))
    )
    predictors = Predictors(frame, cells.crossed or ["condition"], trials.design.subject)
    plan = Plan.of(predictors, variations, np.isfinite(trials.non_targets).sum(axis=1) > 0)
    group = frame[cells.group].cat.codes.to_numpy() if cells.group else np.zeros(len(frame), np.intp)
    models = [JointModel(name, own, group, plan, priors is not None) for name, own in likelihoods.items()]
    for each in models:
        _check_size(each)
        if priors:
            layout = each.likelihood.layout
            linked_priors(each.likelihood, layout.values(layout.start({})), priors)
    return models


def _check_size(joint: JointModel) -> None:
    trials, model = joint.trials, joint.likelihood.model
    fewer = "Share some parameters with `vary`, or fit fewer conditions."
    if model.tabulated and len(joint.unit_trials) > _MOST_TABLES:
        raise InputError(
            f"models: {joint.name!r} can have {_MOST_TABLES} different sets of parameters. {fewer}"
        )
    if joint.coefficients > _MOST_COEFFICIENTS:
        raise InputError(f"vary: {joint.name!r} would have over {_MOST_COEFFICIENTS:,} coefficients. {fewer}")
    if not joint.by_subject:
        return
    size = (1 + trials.non_targets.shape[1]) * (2 + len(trials.categories) * model.needs_categories)
    if len(trials.target) > (most := min(_MOST_TRIALS, _MOST_SIZE // size)):
        raise InputError(
            f"method: a posterior of {joint.name!r} can have {most:,} trials. Use `ml`, or fewer."
        )
    places = len(np.unique(trials.design.subject * len(joint.plan.conditions) + joint.plan.cell))
    own = sum(
        min(places if each.effects.of_cells else np.inf, trials.design.subjects * each.effects.varying.sum())
        for each in joint.members
    )
    reported = places * len(joint.likelihood.layout.columns)
    if max(own, reported) > _MOST_SUBJECT_VALUES or own * joint.coefficients**2 > _MOST_ALGEBRA:
        raise InputError(
            f"vary: {joint.name!r} would have {joint.coefficients:,} coefficients and {max(own, reported):,} "
            f"values for its subjects, which is too many to sample. {fewer}"
        )
