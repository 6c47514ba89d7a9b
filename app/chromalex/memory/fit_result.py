"""What a fit to reconstruction trials reports beyond the comparison: the data beside the models."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.assets import asset_path
from chromalex.errors import InputError
from chromalex.memory.category_fits import CategoryCurves
from chromalex.memory.checks import Described, Summaries
from chromalex.memory.comparison_result import ComparisonResult
from chromalex.memory.fitter.comparison import Comparison
from chromalex.memory.groups import GroupCategories, group_table
from chromalex.memory.joint_records import JointTables, draws_name
from chromalex.memory.magnitude_tests import MagnitudeTests
from chromalex.memory.stimuli import CategoryView, defined, listed
from chromalex.schema import Record
from chromalex.tables import by_point, frame


class ObservedBias(Record):
    group: str | None = None
    condition: str
    target: float
    """Beyond 60 distinct targets, the mean of a run of neighbors."""
    n: int
    bias: float
    se: float | None


class BiasCurve(Record):
    group: str | None = None
    condition: str
    model: str
    target: list[float]
    bias: list[float]


class SpreadCurve(Record):
    """This is the mean distance of the errors from their own mean, for runs of neighboring targets."""

    group: str | None = None
    condition: str
    model: str | None
    """None for the trials themselves."""
    target: list[float]
    spread: list[float]
    se: list[float | None] | None = None


class ErrorHistogram(Record):
    """This is the share of all responses whose error lies in each bin."""

    group: str | None = None
    condition: str
    model: str | None
    """None for the trials themselves."""
    low: list[float]
    high: list[float]
    share: list[float]


class FitResult(ComparisonResult, MagnitudeTests, JointTables):
    """These are the findings on reconstruction trials, the models' fits, and checks of those fits."""

    categories: list[CategoryView]
    """Empty if there are `groups`."""
    category_curves: CategoryCurves
    groups: list[GroupCategories] | None = None
    crossed: list[str] = Field(default_factory=list)
    """The columns whose levels make the conditions, if there are several."""
    predictor_means: dict[str, float] = Field(default_factory=dict)
    """The value of each numeric predictor at which `posterior` and `estimates` are given."""
    observed: list[ObservedBias]
    curves: list[BiasCurve]
    spread: list[SpreadCurve] = Field(default_factory=list)
    histogram: list[ErrorHistogram] = Field(default_factory=list)

    @classmethod
    @cache
    def shipped(cls, name: str) -> "FitResult":
        """Reads a fit that scripts/build_fits.py has computed, so that the server need not compile models."""
        return cls.model_validate_json(asset_path("data", name).read_bytes())

    def tables(self) -> dict[str, pd.DataFrame]:
        plain = {
            name: frame(getattr(self, name))
            for name in (*MagnitudeTests.model_fields, "categories", "observed")
        }
        checks = {"spread": by_point(self.spread), "histogram": by_point(self.histogram)}
        tables = self.joint_tables() | super().tables() | plain | checks
        tables |= bias_tables(self.curves, self.category_curves)
        if self.groups:
            answers = (
                {"group": each.group} | dict(row)
                for each in self.groups
                for row in each.category_curves.observed
            )
            return tables | {"categories": group_table(self.groups), "naming": frame(answers)}
        unused = [] if self.verdicts[0].group else ["group"]
        return {name: table.drop(columns=unused, errors="ignore") for name, table in tables.items()}

    def headlines(self) -> list[str]:
        lines = super().headlines() if self.findings or not self.joint_fits else []
        return lines + [each.headline() for each in self.joint_fits[:4]]

    def save_draws(self, path: str | Path, model: str | None = None) -> None:
        """Writes a posterior's draws for `arviz.from_netcdf`. Name the `model` if several were sampled."""
        sampled = [fit.model for fit in self.joint_fits if draws_name(fit.model) in self.files]
        if not sampled:
            raise InputError('this result has no draws. They come with `method="bayes"`.')
        if model not in sampled and (model or sampled[1:]):
            raise InputError(f"model: give one of {listed(sampled)}.")
        Path(path).write_bytes(self.files[draws_name(model or sampled[0])])


def bias_tables(curves: list[BiasCurve], categories: CategoryCurves) -> dict[str, pd.DataFrame]:
    """The models' biases and the naming data, with a row for each point."""
    return {"curves": by_point(curves), "naming": frame(categories.observed)}


def check_fields(comparisons: Sequence[Comparison[Any]], has_targets: bool) -> dict[str, list[Any]]:
    """Gives the observed and the predicted bias, spread and histogram. With no targets, only the last."""
    fields: dict[str, list[Any]] = {"observed": [], "curves": [], "spread": [], "histogram": []}
    for each in comparisons:
        trials, name = each.trials, each.names
        summaries, length, origin = Summaries(trials), trials.ruler.length, trials.ruler.origin
        described: dict[str, Described] = {model: each.outcomes[model].described for model in each.shown}
        edges = (length * summaries.edges).tolist()
        shares = {None: summaries.histogram(trials.error)} | {
            key: d.histogram for key, d in described.items()
        }
        fields["histogram"] += [
            ErrorHistogram(**name, model=model, low=edges[:-1], high=edges[1:], share=share.tolist())
            for model, share in shares.items()
        ]
        if not has_targets:
            continue
        means, targets = summaries.bias, origin + length * summaries.targets(summaries.point)
        fields["observed"] += [
            ObservedBias(**name, target=target, n=n, bias=length * bias, se=defined(length * se))
            for target, n, bias, se in zip(targets, *means, strict=True)
        ]
        at = (origin + length * summaries.targets(summaries.spread_point)).tolist()
        seen = summaries.spread(np.arange(len(trials.target)), trials.error, trials.design.clusters)
        errors = [defined(length * se) for se in seen.se]
        spread = (length * seen.mean).tolist()
        fields["spread"].append(SpreadCurve(**name, model=None, target=at, spread=spread, se=errors))
        for model, own in described.items():
            along, bias = (origin + length * own.targets).tolist(), (length * own.bias).tolist()
            fields["curves"].append(BiasCurve(**name, model=model, target=along, bias=bias))
            spread = (length * own.spread).tolist()
            fields["spread"].append(SpreadCurve(**name, model=model, target=at, spread=spread))
    return fields
