"""The between-item model of Hardman, Vergauwe and Ricker (2017)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Parameter, Starts, Values, memory_sd
from chromalex.memory.models.growing import Growing
from chromalex.memory.traced import Array, Space, jax, jnp

_MOST_CATEGORIES = 12
_TRIALS_FOR_A_CATEGORY = 10
# Narrower than this, categories would close in on single responses.
_LEAST_SD, _TYPICAL_SD = np.radians(2), np.radians(8)
_PLACES = np.linspace(0, TURN, 120, endpoint=False)
_CANDIDATES = 6


@dataclass(frozen=True)
class Categorical(Growing):
    """A color is remembered either as itself or as its category, and some guesses are categories too."""

    name = "categorical"
    title = "Categorical or continuous"
    citation = "Hardman, Vergauwe and Ricker (2017)"
    spaces = ("circle",)

    def parameters(self, condition: Condition) -> list[Parameter]:
        if not self.size:
            return [memory_sd(condition)]
        selectivity = Parameter("selectivity_sd", _LEAST_SD, 2, 1.5 * _TYPICAL_SD, "length")
        return [
            memory_sd(condition),
            Parameter("categorical_memory", 0, 1 - 1e-6, 0.4, scale=0.2),
            Parameter("categorical_guess", 0, 1 - 1e-6, 0.4, scale=0.5, needs="lapse"),
            Parameter("category_sd", _LEAST_SD, 1, _TYPICAL_SD, "length"),
            *[selectivity] * (self.size > 1),
            self.prototypes(condition),
        ]

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        continuous = space.log_bell(response - target, p["memory_sd"])
        if not self.size:
            return continuous
        weights = jax.nn.softmax(_closeness(p, target, space) / p.get("selectivity_sd", 1) ** 2, axis=0)
        categorical, share = (weights * _bells(p, response, space)).sum(axis=0), p["categorical_memory"]
        return jnp.log((1 - share) * jnp.exp(continuous) + share * categorical + 1e-100)

    def guess_density(self, p: Values, response: Array, flat: Array, space: Space) -> Array:
        if not self.size:
            return flat
        share = p["categorical_guess"]
        return (1 - share) * flat + share * _bells(p, response, space).mean(axis=0)

    def larger(self, condition: Condition, fitted: Values) -> tuple[Self, Starts] | None:
        size = self.size + 1
        if size > min(_MOST_CATEGORIES, len(condition.target) // _TRIALS_FOR_A_CATEGORY):
            return None
        known = fitted.get("prototype", np.empty(0))
        afresh = {"lapse": fitted.get("lapse", 0), "prototype": _peaks(condition, np.empty(0), size)}
        added = [
            {**fitted, "prototype": np.append(known, place)}
            for place in _peaks(condition, known, 2 * _CANDIDATES)
        ]
        return replace(self, size=size), [[afresh], added[::2], added[1::2]]

    def in_order(self, condition: Condition, fitted: Values) -> Values:
        return {**fitted, "prototype": np.sort(fitted["prototype"] % TURN)} if self.size else fitted


def _closeness(p: Values, stimulus: Array, space: Space) -> Array:
    return space.closeness(stimulus - jnp.reshape(p["prototype"], (-1,) + (1,) * stimulus.ndim))


def _bells(p: Values, response: Array, space: Space) -> Array:
    """Gives each category's density of the responses, along a new first axis."""
    precision = p["category_sd"] ** -2
    return jnp.exp(precision * _closeness(p, response, space) - space.log_area(precision))


def _peaks(condition: Condition, known: Floats, count: int) -> Floats:
    """Gives the places where responses are densest, in turn, each away from the known and the earlier."""

    def bumps(places: Floats, sd: float) -> Floats:
        return np.exp((np.cos(_PLACES - places[:, None]) - 1) / sd**2)

    nearest = np.rint(condition.response / _PLACES[1]).astype(np.intp) % len(_PLACES)
    density = np.bincount(nearest, condition.design.weight, len(_PLACES)) @ bumps(_PLACES, 0.7 * _TYPICAL_SD)
    places = known
    for _ in range(count):
        left = density * (1 - bumps(places, 1.5 * _TYPICAL_SD)).prod(axis=0)
        places = np.append(places, _PLACES[left.argmax()])
    return places[len(known) :]
