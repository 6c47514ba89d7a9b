"""Gives a study's cells, and its trials as a whole, the likelihoods of the models that were asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from chromalex.errors import InputError
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.comparison_result import title
from chromalex.memory.condition import Condition, Ruler
from chromalex.memory.design import deal_subjects
from chromalex.memory.findings.asking import models_behind_findings
from chromalex.memory.fitter.comparison import Comparison
from chromalex.memory.groups import rivals
from chromalex.memory.model_choice import chosen_models
from chromalex.memory.models import Model
from chromalex.memory.models.adjustment import Swapped
from chromalex.memory.models.paper import Form, PaperModel
from chromalex.memory.responses import ResponseLikelihood, ResponseRange
from chromalex.memory.study import Study, condition_name
from chromalex.memory.trial_checks import trial_notes
from chromalex.memory.trial_rows import as_condition, response_scale

_FEWEST_TARGETS = 3  # with fewer, even the drift is not determined

Asked = Sequence[str | Model] | None


@dataclass(frozen=True)
class Fitting:
    """A fitting is a study with the settings that every model of it shares."""

    study: Study
    lapses: bool
    censored: bool
    weighted: bool | None
    form: Form
    seed: int

    def asks_findings(self, asked: Asked) -> bool:
        """The findings come with any model of bias. This also refuses one that does not suit the trials."""
        return any(
            model.needs_targets for group in self.study.named for model in self._models(asked, group).values()
        )

    def comparisons(self, asked: Asked) -> tuple[list[Comparison[ResponseLikelihood]], list[str]]:
        """Gives the models of each cell, and notes on the trials."""
        study, comparisons = self.study, []
        notes = study.notes + trial_notes(study.labeled_rows(), *self._scale, self.lapses, study.has_targets)
        behind = models_behind_findings(study.has_categories) if self.asks_findings(asked) else ["null"]
        by_group = {group: (self._models(behind, group), self._models(asked, group)) for group in study.named}
        for group, levels, rows in study.by_cell():
            (hidden, shown), name = by_group[group], condition_name(levels)
            subjects, trials = self._condition(rows, study.named[group])
            usable = hidden | shown
            if len(np.unique(trials.target)) < _FEWEST_TARGETS:
                usable = {
                    k: each
                    for k, each in usable.items()
                    if isinstance(each, PaperModel) or not each.needs_targets
                }
            if shown.keys() - usable:
                notes.append(
                    f"“{title(group, name)}” has under {_FEWEST_TARGETS} targets: too few to fit a bias."
                )
            likelihoods = {key: self._likelihood(model, trials, group) for key, model in usable.items()}
            tabled, named = [key for key in shown if key in usable], study.named[group]
            crossed, rival = levels if len(levels) > 1 else {}, group in self._rivals
            design = crossed, rival, study.orders, study.cells.lone_factor
            comparisons.append(Comparison(group or None, name, subjects, likelihoods, tabled, named, *design))
        return comparisons, notes

    def of_all_trials(self, asked: Asked) -> tuple[list[str], dict[str, list[ResponseLikelihood]]]:
        """Gives the subjects, and each model's likelihood of all the trials with each group's categories."""
        likelihoods: dict[str, list[ResponseLikelihood]] = {}
        for group, named in self.study.named.items():
            subjects, trials = self._condition(self.study.rows, named)
            for name, model in self._models(asked, group).items():
                likelihoods.setdefault(name, []).append(self._likelihood(model, trials, group))
        if partial := [name for name, own in likelihoods.items() if len(own) < len(self.study.named)]:
            raise InputError(
                f"models: {partial[0]!r} is a model of only some of the groups. Leave out `paper`."
            )
        return subjects, likelihoods

    @cached_property
    def _scale(self) -> tuple[Ruler, ResponseRange]:
        return response_scale(self.study.everything, self.study.axis, self.censored)

    @cached_property
    def _folds(self) -> "pd.Series[int]":
        return deal_subjects(self.study.rows["subject"], self.study.cell)

    @cached_property
    def _rivals(self) -> dict[str, NamedCategories]:
        return rivals(self.study.named, len(self.study.named)) if self.study.has_categories else {}

    def _models(self, asked: Asked, group: str) -> dict[str, Model]:
        study = self.study
        suited = study.axis.geometry.circular, study.has_targets, study.named[group].names
        models = chosen_models(asked, *suited, self.weighted, self.form)
        swapped = {"swapped": Swapped(self.weighted is not False)}
        return models | swapped if self._rivals and "named" in models else models

    def _condition(self, rows: pd.DataFrame, named: NamedCategories) -> tuple[list[str], Condition]:
        return as_condition(rows, self._scale[0], named.categories, self._folds, self.seed)

    def _likelihood(self, model: Model, trials: Condition, group: str) -> ResponseLikelihood:
        if isinstance(model, Swapped):
            trials = replace(trials, categories=trials.ruler.place_categories(self._rivals[group].categories))
        return ResponseLikelihood(model, trials, self._scale[1], self.lapses)
