"""Puts reconstruction trials on a fit's axis, and makes each condition of them ready for the models."""

import numpy as np
import pandas as pd

from chromalex.arrays import Bools
from chromalex.errors import InputError
from chromalex.memory.axis import Axis
from chromalex.memory.condition import Condition, Ruler
from chromalex.memory.data import Trials
from chromalex.memory.design import Design
from chromalex.memory.geometry import HueCategories
from chromalex.memory.responses import ResponseRange
from chromalex.memory.stimuli import Stimulus


def on_axis(trials: Trials, axis: Axis, with_non_targets: bool = False) -> pd.DataFrame:
    """Each trial's `subject`, `condition`, `target` and `error` on the axis, and any non-targets as `item_N`.

    Where only the errors are known, every target is at zero.
    """
    others = trials.non_targets()[:, : None if with_non_targets else 0]
    if trials.has_targets:
        target, response = (axis.place(trials.stimuli(name), trials.space) for name in ("target", "response"))
        error, others = axis.geometry.difference(response, target), axis.place(others, trials.space)
    else:
        target, error = np.zeros(len(trials)), trials.errors()
    items = {f"item_{number}": column for number, column in enumerate(others.T)}
    return trials.frame[["subject", "condition"]].assign(target=target, error=error, **items)


def chosen_trials(
    trials: Trials, conditions: list[str] | None, ends: tuple[Stimulus, Stimulus] | None, axis: Axis
) -> Bools:
    """Says which trials are in those conditions, with targets between those ends."""
    chosen = np.ones(len(trials), bool)
    if conditions:
        chosen &= trials.frame["condition"].isin(conditions).to_numpy()
    if ends:
        chosen &= axis.between(axis.place(trials.stimuli("target"), trials.space), ends, "target_range")
    if not chosen.any():
        raise InputError("target_range: no trial has a target from the first value to the second.")
    return chosen


def response_scale(rows: pd.DataFrame, axis: Axis, censored: bool) -> tuple[Ruler, ResponseRange]:
    """Gives the models' units and the range of the responses, which are the same in every condition."""
    if axis.geometry.circular:
        return Ruler(axis.geometry, axis.unit), ResponseRange()
    target, error = rows["target"].to_numpy(), rows["error"].to_numpy()
    ruler = Ruler.for_line(axis.geometry, target, error)
    return ruler, ResponseRange.of_line(ruler.place(target + error), censored)


def as_condition(
    rows: pd.DataFrame, ruler: Ruler, categories: HueCategories, folds: "pd.Series[int]", seed: int
) -> tuple[list[str], Condition]:
    """Gives the names of the rows' subjects, and the rows as the models see them. `folds` is by subject."""
    subject, subjects = pd.factorize(rows["subject"], sort=True)
    design = Design(subject, np.ones(len(rows)), folds[subjects].to_numpy(), (seed,))
    target, others = rows["target"].to_numpy(), np.sort(rows.filter(like="item_").to_numpy(float))
    stimuli = target, target + rows["error"].to_numpy(), others[:, ~np.isnan(others).all(axis=0)]
    target, response, others = map(ruler.place, stimuli)
    return subjects.tolist(), Condition(
        ruler, design, target, response, others, ruler.place_categories(categories)
    )
