"""The request for a 2AFC fit, and its answers sorted into groups, conditions and means."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Ints
from chromalex.color.munsell import format_hue
from chromalex.errors import InputError
from chromalex.io.observations import Choices
from chromalex.library import Library
from chromalex.memory.axis import Axis
from chromalex.memory.category_sources import CategorySource, NamedCategories, resolve_categories
from chromalex.memory.choice_fits import FEW_PAIRS, ChoiceLikelihood
from chromalex.memory.comparison import (
    MOST_COMPARISONS,
    ComparisonRequest,
    Contest,
    check_size,
    rival_categories,
)
from chromalex.memory.discrimination import classify_pairs
from chromalex.memory.estimation import Design
from chromalex.memory.geometry import HueCategories
from chromalex.memory.statistics import Means, levels, summarize
from chromalex.memory.stimuli import in_field, listed
from chromalex.schema import Name

MOST_MEANS = 200

ChoiceMethod = Literal["binomial", "range-matched"]


class FitChoicesRequest(ComparisonRequest):
    categories: CategorySource | None = None
    """For every group that `group_categories` does not name."""
    group_categories: dict[Name, CategorySource] = Field({}, max_length=MOST_COMPARISONS)
    """Each group's own. Two groups with different categories are also fitted with them swapped."""
    method: ChoiceMethod | None = None
    """Default: `binomial` where the numbers of trials are known, else the paper's `range-matched`."""
    means_by: Literal["class", "pair", "condition"] = "class"
    """What the mean accuracies are over: across, good and poor exemplar; each pair; or each condition, in
    which case conditions are fitted together."""


@dataclass(frozen=True)
class ChoicePart:
    """One group in one condition. Its rows are right or wrong answers, and each belongs to a labeled mean."""

    contest: Contest[ChoiceLikelihood]
    labels: list[str]
    mean_index: Ints
    observed: Means

    def names(self) -> dict[str, str]:
        return {"group": self.contest.group or "", "condition": self.contest.condition}


@dataclass(frozen=True)
class PlacedChoices:
    axis: Axis
    domain: tuple[float, float]
    named: dict[str, NamedCategories]
    parts: list[ChoicePart]
    counted: bool  # whether the numbers of trials are known


def place_choices(request: FitChoicesRequest, library: Library) -> PlacedChoices:
    with in_field("dataset"):
        data = library.dataset(request.dataset, Choices)
    (kept,) = np.nonzero(request.rows_in_conditions(data.condition) & (data.trials != 0))
    counted = not np.isnan(data.trials[kept]).any()
    if not len(kept):
        raise InputError("dataset: its rows hold no trials.")
    if request.method == "binomial" and not counted:
        raise InputError(
            "method: a binomial fit needs the number of trials behind each proportion. "
            "Add a `trials` column to the file, or use `range-matched`."
        )
    groups, group = levels(data.group[kept])
    conditions, condition = (["all"], 0) if request.means_by == "condition" else levels(data.condition[kept])
    cells, cell = np.unique(np.multiply(condition, len(groups)) + group, return_inverse=True)

    stimuli = np.concatenate([data.target[kept], data.distractor[kept]])
    fields, sources = _sources(request, groups, np.unique(data.group).tolist())
    axis, found = resolve_categories(sources, data.space, stimuli, request.spectrum, library)
    named = {name: found[fields[name]] for name in groups}
    check_size(len(cells), len(kept), max(len(each.names) for each in named.values()))
    domain = axis.domain(axis.place(stimuli, data.space), *(each.stimuli for each in named.values()))
    differ = len(groups) == 2 and sources[fields[groups[0]]] != sources[fields[groups[1]]]

    parts = []
    for number, (in_condition, in_group) in enumerate(divmod(code, len(groups)) for code in cells.tolist()):
        rivals = rival_categories(named[groups[in_group]])
        if differ:
            rivals["swapped"] = named[groups[1 - in_group]].categories
        title = groups[in_group], conditions[in_condition]
        parts.append(
            _part(request, data, kept[cell == number], title, rivals, axis, float(np.ptp(domain)), counted)
        )
    return PlacedChoices(axis, domain, named, parts, counted)


def _sources(
    request: FitChoicesRequest, groups: list[str], known: list[str]
) -> tuple[dict[str, str], dict[str, CategorySource]]:
    """For each group, the request field that holds its categories; and those fields' values."""
    if unknown := [name for name in request.group_categories if name not in known]:
        raise InputError(
            f"group_categories: the dataset has no group {listed(unknown)}. It has {listed(known)}."
        )
    fields, sources = {}, {}
    for name in groups:
        fields[name] = f"group_categories.{name}" if name in request.group_categories else "categories"
        source = request.group_categories.get(name, request.categories)
        if source is None:
            raise InputError(
                f"categories: the group {name!r} has none. Give `categories` or `group_categories`."
            )
        sources[fields[name]] = source
    return fields, sources


def _part(
    request: FitChoicesRequest,
    data: Choices,
    rows: Ints,
    title: tuple[str, str],
    rivals: dict[str, HueCategories],
    axis: Axis,
    span: float,
    counted: bool,
) -> ChoicePart:
    # Each row becomes its right answers and its wrong ones, so that trials and proportions are treated alike.
    shares = np.column_stack([1 - data.correct[rows], data.correct[rows]])
    weight = (shares * (data.trials[rows, None] if counted else 1)).ravel()
    (answers,) = np.nonzero(weight)
    shown = data.target[rows[answers // 2]] + 1j * data.distractor[rows[answers // 2]]
    order = np.argsort(shown, kind="stable")
    answers, (pairs, pair) = answers[order], np.unique(shown[order], return_inverse=True)
    rows, correct, weight = rows[answers // 2], answers % 2 == 1, weight[answers]

    target, distractor = axis.place(pairs.real, data.space), axis.place(pairs.imag, data.space)
    step = axis.geometry.difference(distractor, target)
    models = {
        name: ChoiceLikelihood(each, target, step, pair, correct, span) for name, each in rivals.items()
    }
    subjects, subject = levels(data.subject[rows])
    design = Design(subject, weight)

    if request.means_by == "class":
        classes, index = np.unique(classify_pairs(rivals["all"], target, distractor), return_inverse=True)
        labels, mean_index = classes.tolist(), index[pair]
    elif request.means_by == "condition":
        labels = levels(data.condition[np.sort(rows)])[0]
        mean_index = np.argsort(labels)[np.unique(data.condition[rows], return_inverse=True)[1]]
    else:
        name = format_hue if data.space.kind == "munsell" else lambda value: f"{value * axis.unit:.6g}"
        labels, mean_index = (
            [f"{name(each.real)} vs {name(each.imag)}" for each in pairs[: MOST_MEANS + 1]],
            pair,
        )
    if len(labels) > MOST_MEANS:
        raise InputError(f"means_by: that is over {MOST_MEANS} means. Use `class`.")
    by = subject if design.resampled == "subjects" else None
    observed = summarize(mean_index, correct.astype(float), weight, by)
    if by is None and not counted:
        observed.se[:] = np.nan
    cost = (2 * len(rows) + 100 * len(pairs) * (len(pairs) <= FEW_PAIRS)) * len(models)
    return ChoicePart(Contest(*title, subjects, design, models, cost), labels, mean_index, observed)
