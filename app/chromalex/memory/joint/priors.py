"""The scale on which each parameter is linear in the predictors, and its prior on that scale."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple, Self

import numpy as np
import scipy
from pydantic import Field

from chromalex.arrays import Bools, Floats
from chromalex.errors import InputError
from chromalex.memory.condition import Ruler
from chromalex.memory.fitter.likelihood import Likelihood
from chromalex.memory.fitter.parameters import by_name
from chromalex.memory.joint_records import Family, Link
from chromalex.memory.models.base import Parameter
from chromalex.memory.stimuli import in_field
from chromalex.memory.traced import Array, jax, jnp
from chromalex.schema import Input

_Scale = Annotated[float, Field(ge=1e-9, le=1e9)]


class Prior(Input):
    """A prior for one parameter of `fit(method="bayes")`. Whatever is left out keeps its default.

    Spreads are on the parameter's link scale, which for `identity` is the trials' units.
    """

    center: float | None = None
    """The prior median of the population's value, in the trials' units."""
    scale: _Scale | None = None
    """The spread of the population's value about that, and of each term of a formula about zero."""
    family: Family | None = None
    """`student-t` has 3 degrees of freedom."""
    between: _Scale | None = None
    """The scale of the half-t prior, with 3 degrees of freedom, on each SD between subjects."""
    correlated: bool | None = None
    """Whether a subject's effects in different conditions may go together. Default: all but shares'."""


class LinkedPrior(NamedTuple):
    """This is a prior in full, on the link scale and in the models' units."""

    center: Floats  # of each member of the parameter
    scale: float
    family: Family
    between: float
    correlated: bool


class Links(NamedTuple):
    """The links turn a vector on the link scales into the parameters' values, and back."""

    log: Bools
    logit: Bools
    low: Floats
    high: Floats

    @classmethod
    def of(cls, parameters: Sequence[Parameter]) -> Self:
        members = [each for each in parameters for _ in range(np.size(each.start))]
        kinds = np.array([link_of(each) for each in members])
        low, high = np.array([(each.low, each.high) for each in members], float).T
        # A share's bounds just short of 0 and 1 are for the search, and the logit needs none.
        whole = (kinds == "logit") & (low < 1e-6) & (high >= 0.99)
        return cls(kinds == "log", kinds == "logit", np.where(whole, 0, low), np.where(whole, 1, high))

    def values(self, linked: Array, traced: bool = False) -> Array:
        xp, sigmoid = (jnp, jax.nn.sigmoid) if traced else (np, scipy.special.expit)
        bounded = xp.clip(linked, -30, 30)
        share = self.low * self.logit + xp.where(self.logit, self.high - self.low, 0) * sigmoid(bounded)
        plain = xp.clip(xp.where(self.log, xp.exp(bounded), linked), self.low, self.high)
        return xp.where(self.logit, share, plain)

    def linked(self, values: Floats, margin: float = 1e-13) -> Floats:
        """Undoes `values`, for values that are kept `margin` away from an end that the link never reaches."""
        with np.errstate(invalid="ignore"):
            share = ((values - self.low) / (self.high - self.low)).clip(margin, 1 - margin)
        log = np.log(np.maximum(values, np.where(self.low > 0, self.low, margin)))
        return np.select([self.log, self.logit], [log, scipy.special.logit(share)], values)


def link_of(parameter: Parameter) -> Link:
    """A share has the logit, anything else that cannot be negative the log, and the rest themselves."""
    if parameter.low < 0 or parameter.unit == "position":
        return "identity"
    return "logit" if parameter.high <= 1 and not parameter.unit else "log"


def linked_priors(
    likelihood: Likelihood, fitted: Floats, given: Mapping[str, Prior]
) -> dict[str, LinkedPrior]:
    """Gives the prior of each parameter. `fitted` are the values that fit all the trials best."""
    priors, values = {}, by_name(likelihood.layout.shapes, fitted)
    for each in likelihood.layout.parameters:
        with in_field(f"priors.{each.name}"):
            priors[each.name] = _completed(
                each, values[each.name], given.get(each.name, Prior()), likelihood.condition.ruler
            )
    return priors


def _completed(parameter: Parameter, fitted: Floats, given: Prior, ruler: Ruler) -> LinkedPrior:
    """Completes a user's prior. Only a position's default uses `fitted`, to tell its category from the rest.

    On the circle, the defaults for the memory SD and for shares are those of bmm (Frischkorn and Popov).
    """
    link, size, circular = link_of(parameter), np.size(parameter.start), ruler.geometry.circular
    links, length = Links.of([parameter]), 1.0 if circular else 0.25  # about a radian
    center: Floats
    if link == "logit":
        center, scale, between = np.zeros(size), 1.0, 2.5
    elif link == "log" and parameter.unit == "length":
        center, scale, between = np.full(size, np.log(length) - 1), 0.5 if circular else 1.0, 1.25
    elif link == "log":
        center, scale, between = links.linked(np.ravel(parameter.start), 0.1), 1.5, 1.0
    elif parameter.unit == "position":
        center, scale, between = np.ravel(fitted), 0.25 * length, 0.1 * length
    else:  # a bias, a slope or the coefficient of a curve
        scale = min(0.25 * length if parameter.unit else 0.25, (parameter.high - parameter.low) / 4)
        center, between = np.ravel(parameter.start), scale / 2

    unit = parameter.unit_in(ruler)
    if given.center is not None:
        if size > 1 and parameter.unit == "position":
            raise InputError("`center` would put every category in one place. Leave it out.")
        value = (given.center - ruler.origin * (parameter.unit == "position")) / unit
        if not links.low[0] < value < links.high[0]:
            low, high = unit * links.low[0], unit * links.high[0]
            raise InputError(
                f"`center` is a value of the parameter itself, between {low:.3g} and {high:.3g}."
            )
        center = links.linked(np.full(size, value))
    spread = unit if link == "identity" else 1
    return LinkedPrior(
        center,
        given.scale / spread if given.scale else scale,
        given.family or ("logistic" if link == "logit" else "normal"),
        given.between / spread if given.between else between,
        link != "logit" if given.correlated is None else given.correlated,
    )
