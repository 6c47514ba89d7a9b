"""The category adjustment model, with categories that are fitted to the trials."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.adjustment import log_posterior
from chromalex.memory.models.base import Parameter, Starts, Values, memory_sd
from chromalex.memory.models.drift import drift, drift_parameters
from chromalex.memory.models.growing import Growing, evenly
from chromalex.memory.traced import Array, Space, jnp

_MOST_CATEGORIES = 10
_TRIALS_FOR_A_CATEGORY = 20
_PLACES, _PHASES = 24, 6


@dataclass(frozen=True)
class Learned(Growing):
    """Responses are drawn toward categories whose number, prototypes, widths and priors are fitted.

    Another response rule overrides `log_adjusted`, and adds to `category_parameters`. With no categories
    neither is used, and the model is `drift`.
    """

    name = "learned"
    title = "Learned categories"
    citation = "Huttenlocher, Hedges and Vevea (2000); Cibelli, Xu, Austerweil, Griffiths and Regier (2016)"

    def parameters(self, condition: Condition) -> list[Parameter]:
        own = self.category_parameters(condition) if self.size else []
        return [memory_sd(condition), *drift_parameters(condition), *own]

    def category_parameters(self, condition: Condition) -> list[Parameter]:
        """The priors add up to 1, so each is fitted as its log odds against the last category's."""
        # A category far narrower than the errors would close in on a few responses.
        low, high = condition.spread / 5, max(10.0, 10 * condition.spread)
        width = np.clip(np.ptp(condition.reach) / self.size / 2, 2 * condition.spread, high)
        return [
            self.prototypes(condition),
            Parameter("category_sd", low, high, np.full(self.size, width), "length"),
            Parameter("log_prior_odds", -30, 30, np.zeros(self.size - 1)),
        ]

    def constants(self, condition: Condition) -> Values:
        return {"span": condition.span}

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        response = response - drift(p, target, space)
        if not self.size:
            return space.log_bell(response - target, p["memory_sd"])
        log_height = jnp.append(p["log_prior_odds"], 0) - space.log_area(p["category_sd"] ** -2)
        return self.log_adjusted({**p, "log_height": log_height}, response, target, space)

    def log_adjusted(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        """Gives the log density of a response less its drift. `p` has what `category_terms` reads."""
        return log_posterior(p, response, target, space)

    def larger(self, condition: Condition, fitted: Values) -> tuple[Self, Starts] | None:
        size = max(self.size + 1, 2)  # one category alone pulls as the drift does
        targets, trials = len(np.unique(condition.target)), len(condition.target)
        if size > min(_MOST_CATEGORIES, targets // 2, trials // _TRIALS_FOR_A_CATEGORY):
            return None
        shared = {name: fitted[name] for name in ("lapse", "swap") if name in fitted}
        phases = (np.arange(_PHASES) + 0.5) / _PHASES
        afresh = [shared | {"prototype": evenly(condition, size, phase)} for phase in phases]
        if not self.size:
            return replace(self, size=size), [afresh[:2], afresh[2:4], afresh[4:]]
        odds, widths = np.append(fitted["log_prior_odds"], 0), fitted["category_sd"]
        added = [
            {
                **fitted,
                "prototype": np.append(fitted["prototype"], place),
                "category_sd": np.append(widths, np.median(widths)),
                "log_prior_odds": odds - np.median(odds) + 1,
            }
            for place in evenly(condition, _PLACES)
        ]
        return replace(self, size=size), [afresh, added[: _PLACES // 2], added[_PLACES // 2 :]]

    def in_order(self, condition: Condition, fitted: Values) -> Values:
        if not self.size:
            return fitted
        prototype = fitted["prototype"] % TURN if condition.circular else fitted["prototype"]
        order = np.argsort(prototype)
        odds = np.append(fitted["log_prior_odds"], 0)[order]
        return {
            **fitted,
            "prototype": prototype[order],
            "category_sd": fitted["category_sd"][order],
            "log_prior_odds": odds[:-1] - odds[-1],
        }
