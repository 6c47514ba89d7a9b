"""What a search returns: the best partition that it found, and the runners-up."""

import math
from typing import Literal

import numpy as np
import pandas as pd

from chromalex.color.colorimetry import White
from chromalex.partitions import methods
from chromalex.partitions.description import PalettePoint, PartitionCategory, category_table, point_table
from chromalex.partitions.search import CHAINS
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.tables import frame


class ScoredPartition(Record):
    w: float
    s: float
    d: float
    labels: list[int]
    """A category for each point, from 0 for the lightest."""
    categories: list[PartitionCategory]


class RunnerUp(ScoredPartition):
    moved: int
    """How many points set it apart from the best."""


class TracePoint(Record):
    work: int
    w: float


class OptimizeResult(ScoredPartition, Result):
    """This is the partition with the highest W that was found, with its runners-up."""

    k: int
    categories_used: int
    method: methods.Method
    trace: list[TracePoint]
    """W of the best partition so far, by work done: descents or starts, and for pso evaluations of W."""
    runners_up: list[RunnerUp]
    """The next best found that differ, from the best and each other, on a tenth of the points or more."""
    own_choice: RunnerUp | None = None
    """For pam and cec, the start that is best by the method's own criterion, whatever its W."""
    chains_agreeing: int | None
    """How many of the search's four independent chains reached this W. With few, a better one may exist."""
    points: list[PalettePoint] | None
    """Null on the chips."""
    white: White = "C"
    """The white point of every CIELAB value here."""
    weights: list[float] | None = None
    """Each point's weight in W, unless all are 1."""
    stopped_by: Literal["budget", "time_limit"]

    @property
    def ranked_by_w(self) -> bool:
        """Whether it leads with the highest W. An earlier version's pam and cec led with their own choice."""
        return self.own_choice is not None or self.method not in methods.OWN_CRITERION

    def decimals(self, usual: int) -> int:
        """How many to print of W: more than usual where small weights make it small."""
        return (
            max(usual, usual + 3 - math.floor(math.log10(self.w))) if self.weights and self.w > 0 else usual
        )

    def headlines(self) -> list[str]:
        w, s, d = (f"{value:,.{self.decimals(4)}f}" for value in (self.w, self.s, self.d))
        chains = f", in {self.chains_agreeing} of {CHAINS} chains" if self.chains_agreeing else ""
        return [
            f"W = {w} (S = {s}, D = {d}), {self.categories_used} categories",
            f"found by {self.method}{chains}, and stopped by its {self.stopped_by.replace('_', ' ')}",
        ] + [
            f"own_choice, the best by {self.method}'s own criterion, has W = {own.w:,.{self.decimals(4)}f}"
            for own in filter(None, [self.own_choice])
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        ranked = list(enumerate(self.runners_up, 1))
        others = {f"runner_up_{rank}": each for rank, each in ranked}
        if self.own_choice:
            others["own_choice"] = self.own_choice
        labels = {name: each.labels for name, each in others.items()}
        weights = {"weight": self.weights} if self.weights else {}
        tables = {
            "labels": point_table(self.points, **weights, label=self.labels, **labels),
            "categories": self._categories(self),
            "trace": frame(self.trace),
            "runners_up": frame(
                {"rank": rank, **each.model_dump(exclude={"labels", "categories"})} for rank, each in ranked
            ),
        }
        if others:
            stacked = pd.concat({name: self._categories(each) for name, each in others.items()})
            tables["other_categories"] = stacked.droplevel(1).reset_index(names="partition")
        return tables

    def _categories(self, partition: ScoredPartition) -> pd.DataFrame:
        table = category_table(partition.categories)
        return table.assign(weight=np.bincount(partition.labels, self.weights)) if self.weights else table
