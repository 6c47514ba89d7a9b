"""One model of all the trials, whose parameters are linear in its coefficients and its subjects' effects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

from chromalex.arrays import Floats, Ints
from chromalex.memory.condition import Condition
from chromalex.memory.fitter.estimation import best_size
from chromalex.memory.joint.batches import Batches
from chromalex.memory.joint.plan import Effects, Plan
from chromalex.memory.joint.priors import Links
from chromalex.memory.models.base import Parameter
from chromalex.memory.responses import ResponseLikelihood

Sparse = Any  # scipy's


class Member(NamedTuple):
    """A member is one number among a model's parameters: a scalar, or an entry of a vector."""

    parameter: Parameter
    effects: Effects
    coefficients: slice


@dataclass(frozen=True)
class JointModel:
    """A joint model has a likelihood of all the trials with each group's categories."""

    name: str
    likelihoods: Sequence[ResponseLikelihood]
    group: Ints
    plan: Plan
    by_subject: bool
    pooled: Floats = field(default_factory=lambda: np.zeros(0))
    """These are the values that fit best when every trial has the same."""

    def started(self) -> Self:
        """Adds `pooled`, and chooses the number of categories of a model that grows."""
        fit = best_size(self.likelihoods[0], lambda each: -each.bic)
        likelihoods = [replace(each, model=fit.likelihood.model) for each in self.likelihoods]
        return replace(self, likelihoods=likelihoods, pooled=fit.likelihood.layout.values(fit.point))

    @property
    def likelihood(self) -> ResponseLikelihood:
        return self.likelihoods[0]

    @property
    def trials(self) -> Condition:
        return self.likelihood.condition

    @cached_property
    def links(self) -> Links:
        return Links.of(self.likelihood.layout.parameters)

    @cached_property
    def members(self) -> list[Member]:
        members, at = [], 0
        for parameter in self.likelihood.layout.parameters:
            effects = self.plan.effects_of(parameter.name)
            for _ in range(np.size(parameter.start)):
                members.append(Member(parameter, effects, slice(at, at := at + len(effects.terms))))
        return members

    @property
    def coefficients(self) -> int:
        return self.members[-1].coefficients.stop

    @cached_property
    def _units(self) -> tuple[Ints, Ints]:
        subject = self.trials.design.subject * self.by_subject
        _, first, unit = np.unique(self.plan.row * (1 + subject.max()) + subject, True, True)
        return first, unit

    @property
    def unit_trials(self) -> Ints:
        """These are the first trials of the units."""
        return self._units[0]

    @cached_property
    def batches(self) -> Batches:
        return Batches.of(self.likelihoods, self.group, self._units[1])

    def start(self) -> Floats:
        """Gives the coefficients that make the pooled values, but clear of any bound."""
        linked = self.links.linked(self.pooled, 0.02)
        return np.concatenate(
            [value * each.effects.levels for value, each in zip(linked, self.members, strict=True)]
        )

    def unit_rows(self) -> Iterator[Floats]:
        """Yields each member's design matrix, with a row for each unit."""
        return (each.effects.matrix[self.plan.row[self.unit_trials]] for each in self.members)

    def stacked(self, blocks: Sequence[Floats | Sparse]) -> Sparse:
        """Joins the members' matrices into one, with a row for each unit and within that each member."""
        whole = scipy.sparse.block_diag([scipy.sparse.csr_array(each) for each in blocks], format="csr")
        return whole[np.arange(whole.shape[0]).reshape(len(blocks), -1).T.ravel()]

    def at_conditions(self, coefficients: Floats) -> Floats:
        """Gives the population's parameters on their link scales: samples by conditions by members."""
        return np.stack(
            [coefficients[:, m.coefficients] @ m.effects.at_conditions.T for m in self.members], axis=2
        )
